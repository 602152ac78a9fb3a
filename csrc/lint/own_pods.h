// What is known of the pods that a workload, or bare rules, will make.
#ifndef KARL_LINT_OWN_PODS_H
#define KARL_LINT_OWN_PODS_H

#include "kube/selector_set.h"
#include "kube/subject.h"

typedef enum { KARL_NO, KARL_PERHAPS, KARL_YES } karl_answer;

static inline karl_answer karl_both(karl_answer a, karl_answer b) {
    return a < b ? a : b;
}

enum { KARL_UNKNOWN_COUNT = -1 };

typedef struct {
    karl_selector_set labels; // a single value for each key
    bool has_all_labels;      // false where an operator, or a patch's base, may add any
    const struct karl_controller *controller; // NULL for bare rules
    karl_str namespace_name;                  // empty when unknown
    long long replicas;                       // or KARL_UNKNOWN_COUNT
    bool is_deployment;                       // as bare rules are taken to be
    bool is_vm;
    bool is_single; // a Pod or a VM: `self` is that one pod, and others of its group are separate
                    // objects
} karl_own_pods;

// `replicas` overrides the workload's count, unless it is KARL_UNKNOWN_COUNT. `home` is the
// namespace of a workload that names none, and may be empty.
karl_own_pods karl_own_pods_of(karl_call *call, const karl_subject *subject, long long replicas,
                               karl_str home);

// Whether the pods have the label. If they surely do, `*value` is set.
karl_answer karl_own_label(const karl_own_pods *own, karl_str key, karl_str *value);
karl_answer karl_own_passes(const karl_own_pods *own, const karl_range *range);
karl_answer karl_own_matches(const karl_own_pods *own, const karl_selector_set *set);

// Whether this is the placement of a Forklift Plan's migrated VMs.
bool karl_is_plan_target(const karl_subject *subject);
// Whether it sets this label on its pods, whatever their template says.
bool karl_controller_sets(const struct karl_controller *controller, karl_str key);

#endif
