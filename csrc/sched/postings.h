// A list of entries for each id. The indexes are made of these. A copy of the lists shares their
// entries, which must not change from then on.
#ifndef KARL_SCHED_POSTINGS_H
#define KARL_SCHED_POSTINGS_H

#include "base/paged.h"

// What `key`, `item` and `part` mean is up to each index.
typedef struct karl_posting {
    karl_id key, item, part;
    uint32_t count; // of the entries from this one on
    const struct karl_posting *next;
} karl_posting;

typedef struct {
    karl_paged firsts;
} karl_postings;

// The newest entry of an id, or NULL.
static inline const karl_posting *karl_first_posting(const karl_postings *postings, karl_id id) {
    return id < postings->firsts.count ? *(const karl_posting *const *)karl_paged_at(
                                             &postings->firsts, id, sizeof(karl_posting *))
                                       : NULL;
}

static inline uint32_t karl_count_postings(const karl_postings *postings, karl_id id) {
    const karl_posting *first = karl_first_posting(postings, id);
    return first ? first->count : 0;
}

// Loops `entry` over the list of `id`, newest first.
// NOLINTBEGIN(bugprone-macro-parentheses): a declaration takes none
#define KARL_EACH_POSTING(entry, postings, id) \
    for (const karl_posting *entry = karl_first_posting(postings, id); entry; entry = entry->next)
// NOLINTEND(bugprone-macro-parentheses)

// Gives the new entry. A lack of memory shows in the pager's arena, and gives NULL.
static inline karl_posting *karl_post(karl_pager *pager, karl_postings *postings, karl_id id,
                                      karl_posting entry) {
    const karl_posting **first =
        id == KARL_NO_ID ? NULL : karl_paged_edit(pager, &postings->firsts, id, sizeof(void *));
    karl_posting *added = KARL_NEW(pager->arena, karl_posting, 1);
    if (!first || !added) {
        return NULL;
    }
    *added =
        (karl_posting){entry.key, entry.item, entry.part, *first ? (*first)->count + 1 : 1, *first};
    *first = added;
    return added;
}

#endif
