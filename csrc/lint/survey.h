// What surrounds the workloads when a cluster is given: its nodes and pods, and the rest of the
// input. lint/trial.h asks the simulator about one workload in these surroundings.
#ifndef KARL_LINT_SURVEY_H
#define KARL_LINT_SURVEY_H

#include "control/simulation.h"
#include "lint/linter.h"

// A workload of the input. Its pods do not run yet, but the rules of others may count on them.
typedef struct {
    const karl_subject *subject;
    karl_own_pods pods;
    karl_id namespace_name;
} karl_input_pods;

typedef struct karl_survey {
    const karl_cluster *given;   // the caller's, with the input's namespaces and other objects
    const karl_cluster *settled; // the same, without the pods that are terminating
    karl_simulation *sim;        // on a copy of that, with the same ids; see karl_survey_renew()
    karl_call *sim_owner;        // whose arena holds both
    uint32_t trial_count;
    KARL_ARRAY(karl_input_pods) inputs;
    struct karl_input_index *index; // of those; see lint/input_index.h
    karl_arena *lasting;            // for the index, which grows from one workload to the next
    KARL_ARRAY(struct karl_stuck_vm) stuck_vms; // see lint/migrations.h
} karl_survey;

// Adds namespaces to `cluster`, which must not change afterwards. `home` is the namespace of the
// subjects that name none.
bool karl_survey_init(karl_call *call, karl_survey *survey, karl_cluster *cluster,
                      const karl_subjects *subjects, karl_str home);
// One for another thread, which shares only what never changes. NULL when memory ran out.
karl_survey *karl_survey_copy(karl_call *call, const karl_survey *original);
// Makes `sim` ready for a trial. False when memory ran out.
bool karl_survey_renew(karl_survey *survey);

// KARL_NO_ID for text that no object of the given cluster has.
static inline karl_id karl_survey_symbol(const karl_survey *survey, karl_str text) {
    return karl_find_symbol(survey->given, text);
}

static inline uint32_t karl_survey_count(const karl_survey *survey, const uint64_t *nodes) {
    return karl_bits_count_common(nodes, survey->sim->state->present, survey->sim->state->chunks);
}

bool karl_survey_has_node_label(const karl_survey *survey, karl_str key);
// Whether each node that has the label `key` has the same value for `mirror`.
bool karl_survey_label_is_mirrored(const karl_survey *survey, karl_str key, karl_str mirror);

// The pods of the given cluster, Pending ones too, that a term of a new pod selects; in order. A
// lack of memory shows in the arena.
karl_ids karl_survey_match(karl_arena *arena, const karl_survey *survey,
                           const karl_affinity_term *term);

#endif
