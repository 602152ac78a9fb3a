#include "api/subject.h"

#include "kube/edit.h"
#include "kube/lower.h"
#include "kube/operator_rules.h"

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

// `more_rules` may be null.
static bool read_bare_rules(karl_call *call, karl_arg rules, karl_arg more_rules,
                            karl_subject *subject) {
    karl_value parts[] = {*rules, *more_rules};
    karl_value both = {KARL_LIST, .count = more_rules->kind == KARL_NULL ? 1 : 2, .items = parts};
    karl_program *program = KARL_NEW(&call->arena, karl_program, 1);
    if (!program) {
        return false;
    }
    subject->program = program;
    if (!karl_program_read(call, &both, program) ||
        !karl_lower(call, &program->rules, &subject->given_labels, &subject->placement)) {
        karl_program_locate(call, program, &call->error);
        return false;
    }
    return true;
}

static bool add_rule_set(karl_call *call, const karl_program *policy, karl_rules rules,
                         karl_subject subject, karl_subjects *subjects) {
    const karl_selector *labels = &subject.given_labels;
    karl_program *program = KARL_NEW(&call->arena, karl_program, 1);
    if (!program) {
        return false;
    }
    *program = *policy;
    program->rules = rules;
    subject.program = program;
    return karl_lower(call, &rules, labels->requirements.count > 0 ? labels : NULL,
                      &subject.placement) &&
           KARL_APPEND(&call->arena, subjects, subject);
}

bool karl_read_rule_sets(karl_call *call, karl_arg rules, karl_arg more_rules, karl_arg labels,
                         karl_subjects *subjects) {
    karl_value parts[] = {*rules, *more_rules};
    karl_value both = {KARL_LIST, .count = more_rules->kind == KARL_NULL ? 1 : 2, .items = parts};
    karl_subject blank = {0};
    karl_program policy = {0};
    uint32_t before = subjects->count;
    bool is_read = karl_read_labels(call, labels, &blank.given_labels) &&
                   karl_policy_read(call, &both, &policy);
    for (karl_rules rest = policy.rules;
         is_read && (rest.count > 0 || subjects->count == before);) {
        karl_rules section = rest.count > 0 ? karl_rules_take_section(&rest) : rest;
        is_read = add_rule_set(call, &policy, section, blank, subjects);
    }
    if (!is_read) {
        subjects->count = before;
        karl_program_locate(call, &policy, &call->error);
    }
    return is_read;
}

// The options that a policy's tests see have been checked by their own readers.
static void complete(karl_arena *arena, karl_arg options, const karl_source *source,
                     karl_policy_context *context) {
    karl_arg replicas = KARL_GET(options, "replicas");
    context->replicas = replicas->kind == KARL_NULL ? NULL : replicas;
    context->is_chosen = KARL_GET(options, "at")->kind != KARL_NULL;
    context->is_among_other_data |= source->objects.count > 1;
    if (context->autoscalers.least.count == 0) {
        karl_autoscalers_add(arena, source, karl_policy_home(context), &context->autoscalers);
    }
}

static bool read_workload(karl_call *call, const karl_program *added, karl_policy_context *context,
                          karl_rigour rigour, karl_subject *subject) {
    karl_program rules = *added;
    if (added->sections.count > 0 &&
        !karl_policy_rules_for(call, added, &subject->workload, context, &rules)) {
        return false;
    }
    karl_edit edit = {.program = &rules, .labels = subject->given_labels, .skips_needless = true};
    karl_workload *workload = &subject->workload;
    // No edit would reach a lookalike, and the rules reach Rook's daemons without its `all`.
    bool is_edited =
        rules.rules.count > 0 && workload->nature != KARL_LOOKALIKE &&
        (added->sections.count > 0 || context->is_chosen || !karl_operand_is_selfless(workload));
    return (!is_edited || karl_edit_for_reading(call, &edit, workload)) &&
           karl_workload_read(call, workload, rigour, &subject->placement) &&
           (!workload->operand ||
            karl_add_operator_rules(call, workload, rigour, &subject->placement));
}

bool karl_read_subjects(karl_call *call, karl_arg argument, karl_arg options, karl_reading how,
                        karl_subjects *subjects, karl_source *source) {
    karl_subject blank = {0};
    karl_arg rules = KARL_GET(options, "rules");
    bool is_rules = false;
    if (!karl_argument_is_rules(call, argument, &is_rules)) {
        return false;
    }
    if (is_rules) {
        return karl_read_labels(call, KARL_GET(options, "labels"), &blank.given_labels) &&
               read_bare_rules(call, argument, rules, &blank) &&
               KARL_APPEND(&call->arena, subjects, blank);
    }
    return karl_source_read(call, argument, source) &&
           karl_read_subjects_in(call, source, options, how, subjects);
}

bool karl_read_subjects_in(karl_call *call, const karl_source *source, karl_arg options,
                           karl_reading how, karl_subjects *subjects) {
    karl_subject blank = {0};
    karl_arg rules = KARL_GET(options, "rules");
    karl_program added = {0};
    karl_choice choice;
    uint32_t first = subjects->count;
    if (!karl_read_labels(call, KARL_GET(options, "labels"), &blank.given_labels) ||
        (rules->kind != KARL_NULL && !karl_read_policy(call, rules, &added)) ||
        !karl_read_workload_choice(call, options, &choice)) {
        return false;
    }
    choice.with_values = how.with_values;
    choice.with_lookalikes = how.with_lookalikes;
    if (!karl_find_subjects(call, source, choice, subjects)) {
        return false;
    }
    if (added.sections.count > 0) {
        complete(&call->arena, options, source, &how.context);
    }
    for (uint32_t i = first; i < subjects->count; i++) {
        karl_subject *subject = &subjects->items[i];
        subject->given_labels = blank.given_labels;
        if (!karl_may_go_on(call)) {
            return false;
        }
        subject->is_unread = how.may_put_off && added.rules.count == 0 && subject->workload.kind &&
                             subject->error.code == KARL_NO_ERROR;
        if (subject->error.code == KARL_NO_ERROR && !subject->is_unread &&
            !read_workload(call, &added, &how.context, how.rigour, subject) &&
            !karl_call_recover(call, &subject->error)) {
            return false;
        }
    }
    return true;
}
