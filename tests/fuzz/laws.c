#include "laws.h"

#include "api/arguments.h"
#include "kube/equivalent.h"
#include "kube/lift.h"
#include "kube/lower.h"
#include "lang/printer.h"

#include <limits.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    karl_call call;
    karl_call_init(&call, NULL, 0);
    fuzz(&call, (karl_str){size > 0 ? (const char *)data : "", size});
    karl_arena_free(&call.arena);
    return 0;
}

_Noreturn void break_law(const karl_call *call, const char *law) {
    (void)fprintf(stderr, "broken: %s\n%s\n", law, call->error.code ? call->error.message : "");
    abort();
}

bool is_refused(karl_call *call, bool has_succeeded) {
    LAW(call, has_succeeded == !karl_call_failed(call));
    LAW(call, has_succeeded || (call->error.code != KARL_NO_ERROR && *call->error.message));
    return !has_succeeded;
}

karl_str text_of_rules(karl_call *call, const karl_rules *rules) {
    karl_buffer text = karl_buffer_in(&call->arena);
    KARL_EACH (const karl_rule, rule, *rules) {
        karl_print_rule(&text, rule);
        karl_buffer_add_byte(&text, '\n');
    }
    return karl_buffer_str(&text);
}

bool read_rules(karl_call *call, karl_str text, karl_program *program) {
    karl_value argument = karl_value_of_str(text);
    return karl_read_checked_rules(call, &argument, program);
}

bool read_source(karl_call *call, karl_str text, karl_source *source) {
    karl_value argument = karl_value_of_str(text);
    *source = (karl_source){0};
    return karl_source_read(call, &argument, source);
}

void check_round_trip(karl_call *call, const karl_placement *placement) {
    karl_rules rules = {0};
    karl_program program;
    karl_placement again;
    if (karl_lift(call, placement, &rules) &&
        read_rules(call, text_of_rules(call, &rules), &program) &&
        karl_lower(call, &program.rules, &(karl_selector){0}, &again)) {
        LAW(call, karl_placements_equivalent(&call->arena, placement, &again));
        return;
    }
    karl_error error;
    LAW(call, call->error.code == KARL_LIMIT_EXCEEDED && karl_call_recover(call, &error));
}

answer check_call(karl_call *call, const char *name, const karl_value *arguments,
                  karl_handle **cluster) {
    const core_function *function = core_function_named(karl_str_of(name));
    answer usual = ask(function, arguments, (fault){NO_MEMORY, LONG_MAX}, cluster);
    LAW(call, usual.code == KARL_NO_ERROR || *usual.message);
    // The choice looks random, but the same input always makes the same one.
    long step = 1 + (long)(usual.digest % (uint64_t)(usual.steps + 1));
    answer starved = ask(function, arguments, (fault){NO_MEMORY, step}, NULL);
    LAW(call, starved.code == KARL_OUT_OF_MEMORY || is_same_answer(&starved, &usual));
    return usual;
}
