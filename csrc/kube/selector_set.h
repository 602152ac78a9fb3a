// A selector as the set of pods, nodes or namespaces that it can match. Keys vary independently, so
// such a set is a product of one range a key, and emptiness and disjointness are exact.
#ifndef KARL_KUBE_SELECTOR_SET_H
#define KARL_KUBE_SELECTOR_SET_H

#include "lang/selector.h"

// What one key may be.
typedef struct {
    karl_str key;
    KARL_ARRAY(karl_str) values; // sorted and distinct
    bool is_listed;              // `values` are all that it may be; else they are what it may not
    bool may_be_absent;
    bool is_number; // from `least` to `most`; never with `is_listed`
    long long least, most;
} karl_range;

// All zeros is the set of everything.
typedef struct {
    KARL_ARRAY(karl_range) ranges; // in order of key
    bool is_empty;
    karl_str clash; // if empty: a key that can have no value; without one, the selector is `none`
    size_t size;    // keys and values, as a measure of work
} karl_selector_set;

// The key of an unresolved `self`, which no label can have.
#define KARL_SELF_KEY KARL_STR("(self)")

// A lack of memory shows in the arena.
karl_selector_set karl_set_of(karl_arena *arena, const karl_selector *selector);

// NULL when the set does not test the key.
const karl_range *karl_set_range(const karl_selector_set *set, karl_str key);
bool karl_range_admits(const karl_range *range, karl_str value);
// Whether there is just one value, which the key must have.
static inline bool karl_range_is_single(const karl_range *range) {
    return range && range->is_listed && range->values.count == 1 && !range->may_be_absent;
}

// The range of either set that keeps two sets apart, or NULL if they meet. Neither may be empty.
const karl_range *karl_sets_clash(const karl_selector_set *a, const karl_selector_set *b);
// Whether `wide` holds all of `narrow`. It can miss that "n > 3, n < 5" leaves few spellings of 4.
bool karl_set_implies(const karl_selector_set *narrow, const karl_selector_set *wide);
// Whether both test the same keys, and agree on all but `key`.
bool karl_sets_differ_only_in(const karl_selector_set *a, const karl_selector_set *b, karl_str key);

// Takes the cost of a step over `size` keys and values off `*effort`. False once that is spent.
static inline bool karl_effort_spend(size_t *effort, size_t size) {
    *effort -= size < *effort ? size + 1 : *effort;
    return *effort > 0;
}

// Adds bytes that are the same for equal sets, and for no others.
void karl_set_add_identity(karl_buffer *out, const karl_selector_set *set);

#endif
