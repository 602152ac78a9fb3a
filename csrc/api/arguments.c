#include "api/arguments.h"

#include "base/spelling.h"
#include "base/threads.h"
#include "kube/lower.h"
#include "kube/validate.h"
#include "lang/builder.h"

static bool is_one_of(const karl_value *key, const char *const *names) {
    while (*names && !karl_value_is_text(key, karl_str_of(*names))) {
        names++;
    }
    return *names && strcmp(*names, KARL_INTERNAL) != 0;
}

KARL_COLD static bool fail_unknown_option(karl_call *call, const karl_value *key,
                                          const char *const *names) {
    karl_spelling spelling = {.written = karl_value_str_or_empty(key)};
    karl_buffer known = karl_buffer_in(&call->arena);
    for (; *names && strcmp(*names, KARL_INTERNAL) != 0; names++) {
        karl_spelling_consider(&spelling, karl_str_of(*names));
        karl_buffer_printf(&known, "%s%s", known.size > 0 ? ", " : "use ", *names);
    }
    if (key->kind == KARL_STRING) {
        karl_error_set(call, KARL_INVALID_ARGUMENT, NULL, "unknown option %s",
                       karl_quote(call, spelling.written));
    } else {
        karl_error_set_type(call, KARL_INVALID_ARGUMENT, key, "an option's name", "a string");
    }
    return karl_spelling_hint(call, &spelling, karl_buffer_text(&known));
}

bool karl_check_options(karl_call *call, karl_arg options, const char *const *names) {
    if (options->kind != KARL_MAP) {
        return options->kind == KARL_NULL || options->kind == KARL_EMPTY_TABLE ||
               karl_fail_type(call, KARL_INVALID_ARGUMENT, options, "the options", "a mapping");
    }
    for (uint32_t i = 0; i < options->count; i++) {
        const karl_member *option = &options->members[i];
        if (option->value.kind != KARL_NULL && !is_one_of(&option->key, names)) {
            return fail_unknown_option(call, &option->key, names);
        }
    }
    return true;
}

bool karl_read_integer(karl_call *call, karl_arg argument, const char *name, long long least,
                       long long most, long long *integer) {
    return argument->kind == KARL_NULL ||
           (karl_value_to_integer(argument, integer) && *integer >= least && *integer <= most) ||
           karl_fail(call, KARL_INVALID_ARGUMENT, argument,
                     KARL_ARGUMENT("%s") " must be a whole number from %lld to %lld, not %s", name,
                     least, most, karl_value_describe(call, argument));
}

bool karl_read_threads(karl_call *call, karl_arg options, uint32_t *threads) {
    long long count = 1;
    bool is_read = karl_read_integer(call, KARL_GET(options, "threads"), "threads", 1,
                                     KARL_MOST_THREADS, &count);
    *threads = (uint32_t)count;
    return is_read;
}

bool karl_read_given_labels(karl_call *call, karl_arg argument, karl_selector *labels) {
    if (!karl_value_is_map(argument)) {
        return karl_fail_argument(call, argument, "labels", "a mapping");
    }
    return karl_build_labels(call, argument, false, labels) &&
           karl_validate_label_selector(call, labels);
}

bool karl_read_string(karl_call *call, karl_arg argument, const char *name, karl_str *text) {
    if (argument->kind == KARL_STRING) {
        *text = karl_value_str(argument);
        return true;
    }
    return argument->kind == KARL_NULL || karl_fail_argument(call, argument, name, "a string");
}

bool karl_read_one_of(karl_call *call, karl_arg argument, const char *name,
                      const char *const *words, int *index) {
    karl_buffer expected = karl_buffer_in(&call->arena);
    for (*index = 0; words[*index]; ++*index) {
        if (argument->kind == KARL_NULL ||
            karl_value_is_text(argument, karl_str_of(words[*index]))) {
            return true;
        }
        const char *joint = *index == 0 ? "" : words[*index + 1] ? ", " : " or ";
        karl_buffer_printf(&expected, "%s\"%s\"", joint, words[*index]);
    }
    return karl_fail_argument(call, argument, name, karl_buffer_text(&expected));
}

bool karl_read_checked_rules(karl_call *call, karl_arg rules, karl_program *program) {
    if (karl_program_read(call, rules, program) && karl_check_rules(call, &program->rules)) {
        return true;
    }
    karl_program_locate(call, program, &call->error);
    return false;
}

bool karl_read_policy(karl_call *call, karl_arg rules, karl_program *policy) {
    if (karl_policy_read(call, rules, policy) && karl_check_rules(call, &policy->rules)) {
        return true;
    }
    karl_program_locate(call, policy, &call->error);
    return false;
}

bool karl_read_workload_choice(karl_call *call, karl_arg options, karl_choice *choice) {
    *choice = (karl_choice){0};
    return karl_read_string(call, KARL_GET(options, "name"), "name", &choice->name) &&
           karl_read_string(call, KARL_GET(options, "at"), "at", &choice->at);
}

bool karl_read_one_workload(karl_call *call, karl_arg argument, karl_arg options,
                            karl_source *source, karl_workload *workload) {
    karl_choice choice;
    *source = (karl_source){0};
    return karl_read_workload_choice(call, options, &choice) &&
           karl_source_read(call, argument, source) &&
           karl_pick_workload(call, source, choice, workload);
}
