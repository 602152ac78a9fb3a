// Keeps the lists that sched/index.h finds pods and selectors by.
#ifndef KARL_SCHED_INDEXING_H
#define KARL_SCHED_INDEXING_H

#include "cluster/pod_rules.h"
#include "sched/postings.h"

// The parts of a pod that it can be looked up by.
typedef enum {
    KARL_BY_IDENTITY,
    KARL_BY_RULES,
    KARL_BY_DEMAND,
    KARL_BY_MOUNTS,
    KARL_BY_WORKLOAD,
    KARL_POD_PART_COUNT
} karl_pod_part;

// After "by", each comment says what an entry's key, item and part are.
typedef struct {
    const karl_cluster *cluster;
    karl_pager *pager;        // in whose arena a lack of memory shows
    karl_postings identities; // by a label's value: its key, an identity
    karl_postings terms;      // by a value that a term requires: its key, rules, the term's index
    karl_postings services;   // by a value that a Service selects: its key, a group
    karl_postings ports;      // by number: none, a demand, the port's index
    karl_postings mounts;     // by name: none, mounts, the mount's index
    karl_postings pods[KARL_POD_PART_COUNT]; // by the part's id: none, a pod, how many from it on
    karl_paged_intern changed_pods;          // where those that have changed are listed
    uint32_t identity_count, group_count;    // that are indexed
    // Replicas come one after another, and so share their entries.
    karl_id run_end;                        // the pod that may join the run, or 0
    karl_posting *run[KARL_POD_PART_COUNT]; // NULL where it is not listed
} karl_index;

// A namespace is listed as the value of the key KARL_NO_ID. So is this one, for the selectors that
// require neither a value nor a namespace.
enum { KARL_ANY_VALUE = KARL_SYMBOL_EMPTY };

static inline karl_id karl_part_of(const karl_pod *pod, karl_pod_part part) {
    const karl_id ids[] = {pod->identity, pod->rules, pod->demand, pod->mounts, pod->workload};
    return ids[part];
}

// A place in one of those lists of pods.
typedef struct {
    const karl_posting *entry; // NULL at the end
    karl_id pod;
} karl_listed_pod;

static inline karl_listed_pod karl_last_pod_of(const karl_posting *entry) {
    return (karl_listed_pod){entry, entry ? entry->item + entry->part - 1 : KARL_NO_ID};
}

// Loops `at` over the pods whose part has had this id, newest first.
// NOLINTBEGIN(bugprone-macro-parentheses): a declaration takes none
#define KARL_EACH_LISTED(at, index, by, id)                                                 \
    for (karl_listed_pod at = karl_last_pod_of(karl_first_posting(&(index)->pods[by], id)); \
         at.entry; at = at.pod > at.entry->item ? (karl_listed_pod){at.entry, at.pod - 1}   \
                                                : karl_last_pod_of(at.entry->next))
// NOLINTEND(bugprone-macro-parentheses)

// A key, and values of which a pod must have one.
typedef struct {
    karl_id key;
    const karl_ids *values; // NULL if there is no such key
} karl_lookup;

// Of the tests that require a value, and the namespaces unless they are NULL, the one that the
// fewest identities can pass.
karl_lookup karl_narrowest_lookup(const karl_index *index, const karl_matcher *matcher,
                                  const karl_ids *namespaces);

// Makes an empty index a copy of that of an older cluster with the same nodes.
void karl_index_fork(karl_index *index, const karl_index *older);
// Indexes the identities and Services that are new in the cluster.
void karl_index_catch_up(karl_index *index);
// Indexes a new pod, and those right after it that have the same parts. Gives the first that has
// not.
karl_id karl_index_alike_pods(karl_index *index, karl_id first);
void karl_index_change(karl_index *index, karl_id pod, const karl_pod *former);

#endif
