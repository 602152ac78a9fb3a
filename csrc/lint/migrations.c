#include "lint/migrations.h"

#include "cluster/change.h"
#include "control/migration.h"
#include "control/template.h"
#include "lint/survey.h"

#include <stdlib.h>

typedef struct {
    karl_template template;
    karl_ids pods;
} group;

typedef KARL_ARRAY(group) groups;

// A workload that can't be read is reported by itself.
static bool read_groups(karl_call *call, const karl_lint_options *options, karl_cluster *cluster,
                        groups *all) {
    KARL_EACH (const karl_input_pods, input, options->survey->inputs) {
        karl_template_options how = {KARL_STR("vm"), input->namespace_name, &KARL_ABSENT,
                                     .replicas = -1, .inventory = options->inventory};
        group added = {0};
        karl_error error;
        if (input->pods.is_vm &&
            !(karl_template_read(call, cluster, input->subject, &how, &added.template)
                  ? KARL_APPEND(&call->arena, all, added)
                  : call->error.code != KARL_NO_ERROR && karl_call_recover(call, &error))) {
            return false;
        }
    }
    return true;
}

static bool add_pods(karl_simulation *sim, group *of) {
    karl_template *template = &of->template;
    for (karl_id pod = 0; pod != KARL_NO_ID && template->made < template->count;) {
        if (!karl_template_add_pod(sim, template, &pod) ||
            (pod != KARL_NO_ID &&
             !(karl_enqueue(sim, pod) && KARL_APPEND(sim->state->arena, &of->pods, pod)))) {
            return false;
        }
    }
    return true;
}

// A guess at its eviction strategy is reason enough to warn of a rule, but not of a device.
static bool is_worth_a_warning(const karl_simulation *sim, karl_id pod,
                               const karl_vm_eviction *eviction) {
    return eviction->outcome == KARL_VM_BLOCKED && !eviction->lacks_only_room &&
           (eviction->lacks_target ||
            karl_instance_of(sim->cluster, pod).eviction == KARL_EVICTION_LIVE_MIGRATE);
}

static bool try_to_move(karl_simulation *sim, karl_id pod, const karl_subject *subject,
                        karl_survey *survey) {
    karl_state *state = sim->state;
    karl_id home = karl_state_pod(state, pod)->node;
    uint32_t count = survey->stuck_vms.count;
    if (home == KARL_NO_ID ||
        (count > 0 && survey->stuck_vms.items[count - 1].subject == subject)) {
        return true;
    }
    karl_state_mark mark = karl_state_mark_here(state);
    karl_node node = sim->cluster->nodes.items[home];
    karl_vm_eviction eviction;
    karl_node_cordon(sim->cluster, &node, true);
    karl_state_set_taints(state, home, &node);
    if (!karl_evict_vm(sim, pod, &eviction)) {
        return false;
    }
    karl_state_roll_back(state, mark);
    karl_queue_clear(&sim->queue);
    sim->victims.count = 0;
    karl_stuck_vm stuck = {subject, karl_pod_name(sim->cluster, pod), eviction.message,
                           eviction.lacks_target, eviction.is_held_by_pod_rules};
    return !is_worth_a_warning(sim, pod, &eviction) ||
           KARL_APPEND(&sim->call->arena, &survey->stuck_vms, stuck);
}

bool karl_survey_migrations(karl_call *call, const karl_lint_options *options) {
    bool has_vms = false;
    KARL_EACH (const karl_input_pods, input, options->survey->inputs) {
        has_vms = has_vms || input->pods.is_vm;
    }
    if (!has_vms || options->ignored >> KARL_LINT_VM_CANNOT_MIGRATE & 1) {
        return true;
    }
    groups all = {0};
    karl_cluster *cluster = karl_cluster_copy(call, options->survey->given);
    karl_simulation *sim = cluster && read_groups(call, options, cluster, &all)
                               ? karl_simulation_new(call, cluster)
                               : NULL;
    bool has_worked = sim != NULL;
    KARL_EACH (group, each, all) {
        has_worked = has_worked && add_pods(sim, each);
    }
    has_worked = has_worked && karl_run_queue(sim);
    KARL_EACH (const group, each, all) {
        KARL_EACH (const karl_id, pod, each->pods) {
            has_worked =
                has_worked && try_to_move(sim, *pod, each->template.subject, options->survey);
        }
    }
    return has_worked && karl_progress_end(&sim->progress);
}

static int compare_subjects(const void *first, const void *second) {
    const karl_subject *a = ((const karl_stuck_vm *)first)->subject;
    const karl_subject *b = ((const karl_stuck_vm *)second)->subject;
    return (a > b) - (a < b);
}

// The subjects are in one array, and were tried in order.
const karl_stuck_vm *karl_stuck_vm_of(const karl_survey *survey, const karl_subject *subject) {
    return survey->stuck_vms.count == 0
               ? NULL
               : bsearch(&(karl_stuck_vm){.subject = subject}, survey->stuck_vms.items,
                         survey->stuck_vms.count, sizeof(karl_stuck_vm), compare_subjects);
}
