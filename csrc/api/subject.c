#include "api/subject.h"

#include "kube/edit.h"
#include "kube/lower.h"

bool karl_argument_is_rules(karl_call *call, karl_arg argument, bool *is_rules) {
    *is_rules = karl_value_is_list(argument);
    if (karl_value_is_input(argument)) {
        karl_input input;
        if (!karl_input_read(call, argument, &input)) {
            return false;
        }
        *is_rules =
            karl_str_ends_with(input.file, KARL_STR(".karl")) || karl_opens_like_rules(input.text);
    }
    for (uint32_t i = 0; *is_rules && argument->kind == KARL_LIST && i < argument->count; i++) {
        if (!karl_argument_is_rules(call, &argument->items[i], is_rules)) {
            return false;
        }
    }
    return true;
}

bool karl_read_bare_rules(karl_call *call, karl_arg rules, karl_arg more_rules, bool needs_self,
                          karl_subject *subject) {
    karl_value parts[] = {*rules, *more_rules};
    karl_value both = {KARL_LIST, .count = more_rules->kind == KARL_NULL ? 1 : 2, .items = parts};
    karl_program *program = KARL_NEW(&call->arena, karl_program, 1);
    if (!program) {
        return false;
    }
    subject->program = program;
    const karl_selector *labels = &subject->given_labels;
    const karl_selector *self = needs_self || labels->requirements.count > 0 ? labels : NULL;
    if (!karl_program_read(call, &both, program) ||
        !karl_lower(call, &program->rules, self, &subject->placement)) {
        karl_program_locate(call, program, &call->error);
        return false;
    }
    return true;
}

static bool read_workload(karl_call *call, const karl_program *added, karl_rigour rigour,
                          karl_subject *subject) {
    karl_edit edit = {.program = added, .labels = subject->given_labels, .mode = KARL_EDIT_ADD};
    return (added->rules.count == 0 || karl_edit_in_memory(call, &edit, &subject->workload)) &&
           karl_workload_read(call, &subject->workload, rigour, &subject->placement);
}

bool karl_read_subjects(karl_call *call, karl_arg argument, karl_arg options, karl_rigour rigour,
                        karl_subjects *subjects) {
    karl_source source = {0};
    return karl_read_subjects_and_source(call, argument, options, rigour, subjects, &source);
}

bool karl_read_subjects_and_source(karl_call *call, karl_arg argument, karl_arg options,
                                   karl_rigour rigour, karl_subjects *subjects,
                                   karl_source *source) {
    karl_subject blank = {0};
    karl_arg rules = KARL_GET(options, "rules");
    bool is_rules = false;
    if (!karl_read_labels(call, KARL_GET(options, "labels"), &blank.given_labels) ||
        !karl_argument_is_rules(call, argument, &is_rules)) {
        return false;
    }
    if (is_rules) {
        return karl_read_bare_rules(call, argument, rules, true, &blank) &&
               KARL_APPEND(&call->arena, subjects, blank);
    }
    karl_program added = {0};
    karl_choice choice;
    uint32_t first = subjects->count;
    if ((rules->kind != KARL_NULL && !karl_read_checked_rules(call, rules, &added)) ||
        !karl_read_workload_choice(call, options, &choice) ||
        !karl_source_read(call, argument, source) ||
        !karl_find_subjects(call, source, choice, subjects)) {
        return false;
    }
    for (uint32_t i = first; i < subjects->count; i++) {
        karl_subject *subject = &subjects->items[i];
        subject->given_labels = blank.given_labels;
        if (subject->error.code == KARL_NO_ERROR && !read_workload(call, &added, rigour, subject) &&
            !karl_call_recover(call, &subject->error)) {
            return false;
        }
    }
    return true;
}
