// From the `source_or_rules` argument to pods.
#include "api/cluster.h"

#include "base/label.h"
#include "base/limits.h"
#include "control/compare.h"
#include "control/left_out.h"
#include "control/object_quota.h"
#include "control/stored.h"
#include "load/load.h"
#include "virt/inventory.h"

// "app", or if bare rules were placed before, "app2" and so on. Otherwise `self` would match those.
static karl_str fresh_name(karl_arena *arena, const karl_cluster *cluster) {
    karl_buffer name = karl_buffer_in(arena);
    karl_buffer_add_text(&name, "app");
    for (unsigned number = 2;
         karl_paged_find(&cluster->bare_names, karl_buffer_str(&name)) != KARL_NO_ID; number++) {
        name.size = 0;
        karl_buffer_printf(&name, "app%u", number);
    }
    return karl_buffer_str(&name);
}

// Names bare rules, and gives `options` labels if it has none.
static bool name_bare_rules(karl_call *call, karl_cluster *cluster, karl_value *options,
                            karl_str *name) {
    karl_arg labels = KARL_GET(options, "labels");
    karl_str app = karl_value_str_or_empty(KARL_GET(labels, "app"));
    *name = app.size > 0 ? app : fresh_name(&call->arena, cluster);
    if (!karl_read_string(call, KARL_GET(options, "name"), "name", name) ||
        karl_cluster_intern(cluster, &cluster->bare_names, *name) == KARL_NO_ID) {
        return false;
    }
    if (labels->kind != KARL_NULL) {
        return true;
    }
    karl_member *members = KARL_NEW(&call->arena, karl_member, options->count + 2);
    if (!members) {
        return false;
    }
    for (uint32_t i = 0; i < options->count; i++) {
        members[i] = options->members[i];
    }
    karl_member *label = &members[options->count + 1];
    *label = (karl_member){karl_value_of_str(KARL_STR("app")), karl_value_of_str(*name)};
    members[options->count] = (karl_member){karl_value_of_str(KARL_STR("labels")),
                                            {KARL_MAP, .count = 1, .members = label}};
    *options = (karl_value){KARL_MAP, .count = options->count + 1, .members = members};
    return true;
}

static bool read_options(karl_call *call, karl_cluster *cluster, karl_arg options,
                         karl_template_options *read) {
    karl_arg replicas = KARL_GET(options, "replicas");
    karl_word home = {karl_symbol_text(cluster, cluster->default_namespace), NULL};
    *read = (karl_template_options){KARL_STR("pod"), .requests = KARL_GET(options, "requests"),
                                    .replicas = -1};
    if (karl_value_to_integer(replicas, &read->replicas) && read->replicas > KARL_MAX_REPLICAS) {
        return karl_fail(call, KARL_LIMIT_EXCEEDED, NULL,
                         "%lld replicas are past the limit of 1,000,000", read->replicas);
    }
    if (!karl_read_integer(call, replicas, "replicas", 0, KARL_MAX_REPLICAS, &read->replicas) ||
        !karl_read_string(call, KARL_GET(options, "namespace"), "namespace", &home.text) ||
        !karl_check_namespace(call, &home)) {
        return false;
    }
    read->namespace_name = karl_symbol(cluster, home.text);
    return karl_inventory_read(call, KARL_GET(options, "inventory"), &read->inventory);
}

// No rule and no manifest is one such word.
static bool is_name(karl_arg subject) {
    karl_str text = karl_value_str_or_empty(subject);
    for (size_t i = 0; i < text.size; i++) {
        if (KARL_BYTE_CLASS[(unsigned char)text.data[i]] == 0) {
            return false;
        }
    }
    return text.size > 0 && !karl_str_ends_with(text, KARL_STR(".yaml")) &&
           !karl_str_ends_with(text, KARL_STR(".json"));
}

static bool names_workload(karl_arg subject) {
    return is_name(subject) && karl_is_workload_name(karl_value_str(subject));
}

KARL_FUNCTION(names_workload, karl_arg subject) {
    (void)call;
    karl_sink_boolean(result, KARL_NO_NAME, names_workload(subject));
}

// Puts the workload's manifest in the place of its name.
static bool look_up(karl_call *call, karl_cluster *cluster, karl_arg *subject,
                    karl_template_options *how) {
    const karl_stored_workload *stored = NULL;
    karl_value *manifest = KARL_NEW(&call->arena, karl_value, 1);
    if (!manifest || !karl_pick_stored_workload(call, cluster, karl_value_str(*subject),
                                                &how->namespace_name, &stored)) {
        return false;
    }
    how->replicas = how->replicas < 0 ? stored->replicas : how->replicas;
    *subject = manifest;
    return karl_stored_manifest(call, stored, manifest);
}

static karl_reading reading_for(const karl_cluster *cluster, const karl_template_options *how) {
    bool checks_values = karl_cluster_has(cluster, KARL_REQUIRED_VALUES_CHECKED);
    return (karl_reading){.rigour = checks_values ? KARL_ACCEPTED : KARL_ONCE_ACCEPTED,
                          .context.home = karl_symbol_text(cluster, how->namespace_name),
                          .may_put_off = true};
}

typedef enum { ANY_WORKLOADS, A_RELEASE, THOSE_WITH_STRATEGY } wanted;

static bool read_templates(karl_call *call, karl_cluster *cluster, karl_arg subject,
                           karl_arg options, wanted which, karl_templates *templates) {
    karl_template_options how;
    karl_value filled = *options;
    karl_subjects subjects = {0};
    karl_source source = {0};
    bool is_rules = false;
    if (!read_options(call, cluster, options, &how) ||
        (names_workload(subject) && !look_up(call, cluster, &subject, &how)) ||
        !karl_argument_is_rules(call, subject, &is_rules) ||
        (is_rules && !name_bare_rules(call, cluster, &filled, &how.name)) ||
        !karl_read_subjects(call, subject, &filled, reading_for(cluster, &how), &subjects,
                            &source) ||
        !karl_load_beside_workloads(call, cluster, &source, how.namespace_name)) {
        return false;
    }
    if (which == A_RELEASE && is_rules) {
        karl_error_set(call, KARL_INVALID_ARGUMENT, NULL, "rules alone are no release");
        return karl_hint(
            call, "give manifests, and any rules to add to them with " KARL_ARGUMENT("rules"));
    }
    if (which != THOSE_WITH_STRATEGY && KARL_GET(options, "at")->kind == KARL_NULL &&
        !karl_leave_out(call, cluster, &source, KARL_GET(options, "name")->kind == KARL_NULL,
                        &subjects)) {
        return false;
    }
    if (subjects.count == 0) {
        return karl_fail_no_workload(call, &source, (karl_choice){0});
    }
    karl_object_tally tally = {&call->arena, .cluster = cluster};
    how.notes = karl_others_may_exceed_quota(&tally, &source, how.namespace_name)
                    ? KARL_NOTE_OBJECT_QUOTA
                    : 0;
    // All that reads a manifest comes together, as many manifests are more than a cache holds.
    KARL_EACH (karl_subject, each, subjects) {
        if ((each->workload.layout == &KARL_PLAN_LAYOUTS[1] &&
             KARL_GET(options, "at")->kind == KARL_NULL) ||
            (which == THOSE_WITH_STRATEGY && !karl_has_strategy(&each->workload))) {
            continue;
        }
        karl_template *template = KARL_PUSH(&call->arena, templates);
        if (!template || !karl_subject_finish(call, each, reading_for(cluster, &how).rigour) ||
            !karl_template_read(call, cluster, each, &how, template) ||
            (subjects.count > 1 && !karl_record_early(call, cluster, template)) ||
            !karl_may_go_on(call)) {
            return false;
        }
    }
    return true;
}

bool karl_read_templates(karl_call *call, karl_cluster *cluster, karl_arg subject, karl_arg options,
                         karl_templates *templates) {
    return read_templates(call, cluster, subject, options, ANY_WORKLOADS, templates);
}

bool karl_read_release(karl_call *call, karl_cluster *cluster, karl_arg source, karl_arg options,
                       karl_templates *templates) {
    return read_templates(call, cluster, source, options, A_RELEASE, templates);
}

bool karl_read_templates_with_strategy(karl_call *call, karl_cluster *cluster, karl_arg subject,
                                       karl_arg options, karl_templates *templates) {
    return read_templates(call, cluster, subject, options, THOSE_WITH_STRATEGY, templates);
}

static bool pick_own_pod(karl_call *call, const karl_cluster *cluster, karl_arg subject,
                         karl_arg options, karl_id *pod) {
    static const char *const FOR_NEW_PODS[] = {"rules", "labels", "at", "requests", "inventory"};
    for (size_t i = 0; i < KARL_COUNT(FOR_NEW_PODS); i++) {
        if (karl_value_get(options, karl_str_of(FOR_NEW_PODS[i]))->kind != KARL_NULL) {
            karl_error_set(call, KARL_INVALID_ARGUMENT, NULL,
                           subject->kind == KARL_NULL
                               ? KARL_ARGUMENT("%s") " changes a workload, and none is given"
                               : KARL_ARGUMENT("%s") " can't change a pod of the cluster",
                           FOR_NEW_PODS[i]);
            return karl_hint(call,
                             "give a manifest, or the rules themselves, as the first argument");
        }
    }
    karl_str name = {0};
    karl_str home = {0};
    if (!karl_read_string(call, subject->kind == KARL_NULL ? KARL_GET(options, "name") : subject,
                          "name", &name) ||
        !karl_read_string(call, KARL_GET(options, "namespace"), "namespace", &home)) {
        return false;
    }
    if (!name.data) {
        return karl_fail(call, KARL_INVALID_ARGUMENT, NULL,
                         "give rules, a source, or the name of a pod of the cluster");
    }
    karl_buffer full_name = karl_buffer_in(&call->arena);
    if (!home.data && cluster->default_namespace != KARL_SYMBOL_DEFAULT) {
        home = karl_symbol_text(cluster, cluster->default_namespace);
    }
    if (home.data && !karl_str_has(name, '/')) {
        karl_buffer_add(&full_name, home);
        karl_buffer_add_byte(&full_name, '/');
    }
    karl_buffer_add(&full_name, name);
    return karl_cluster_pick_pod(call, cluster, karl_buffer_str(&full_name), pod);
}

bool karl_check_one_template(karl_call *call, const karl_cluster *cluster,
                             const karl_templates *templates) {
    enum { MOST_LISTED = 12 };
    karl_buffer list = karl_buffer_in(&call->arena);
    for (uint32_t i = 0; templates->count > 1 && i < templates->count && i < MOST_LISTED; i++) {
        karl_buffer_add_text(&list, i > 0 ? ", " : "");
        karl_buffer_add(&list, karl_symbol_text(cluster, templates->items[i].pod.workload));
        const karl_workload *workload = &templates->items[i].subject->workload;
        if (workload->operand && workload->operand->kind->suffix) {
            karl_buffer_add_text(&list, " at ");
            karl_workload_add_at(&list, workload);
        }
    }
    if (templates->count > 1) {
        karl_error_set(call, KARL_AMBIGUOUS, NULL, "there are %u placements: %s%s",
                       (unsigned)templates->count, karl_printable(call, karl_buffer_str(&list)),
                       templates->count > MOST_LISTED ? ", ..." : "");
        return karl_hint(call, "choose one with " KARL_ARGUMENT("name") " or " KARL_ARGUMENT("at"));
    }
    return templates->count == 1;
}

bool karl_read_one_pod(karl_call *call, karl_cluster *cluster, karl_arg subject, karl_arg options,
                       karl_asked_pod *asked) {
    *asked = (karl_asked_pod){.pod = KARL_NO_ID};
    if (subject->kind == KARL_NULL || (is_name(subject) && !names_workload(subject))) {
        return pick_own_pod(call, cluster, subject, options, &asked->pod);
    }
    karl_templates templates = {0};
    if (!karl_read_templates(call, cluster, subject, options, &templates) ||
        !karl_check_one_template(call, cluster, &templates)) {
        return false;
    }
    asked->template = templates.items;
    return true;
}
