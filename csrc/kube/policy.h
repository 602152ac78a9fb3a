// Which rules of a policy are for a workload.
#ifndef KARL_KUBE_POLICY_H
#define KARL_KUBE_POLICY_H

#include "kube/autoscalers.h"
#include "lang/program.h"

// What the caller knows beside the workloads, and the work that the policy has cost so far. All
// zeros will do.
typedef struct {
    karl_str home;              // the namespace of an object that names none; if empty, "default"
    const karl_value *replicas; // unless NULL, counts in place of each workload's own
    bool is_chosen;             // the caller pointed at the placement, so it is a workload
    bool is_among_other_data;   // so a mapping without an apiVersion and a kind is no workload
    karl_autoscalers autoscalers;
    size_t tested_words, applied_words;
} karl_policy_context;

static inline karl_str karl_policy_home(const karl_policy_context *context) {
    return context->home.size > 0 ? context->home : KARL_STR("default");
}

// For the workloads of one source. A lack of memory shows in the arena.
karl_policy_context karl_policy_context_of(karl_arena *arena, const karl_source *source,
                                           karl_str home);
// What `@replicas` is for the workload; KARL_ABSENT if it has none.
const karl_value *karl_policy_replicas(karl_arena *arena, const karl_policy_context *context,
                                       const karl_workload *workload);

// Whether some section could match it. None matches a patch, Helm values or other data.
bool karl_policy_sees(const karl_policy_context *context, const karl_workload *workload);
// Sets `program` to the policy with only the rules for this workload, which may be none. Rules
// without a FOR line are for every workload. `policy` is only read. An error has its place.
bool karl_policy_rules_for(karl_call *call, const karl_program *policy,
                           const karl_workload *workload, karl_policy_context *context,
                           karl_program *program);

// Completes an error that points into a policy, because the workload can't take one of its rules.
KARL_COLD void karl_policy_blame(karl_call *call, const karl_workload *workload);

#endif
