// Asks the simulator about one workload. Lint has no model of the scheduler: which nodes a pod may
// use, and how many replicas a rule has room for, are the answers that `place` gets.
//
// A trial takes the workload's running pods out, since its replicas replace them, and leaves the
// state as it found it. A lack of memory shows in the call's arena.
#ifndef KARL_LINT_TRIAL_H
#define KARL_LINT_TRIAL_H

#include "control/template.h"
#include "lint/survey.h"

typedef struct karl_trial {
    karl_subject subject; // what the template was read from
    karl_template template;
    const karl_pod_rules *rules; // of its pods, with the tolerations that Kubernetes adds
    karl_id home;                // their namespace
    karl_state_mark start;
    size_t effort; // what is left for trying pods

    karl_bits selected; // the nodes that pass the hard node rules
    karl_bits tainted;  // those with a taint that the pods don't tolerate
    karl_bits vacated;  // those that its running pods were on
    // The selected nodes that no taint or cordon closes. The checks take out those that the rules
    // about pods close. Resources and ports close none: no rule is to blame for those.
    karl_bits open;
} karl_trial;

// Sets `linter->trial`. False if no pod can be made of the workload; then there is nothing to end.
bool karl_trial_begin(karl_linter *linter, karl_trial *trial);
void karl_trial_end(karl_linter *linter);

// Whether a pod of the given cluster is one of the workload's own.
bool karl_trial_replaces(const karl_linter *linter, const karl_pod *pod);
// What a rule about pods selects, as the scheduler has it.
karl_affinity_term karl_trial_term(const karl_linter *linter, const karl_lint_rule *rule);

// The next two blame a rule by trying the pods with some of their rules about pods. This gives a
// placement with none of those, to add them to.
karl_placement karl_trial_without_pod_rules(const karl_linter *linter);

// A running pod that keeps the workload off a node.
typedef struct {
    karl_id pod, node;
    karl_str its_rule; // the pod's AVOID; empty if it is the workload's that matches the pod
} karl_blocker;

// Takes the nodes that anti-affinity closes out of `open`. If that leaves none, gives true and a
// pod to blame. Others' rules count only if the workload's labels are known.
bool karl_trial_close_avoided(karl_linter *linter, const karl_placement *placement,
                              karl_blocker *blocker);

// How many pods the placement's rules about pods let onto the open nodes; or `most`, if there is
// room for that many or no effort is left. With one such rule the pods fill every domain in
// whatever order they come, so no tie decides the answer.
long long karl_trial_room(karl_linter *linter, const karl_placement *placement, long long most);

// Whether the scheduler, with all that it can do, runs more than `count` of the workload's pods.
bool karl_trial_runs_more_than(karl_linter *linter, long long count);

#endif
