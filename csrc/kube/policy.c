#include "kube/policy.h"

#include "base/limits.h"
#include "kube/edit.h"
#include "kube/node_terms.h"
#include "kube/operators.h"
#include "kube/read.h"

typedef struct {
    karl_call *call;
    const karl_workload *workload;
    karl_policy_context *context;
    const karl_value *labels;
    const karl_value *replicas; // NULL until a test asks
} candidate;

karl_policy_context karl_policy_context_of(karl_arena *arena, const karl_source *source,
                                           karl_str home) {
    karl_policy_context context = {.home = home, .is_among_other_data = source->objects.count > 1};
    karl_autoscalers_add(arena, source, karl_policy_home(&context), &context.autoscalers);
    return context;
}

const karl_value *karl_policy_replicas(karl_arena *arena, const karl_policy_context *context,
                                       const karl_workload *workload) {
    return context->replicas ? context->replicas
                             : karl_scaled_replicas(arena, &context->autoscalers,
                                                    karl_policy_home(context), workload);
}

// Whether placement in a kind that karl doesn't know is that of a whole pod template. Admission
// policies, for one, hold patterns and patches of the same shape.
static bool is_pod_template(const karl_workload *workload) {
    const karl_path *holder = workload->holder;
    if (holder == workload->object->path || !karl_str_equal(holder->key, KARL_STR("spec")) ||
        !karl_str_ends_with(holder->parent->key, KARL_STR("emplate")) ||
        karl_str_ends_with(workload->object->group, KARL_STR("kyverno.io"))) {
        return false;
    }
    const karl_value *containers = KARL_GET(holder->value, "containers");
    uint32_t count = containers->kind == KARL_LIST ? containers->count : 0;
    for (uint32_t i = 0; i < count; i++) {
        if (KARL_GET(&containers->items[i], "name")->kind != KARL_STRING ||
            KARL_GET(&containers->items[i], "image")->kind != KARL_STRING) {
            return false;
        }
    }
    return count > 0;
}

typedef enum { NO_WORKLOAD, IF_KIND_IS_NAMED, WORKLOAD } standing;

static standing standing_of(const karl_workload *workload, const karl_policy_context *context) {
    const karl_object *object = workload->object;
    if (context->is_chosen) {
        return WORKLOAD;
    }
    if (workload->nature != KARL_WHOLE ||
        (context->is_among_other_data && (object->kind.size == 0 || !object->has_group))) {
        return NO_WORKLOAD;
    }
    return workload->kind || workload->operand || object->kind.size == 0 ||
                   is_pod_template(workload)
               ? WORKLOAD
               : IF_KIND_IS_NAMED;
}

bool karl_policy_sees(const karl_policy_context *context, const karl_workload *workload) {
    return standing_of(workload, context) != NO_WORKLOAD;
}

static bool names_kinds(const karl_section *section) {
    KARL_EACH (const karl_requirement, test, section->workloads.requirements) {
        if ((test->op == KARL_EQUALS || test->op == KARL_IN) &&
            karl_str_equal(test->key.text, KARL_WORKLOAD_FIELDS[KARL_AT_KIND])) {
            return true;
        }
    }
    return false;
}

static karl_value unless_empty(karl_str text) {
    return text.size > 0 ? karl_value_of_str(text) : KARL_ABSENT;
}

static karl_value value_of(candidate *tested, karl_workload_field field, karl_str key) {
    const karl_object *object = tested->workload->object;
    switch (field) {
    case KARL_AT_KIND:
        return unless_empty(object->kind);
    case KARL_AT_NAMESPACE:
        return karl_value_of_str(object->namespace_name.size > 0
                                     ? object->namespace_name
                                     : karl_policy_home(tested->context));
    case KARL_AT_NAME:
        return unless_empty(object->name);
    case KARL_AT_REPLICAS:
        if (!tested->replicas) {
            tested->replicas =
                karl_policy_replicas(&tested->call->arena, tested->context, tested->workload);
        }
        return *tested->replicas;
    default:
        return *karl_value_get(tested->labels, key);
    }
}

static bool to_number(const karl_value *value, long long *number) {
    return value->kind == KARL_STRING ? karl_str_to_integer(karl_value_str(value), number)
                                      : karl_value_to_integer(value, number);
}

static bool is_listed(const karl_requirement *test, karl_workload_field field,
                      const karl_value *value) {
    long long count = 0;
    long long listed = 0;
    bool is_count = field == KARL_AT_REPLICAS && to_number(value, &count);
    KARL_EACH (const karl_word, word, test->values) {
        if (is_count ? karl_str_to_integer(word->text, &listed) && listed == count
            : field == KARL_AT_KIND
                ? karl_str_is_keyword(karl_value_str_or_empty(value), word->text)
                : karl_value_is_text(value, word->text)) {
            return true;
        }
    }
    return false;
}

// What a workload lacks is tested like a label that is absent.
static bool passes(const karl_requirement *test, karl_workload_field field,
                   const karl_value *value) {
    long long number = 0;
    long long bound = 0;
    if (karl_operator_compares(test->op)) {
        return to_number(value, &number) && karl_str_to_integer(test->values.items->text, &bound) &&
               (test->op == KARL_GREATER ? number > bound : number < bound);
    }
    bool is_found =
        value->kind != KARL_NULL && (test->values.count == 0 || is_listed(test, field, value));
    return is_found != karl_requirement_excludes(test);
}

KARL_COLD static bool fail_count(const candidate *tested) {
    karl_call *call = tested->call;
    karl_error_set_type(call, KARL_INVALID_FIELD, tested->replicas, "the number of replicas",
                        "a whole number");
    karl_workload_locate(call, tested->workload, &call->error);
    return karl_hint(call, "the policy tests @replicas; render this file first, or leave the "
                           "workload out with another test, such as @name");
}

// A count that is no number, as in a template, is an error only where it would decide.
static bool match(candidate *tested, const karl_section *section, bool *matches) {
    bool is_undecided = false;
    *matches = false;
    KARL_EACH (const karl_requirement, test, section->workloads.requirements) {
        karl_workload_field field =
            test->on_name ? karl_workload_field_find(test->key.text) : KARL_AT_COUNT;
        karl_value value = value_of(tested, field, test->key.text);
        long long count = 0;
        if (field == KARL_AT_REPLICAS && value.kind != KARL_NULL && test->values.count > 0 &&
            !to_number(&value, &count)) {
            is_undecided = true;
        } else if (!passes(test, field, &value)) {
            return true;
        }
    }
    *matches = !section->workloads.is_none;
    return !is_undecided || fail_count(tested);
}

KARL_COLD static bool fail_limit(const candidate *tested, const char *limit) {
    karl_call *call = tested->call;
    const karl_object *object = tested->workload->object;
    karl_error_set(call, KARL_LIMIT_EXCEEDED, object->path->value,
                   "with this workload, the policy is past the limit of %s", limit);
    karl_object_locate(call, object, object->path, &call->error);
    return karl_hint(call, "give fewer workloads at a time");
}

// Each test may look through all of the pods' labels.
static bool test_section(candidate *tested, const karl_section *section, bool *matches) {
    size_t *words = &tested->context->tested_words;
    *words += karl_selector_word_count(&section->workloads) +
              (size_t)section->workloads.requirements.count * tested->labels->count;
    return *words <= KARL_MAX_TESTED_WORDS
               ? match(tested, section, matches)
               : fail_limit(tested, "100,000,000 keys and values to test");
}

static size_t word_count_of(const karl_rule *rule, size_t self_words) {
    size_t count = 1 + rule->taints.count;
    KARL_EACH (const karl_selector, selector, rule->alternatives) {
        count += karl_selector_word_count(selector);
        KARL_EACH (const karl_requirement, test, selector->requirements) {
            count += test->op == KARL_SELF ? self_words : 0;
        }
    }
    KARL_EACH (const karl_option, option, rule->options) {
        karl_option_type type = KARL_OPTIONS[option->id].type;
        count += type == KARL_TAKES_WORDS      ? option->words.count
                 : type == KARL_TAKES_SELECTOR ? karl_selector_word_count(&option->selector)
                                               : 1;
    }
    return count;
}

// Hard node rules multiply, so each counts once for every term that they come to.
static bool check_size(const candidate *tested, const karl_rules *rules) {
    size_t *words = &tested->context->applied_words;
    karl_node_product required = {0};
    KARL_EACH (const karl_rule, rule, *rules) {
        karl_node_terms terms = {0};
        if (rule->target == KARL_NODES && rule->verb != KARL_SELECT &&
            (!karl_node_terms_of_rule(tested->call, rule, &terms) ||
             (karl_rule_requires_nodes(rule) &&
              !karl_node_product_add(tested->call, &required, &terms, rule->origin)))) {
            return false;
        }
        if (!karl_rule_requires_nodes(rule)) {
            *words += terms.count > 0 ? karl_node_terms_word_count(&terms)
                                      : word_count_of(rule, 2 * (size_t)tested->labels->count);
        }
    }
    *words += required.word_count;
    return *words <= KARL_MAX_APPLIED_WORDS ||
           fail_limit(tested, "2,000,000 keys and values to apply");
}

bool karl_policy_rules_for(karl_call *call, const karl_program *policy,
                           const karl_workload *workload, karl_policy_context *context,
                           karl_program *program) {
    *program = *policy;
    program->rules = (karl_rules){0};
    candidate tested = {call, workload, context, karl_workload_labels(workload), NULL};
    standing is = standing_of(workload, context);
    for (karl_rules rest = policy->rules; is != NO_WORKLOAD && rest.count > 0;) {
        karl_rules rules = karl_rules_take_section(&rest);
        const karl_section *section =
            rules.items->section > 0 ? &policy->sections.items[rules.items->section - 1] : NULL;
        bool matches = is == WORKLOAD || (section && names_kinds(section));
        if (matches && section && !test_section(&tested, section, &matches)) {
            return false;
        }
        for (uint32_t i = 0; matches && i < rules.count; i++) {
            bool is_void =
                karl_operand_is_selfless(workload) && karl_rule_uses_self(&rules.items[i]);
            if (!is_void && !KARL_APPEND(&call->arena, &program->rules, rules.items[i])) {
                return false;
            }
        }
    }
    if (!call->arena.exhausted && check_size(&tested, &program->rules)) {
        return true;
    }
    karl_program_locate(call, policy, &call->error);
    karl_policy_blame(call, workload);
    return false;
}

void karl_policy_blame(karl_call *call, const karl_workload *workload) {
    const karl_object *object = workload->object;
    const char *title = karl_object_title(call, object);
    if (call->arena.exhausted || call->error.place.object || !title) {
        return;
    }
    call->error.place.object = title;
    const char *file = object->text ? karl_input_file(call, &object->text->input) : NULL;
    const char *remedy =
        call->error.code == KARL_UNRESOLVED_SELF ? "give the pods a label" : call->error.hint;
    bool has_name = object->name.size > 0;
    karl_error_set_hint(call, "%s%sto leave out %s%s%s, add %s != %s to the FOR line",
                        remedy ? remedy : "", remedy ? "; " : "", title, file ? " in " : "",
                        file ? file : "", has_name ? "@name" : "@kind",
                        karl_printable(call, has_name ? object->name : object->kind));
}
