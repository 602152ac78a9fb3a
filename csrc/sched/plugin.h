// What a plugin of the scheduler is. csrc/plugins has one file for each.
#ifndef KARL_SCHED_PLUGIN_H
#define KARL_SCHED_PLUGIN_H

#include "cluster/settings.h"
#include "sched/classes.h"
#include "sched/state.h"

typedef struct karl_slot karl_slot;           // a plugin at work; see sched/cycle.h
typedef struct karl_check karl_check;         // below
typedef struct karl_inquiry karl_inquiry;     // see sched/objections.h
typedef struct karl_objection karl_objection; // likewise
typedef struct karl_remedy karl_remedy;       // see sched/remedy.h

// What is in a pod's way.
typedef enum {
    KARL_CAUSE_NODE_RULE, // its own rule about nodes
    KARL_CAUSE_POD_RULE,  // its own rule about pods
    KARL_CAUSE_TAINT,
    KARL_CAUSE_CORDON,
    KARL_CAUSE_ROOM,        // resources or host ports
    KARL_CAUSE_OTHERS_RULE, // that of a running pod
    KARL_CAUSE_VOLUME,
    KARL_CAUSE_OTHER,
} karl_cause;

// When a check runs, and so which of a node's failures the scheduler reports.
typedef enum {
    KARL_PREFILTER,       // fails every node, and is then the only reason
    KARL_PREFILTER_NAMES, // leaves only some nodes to be filtered
    KARL_FILTER,
    KARL_STAGE_COUNT,
} karl_stage;

// One way in which a plugin can reject a node, with all that is ever said about it.
typedef struct {
    karl_stage stage;
    karl_cause cause;
    const char *reason; // in the scheduler's words; or NULL, and this adds them:
    void (*add_reason)(karl_buffer *out, const karl_check *check, karl_id node);
    bool reason_varies;    // from node to node
    bool blame_varies;     // likewise the rule or the taint that its objections name
    bool adds_up;          // with its plugin's other reasons; otherwise a node counts for its first
    bool preemption_helps; // removing pods from the node may cure it
    bool arrival_helps;    // binding other pods may
    bool deletion_helps;   // deleting pods for good may, though preemption does not see it
    unsigned doubt;        // a note, if the check may fail only for something that was not dumped

    // Adds the rule that is to blame. May be NULL.
    bool (*lift)(karl_call *call, const karl_check *check, karl_rules *rules);
    // One of these makes the objections: to a node that it rejects, or to all that are in question.
    // With neither, the reason is all that there is to say.
    void (*object)(karl_inquiry *ask, karl_id node);
    void (*object_to_all)(karl_inquiry *ask);
    // Adds the changes that would meet an objection. False, or NULL, if there are none.
    bool (*mend)(karl_remedy *remedy, const karl_objection *objection);
} karl_check_type;

// A verdict on every node, which its plugin keeps up to date.
struct karl_check {
    const karl_check_type *type;
    karl_slot *slot;
    karl_id which; // tells the plugin's checks of one type apart
    karl_bits rejected;
};

typedef enum {
    KARL_SCORES_SKIPPED, // or memory ran out
    KARL_SCORES_EQUAL,   // only the first of the cycle's `scores` is set
    KARL_SCORES_SET,
} karl_scoring;

// Pods to delete, so that another fits.
typedef struct {
    karl_id node; // KARL_NO_ID if that would not help
    karl_ids victims;
} karl_preemption;

// Any function may be NULL. One that returns false has run out of memory, but for `is_alike`.
typedef struct {
    const char *name; // kube-scheduler's

    // Whether all that it has worked out for the cycle's pod holds for the next. NULL means yes.
    bool (*is_alike)(const karl_slot *slot, const karl_pod *next);
    // Adds its checks for the cycle's pod, and sets the slot's `own` if it keeps anything.
    bool (*prepare)(karl_slot *slot);
    // A pod has come to its node (1) or is leaving it (-1). Called only if there is an `own`.
    void (*update)(karl_slot *slot, const karl_pod *pod, int sign);
    // No node is feasible. The victims last until the next call.
    bool (*post_filter)(karl_slot *slot, karl_preemption *preemption);
    // Parts the nodes that `score` may tell apart. Without it, every feasible node is a sample.
    void (*split)(karl_slot *slot, karl_node_classes *classes);
    // Sets the cycle's `scores`, from 0 to 100, for its `samples`. A plugin without an `own`
    // tells no nodes apart, and is asked only for an explanation.
    karl_scoring (*score)(karl_slot *slot);
    // In place of those two, for scores that depend only on the pod's requests and on those of a
    // node's pods. Scores `count` nodes from `first` on, or returns false if it skips the pod.
    bool (*score_requests)(const karl_slot *slot, karl_id first, uint32_t count, int32_t *scores);
    // The pod is about to be bound. Called only if there is an `own`.
    bool (*reserve)(karl_slot *slot, karl_id node);
} karl_plugin;

typedef struct {
    const karl_plugin *plugin;
    int32_t weight; // 0 if it does not score
    bool filters;
} karl_plugin_use;

// The plugins of one scheduler name, in the order in which they filter.
typedef struct {
    const karl_profile_settings *settings;
    KARL_ARRAY(karl_plugin_use) plugins;
    unsigned notes; // for each of its pods
    bool is_kubelet;
} karl_profile;

typedef struct {
    KARL_ARRAY(karl_profile) named;
    karl_profile unknown; // stands in for a scheduler that karl knows nothing of
    karl_profile kubelet; // what a node checks of a pod that skips the scheduler
} karl_profiles;

#endif
