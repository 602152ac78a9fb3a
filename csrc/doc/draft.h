// Changes to a read-only value. An edit is worked out once, as a draft, and then becomes a new
// value, a patch, or splices of the text.
//
// A function gives NULL when memory runs out, and each accepts NULL, so calls can be chained.
#ifndef KARL_DOC_DRAFT_H
#define KARL_DOC_DRAFT_H

#include "base/intern.h"
#include "doc/path.h"

typedef enum {
    KARL_DRAFT_KEPT,   // unchanged
    KARL_DRAFT_OPENED, // a list or map whose changes are in its `parts`
    KARL_DRAFT_SET,    // replaced as a whole
    KARL_DRAFT_REMOVED,
} karl_draft_state;

typedef struct karl_draft {
    karl_draft_state state;
    const karl_value *old;     // NULL for a new part
    const karl_value *old_key; // in a map
    karl_value key;
    karl_value value; // the old one until it is set, or the draft is settled
    KARL_ARRAY(struct karl_draft *) parts;
    struct karl_draft_index *index; // of a map's parts, by key
    uint32_t position;              // the index of the old item that it is, or stands before
    uint32_t serial;                // orders the items that are inserted at one position
    bool is_pruned;                 // it is removed if the changes leave it empty
} karl_draft;

#define KARL_DRAFT_END UINT32_MAX

karl_draft *karl_draft_of(karl_arena *arena, const karl_value *value);
// The field of a map. Neither need exist: they come to be if something is set in them. The caller
// must know that the old value is no list.
karl_draft *karl_draft_field(karl_arena *arena, karl_draft *map, karl_str key);
// An item by its index in the old list.
karl_draft *karl_draft_item(karl_arena *arena, karl_draft *list, uint32_t index);
// Takes the steps from `base`, which `draft` is of, to `path`.
karl_draft *karl_draft_at(karl_arena *arena, karl_draft *draft, const karl_path *base,
                          const karl_path *path);

void karl_draft_set(karl_draft *draft, const karl_value *value);
void karl_draft_remove(karl_draft *draft);
// Inserts before the old item at `index`, and after what was inserted there earlier.
void karl_draft_insert(karl_arena *arena, karl_draft *list, uint32_t index,
                       const karl_value *value);
// Has a container removed if the changes leave it empty.
karl_draft *karl_draft_pruned(karl_draft *draft);

// Ends the changes. After this every `value` is the new one, and `parts` are in their new order,
// with the removed ones among them. What is OPENED had parts before, has some still, and differs.
bool karl_draft_settle(karl_arena *arena, karl_draft *draft);

#endif
