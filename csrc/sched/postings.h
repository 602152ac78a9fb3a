// A list of entries for each id, all in one array. The indexes are made of these.
#ifndef KARL_SCHED_POSTINGS_H
#define KARL_SCHED_POSTINGS_H

#include "base/intern.h"

// What `key`, `item` and `part` mean is up to each index.
typedef struct {
    karl_id key, item, part;
    karl_id next; // an entry, or KARL_NO_ID
} karl_posting;

typedef struct {
    karl_id first;
    uint32_t count;
} karl_posting_list;

typedef struct {
    KARL_ARRAY(karl_posting_list) lists;
    KARL_ARRAY(karl_posting) entries;
} karl_postings;

static inline karl_posting_list karl_postings_of(const karl_postings *postings, karl_id id) {
    return id < postings->lists.count ? postings->lists.items[id]
                                      : (karl_posting_list){KARL_NO_ID, 0};
}

static inline const karl_posting *karl_posting_at(const karl_postings *postings, karl_id entry) {
    return entry == KARL_NO_ID ? NULL : &postings->entries.items[entry];
}

// Loops `entry` over the list of `id`, newest first.
// NOLINTBEGIN(bugprone-macro-parentheses): a declaration takes none
#define KARL_EACH_POSTING(entry, postings, id)                                \
    for (const karl_posting *entry =                                          \
             karl_posting_at(postings, karl_postings_of(postings, id).first); \
         entry; entry = karl_posting_at(postings, entry->next))
// NOLINTEND(bugprone-macro-parentheses)

// A lack of memory shows in the arena.
static inline void karl_post(karl_arena *arena, karl_postings *postings, karl_id id,
                             karl_posting entry) {
    while (postings->lists.count <= id) {
        if (!KARL_APPEND(arena, &postings->lists, ((karl_posting_list){KARL_NO_ID, 0}))) {
            return;
        }
    }
    karl_posting_list *list = &postings->lists.items[id];
    entry.next = list->first;
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): an array with capacity has items
    if (KARL_APPEND(arena, &postings->entries, entry)) {
        *list = (karl_posting_list){postings->entries.count - 1, list->count + 1};
    }
}

#endif
