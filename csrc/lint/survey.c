#include "lint/survey.h"

#include "sched/baseline.h"
#include "sched/index.h"

#include <math.h>

// Rules and fragments don't, and a Plan's conversion pods are gone before anything needs them.
static bool makes_pods(const karl_workload *workload) {
    return workload->object && workload->object->kind.size > 0 &&
           workload->layout != &KARL_PLAN_LAYOUTS[1];
}

static bool add_input(karl_call *call, karl_survey *survey, karl_cluster *cluster,
                      const karl_subject *subject, karl_str home) {
    karl_input_pods input = {subject,
                             .pods = karl_own_pods_of(call, subject, KARL_UNKNOWN_COUNT, home)};
    input.namespace_name = karl_symbol(cluster, input.pods.namespace_name);
    bool has_namespace =
        karl_directory_find(&cluster->namespace_directory, input.namespace_name) != KARL_NO_ID ||
        karl_cluster_put_namespace(cluster, &call->arena,
                                   (karl_identity){.namespace_name = input.namespace_name});
    return has_namespace && KARL_APPEND(&call->arena, &survey->inputs, input);
}

static void free_call(void *call) {
    karl_arena_free(&((karl_call *)call)->arena);
}

// Makes the parts that change from one workload to the next.
static bool begin(karl_call *call, karl_survey *survey) {
    survey->sim = NULL;
    survey->trial_count = 0;
    survey->index = NULL;
    survey->sim_owner = karl_arena_alloc_owner(&call->arena, sizeof(karl_call), free_call);
    survey->lasting = karl_arena_child(&call->arena);

    if (call->arena.exhausted) {
        return false;
    }
    survey->sim_owner->arena.served = &call->arena;
    return true;
}

karl_survey *karl_survey_copy(karl_call *call, const karl_survey *original) {
    karl_survey *copy = karl_array_copy(&call->arena, original, sizeof *original);
    return copy && begin(call, copy) ? copy : NULL;
}

// A pod that is terminating is in the way only for a moment, which is no fault of a rule.
static const karl_cluster *without_terminating(karl_call *call, const karl_cluster *cluster) {
    karl_cluster *copy = karl_cluster_copy_to_ask(call, cluster);
    for (karl_id pod = 0; copy && copy->terminating_count > 0 && pod < copy->pods.count; pod++) {
        if (karl_pod_at(copy, pod)->is_terminating) {
            karl_cluster_remove_pod(copy, pod);
        }
    }
    return copy;
}

bool karl_survey_init(karl_call *call, karl_survey *survey, karl_cluster *cluster,
                      const karl_subjects *subjects, karl_str home) {
    *survey = (karl_survey){.given = cluster};
    if (!begin(call, survey)) {
        return false;
    }
    KARL_EACH (const karl_subject, subject, *subjects) {
        if (makes_pods(&subject->workload) && !add_input(call, survey, cluster, subject, home)) {
            return false;
        }
    }
    survey->settled = without_terminating(call, cluster);
    return survey->settled && !call->arena.exhausted;
}

// A trial leaves its labels and rules in the state's indexes, and each later one would look through
// them. So the state is thrown away now and then, and less often the more a new one costs.
bool karl_survey_renew(karl_survey *survey) {
    enum { FEWEST_TRIALS = 32 };
    uint32_t trials = FEWEST_TRIALS + (uint32_t)(2 * sqrt(survey->given->pods.count));
    karl_call *owner = survey->sim_owner;
    if (survey->trial_count++ % trials != 0) {
        return survey->sim != NULL;
    }
    karl_arena *served = owner->arena.served;
    karl_arena_free(&owner->arena);
    karl_call_init(owner, NULL, 0);
    owner->arena.served = served;
    karl_cluster *copy = karl_cluster_copy_to_ask(owner, survey->settled);
    survey->sim = copy ? karl_simulation_new(owner, copy) : NULL;
    return karl_check_memory(owner, survey->sim != NULL);
}

bool karl_survey_has_node_label(const karl_survey *survey, karl_str key) {
    karl_id symbol = karl_survey_symbol(survey, key);
    KARL_EACH (const karl_node, node, survey->given->nodes) {
        if (karl_label_value(&node->labels, symbol) != KARL_NO_ID) {
            return true;
        }
    }
    return false;
}

bool karl_survey_label_is_mirrored(const karl_survey *survey, karl_str key, karl_str mirror) {
    karl_id first = karl_survey_symbol(survey, key);
    karl_id second = karl_survey_symbol(survey, mirror);
    KARL_EACH (const karl_node, node, survey->given->nodes) {
        karl_id value = karl_label_value(&node->labels, first);
        if (value != KARL_NO_ID && value != karl_label_value(&node->labels, second)) {
            return false;
        }
    }
    return true;
}

typedef struct {
    karl_arena *arena;
    const karl_survey *survey;
    const karl_affinity_term *term;
    karl_ids pods;
} matching;

// The state lists every pod that it has ever had.
static void add_pods(void *context, karl_id identity) {
    matching *found = context;
    const karl_state *state = found->survey->sim->state;
    const karl_cluster *given = found->survey->given;
    karl_id home = karl_identity_at(state->cluster, identity).namespace_name;
    if (!karl_affinity_term_reaches(state->cluster, found->term, home, true)) {
        return;
    }
    KARL_EACH_LISTED (at, &state->index, KARL_BY_IDENTITY, identity) {
        const karl_pod *pod = at.pod < given->pods.count ? karl_pod_at(given, at.pod) : NULL;
        (void)(pod && !pod->is_deleted && pod->identity == identity &&
               KARL_APPEND(found->arena, &found->pods, at.pod));
    }
}

karl_ids karl_survey_match(karl_arena *arena, const karl_survey *survey,
                           const karl_affinity_term *term) {
    matching found = {arena, survey, .term = term};
    karl_each_identity_matching(survey->sim->state, &term->pods, karl_namespaces_named_by(term),
                                add_pods, &found);
    found.pods.count = karl_ids_sort_distinct(found.pods.items, found.pods.count);
    return found.pods;
}
