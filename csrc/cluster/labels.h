// Labels and selectors, in a cluster's symbols.
#ifndef KARL_CLUSTER_LABELS_H
#define KARL_CLUSTER_LABELS_H

#include "cluster/cluster.h"
#include "doc/value.h"

// KARL_NO_ID when there is no such label.
static inline karl_id karl_label_value(const karl_label_set *labels, karl_id key) {
    uint32_t low = 0;
    for (uint32_t high = labels->count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (labels->items[middle].key < key) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < labels->count && labels->items[low].key == key ? labels->items[low].value
                                                                : KARL_NO_ID;
}

// These build a set in `scratch`, in any order. Of two with one key the later counts, and the value
// KARL_NO_ID takes a label away. A lack of memory shows in the arena.
void karl_labels_add(karl_cluster *cluster, karl_arena *scratch, karl_label_set *labels,
                     karl_str key, karl_str value);
bool karl_labels_read(karl_call *call, karl_cluster *cluster, const karl_value *map,
                      karl_label_set *labels);
// Puts such a set in order, and in the cluster's store.
bool karl_labels_keep(karl_cluster *cluster, karl_arena *scratch, karl_label_set *labels);
// The id of the identity with such a set, which is left as it is.
bool karl_identity_keep(karl_cluster *cluster, karl_arena *scratch, karl_identity identity,
                        karl_id *id);
// Adds or replaces a namespace, with such a set and the label of its name.
bool karl_cluster_put_namespace(karl_cluster *cluster, karl_arena *scratch, karl_identity home);

bool karl_ids_have(const karl_ids *sorted, karl_id id);
// The symbols of the words, in order and each once, in the store.
bool karl_ids_of_words(karl_cluster *cluster, const karl_words *words, karl_ids *ids);

// Makes a matcher in the store. That of pods tells the cluster which keys matter.
bool karl_matcher_make(karl_cluster *cluster, const karl_selector *selector, karl_matcher *matcher);
bool karl_pod_matcher_make(karl_cluster *cluster, const karl_selector *selector,
                           karl_matcher *matcher);
// The reverse for a matcher of pods, in `arena`.
bool karl_matcher_to_selector(karl_arena *arena, const karl_cluster *cluster,
                              const karl_matcher *matcher, karl_selector *selector);

// `value` is KARL_NO_ID for a missing label.
bool karl_label_test_passes(const karl_cluster *cluster, const karl_label_test *test,
                            karl_id value);
bool karl_matcher_matches(const karl_cluster *cluster, const karl_matcher *matcher,
                          const karl_label_set *labels);

#endif
