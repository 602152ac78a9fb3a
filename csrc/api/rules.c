// Rules in, canonical text out.
#include "api/arguments.h"
#include "base/lines.h"
#include "kube/lower.h"
#include "lang/builder.h"
#include "lang/formatter.h"
#include "lang/printer.h"
#include "lang/relax.h"

static bool relax_checked(karl_call *call, karl_program *program) {
    karl_rules hard = program->rules;
    program->rules = (karl_rules){0};
    if (karl_relax_rules(call, &hard, &program->rules) && karl_check_rules(call, &program->rules)) {
        return true;
    }
    karl_program_locate(call, program, &call->error);
    return false;
}

// Leaves the program with valid rules, relaxed on request.
static bool read_checked(karl_call *call, karl_arg rules, karl_arg relax, karl_program *program) {
    bool is_relaxed = false;
    return karl_read_flag(call, relax, "relax", &is_relaxed) &&
           karl_read_policy(call, rules, program) && (!is_relaxed || relax_checked(call, program));
}

KARL_FUNCTION(parse, karl_arg rules, karl_arg relax) {
    karl_program program;
    if (read_checked(call, rules, relax, &program)) {
        karl_emit_program_texts(&call->arena, &program, KARL_NO_NAME, result);
    }
}

KARL_FUNCTION(build, karl_arg description) {
    karl_rules rules = {0};
    if (karl_build_rule(call, description, &rules) && karl_check_rules(call, &rules)) {
        karl_buffer text = karl_buffer_in(&call->arena);
        karl_print_rule(&text, rules.items);
        karl_sink_string(result, KARL_NO_NAME, karl_buffer_str(&text));
    }
}

KARL_FUNCTION(format, karl_arg rules, karl_arg relax, karl_arg as_saved) {
    karl_program program;
    bool keeps_form = false;
    if (!karl_read_flag(call, as_saved, "as_saved", &keeps_form) ||
        !read_checked(call, rules, relax, &program)) {
        return;
    }
    karl_input form = {.text = KARL_STR(""), .encoding = KARL_UTF8};
    if (keeps_form && program.inputs.count > 0) {
        form = *program.inputs.items;
    }
    karl_buffer text = karl_buffer_in(&call->arena);
    karl_format_program(&program, karl_line_ending(form.text), &text);
    karl_str formatted = karl_buffer_str(&text);
    if (karl_encode(call, form.encoding, &formatted)) {
        karl_sink_bytes(result, KARL_NO_NAME, formatted);
    }
}
