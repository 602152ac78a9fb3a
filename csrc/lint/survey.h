// What surrounds the workloads when a cluster is given: its nodes and pods, and the rest of the
// input. The checks count and bound; they never simulate, so no tie decides a finding.
#ifndef KARL_LINT_SURVEY_H
#define KARL_LINT_SURVEY_H

#include "cluster/pod_rules.h"
#include "lint/linter.h"

// How far a node gets towards taking one of the workload's pods.
typedef enum {
    KARL_NODE_UNSELECTED,
    KARL_NODE_TAINTED,    // or cordoned
    KARL_NODE_UNLABELLED, // for the topology of a hard rule
    KARL_NODE_BLOCKED,    // by a running pod
    KARL_NODE_OPEN,
} karl_standing;

typedef struct {
    const karl_subject *subject;
    karl_own_pods pods;
} karl_input_pods;

typedef struct karl_survey {
    const karl_cluster *cluster;
    KARL_ARRAY(karl_input_pods) inputs;
    struct karl_input_index *index; // of those; see lint/input_index.h
    karl_arena *lasting;            // for the index, which grows from one workload to the next

    // Room that each workload uses in turn.
    unsigned char *standings; // by node
    uint32_t open_count;      // of those
    bool *matched;            // by identity
    uint32_t *tallies;        // by symbol; all 0 between uses
    unsigned char *marks;     // likewise
} karl_survey;

// `home` is the namespace of the subjects that name none.
bool karl_survey_init(karl_arena *arena, karl_survey *survey, const karl_cluster *cluster,
                      const karl_subjects *subjects, karl_str home);

static inline karl_id karl_survey_symbol(const karl_survey *survey, karl_str text) {
    return karl_intern_find(&survey->cluster->symbols, text);
}

// Takes the node from open to `standing`.
static inline void karl_survey_close(karl_survey *survey, karl_id node, karl_standing standing) {
    survey->standings[node] = (unsigned char)standing;
    survey->open_count--;
}

// The node's value of the label `key`, or KARL_NO_ID. Either argument may be KARL_NO_ID too.
karl_id karl_survey_domain(const karl_survey *survey, karl_id node, karl_id key);
bool karl_survey_has_node_label(const karl_survey *survey, karl_str key);
// Whether each node that has the label `key` has the same value for `mirror`.
bool karl_survey_label_is_mirrored(const karl_survey *survey, karl_str key, karl_str mirror);
bool karl_node_passes(const karl_survey *survey, const karl_node *node, const karl_range *range);
bool karl_node_is_in(const karl_survey *survey, const karl_node *node,
                     const karl_selector_set *set);
// The first taint that keeps the workload's pods off the node, or NULL.
const karl_taint *karl_untolerated_taint(const karl_linter *linter, const karl_node *node);
bool karl_tolerates_cordon(const karl_linter *linter);

// Where a rule about pods looks.
typedef struct {
    karl_str home;
    const karl_words *names;    // NULL for only `home`
    karl_selector_set selector; // empty when there is none
} karl_scope;

// `term` is NULL for a spread rule. For a pod that is being placed, kube-scheduler takes a selector
// that matches no labels at all for every namespace.
karl_scope karl_scope_of(karl_arena *arena, const karl_pod_term *term, karl_str home,
                         bool is_incoming);
bool karl_scope_holds(const karl_survey *survey, const karl_scope *scope, karl_str name);

// Sets `matched` for the identities in the set and, unless it is NULL, the scope. With `narrows`,
// only those that are set already can stay.
void karl_survey_match(karl_survey *survey, const karl_selector_set *set, const karl_scope *scope,
                       bool narrows);
// Matches what one of the workload's own rules selects.
void karl_survey_match_rule(karl_linter *linter, const karl_lint_rule *rule, bool narrows);

static inline bool karl_survey_is_matched(const karl_survey *survey, const karl_pod *pod) {
    return !pod->is_deleted && survey->matched[pod->identity];
}

// Whether a pod of the cluster is one that the workload replaces.
bool karl_is_own_pod(const karl_linter *linter, const karl_pod *pod);

#endif
