#include "doc/draft.h"

#include "doc/tree.h"

#include <stdlib.h>

karl_draft *karl_draft_of(karl_arena *arena, const karl_value *value) {
    karl_draft *draft = KARL_NEW(arena, karl_draft, 1);
    if (draft) {
        *draft = (karl_draft){.old = value, .value = value ? *value : KARL_ABSENT};
    }
    return draft;
}

static karl_draft *add_part(karl_arena *arena, karl_draft *container, uint32_t position) {
    karl_draft *part = karl_draft_of(arena, NULL);
    if (!part || !KARL_APPEND(arena, &container->parts, part)) {
        return NULL;
    }
    part->position = position;
    part->serial = container->parts.count;
    return part;
}

static uint32_t old_part_count(const karl_draft *draft) {
    bool has_parts = draft->old && (draft->old->kind == KARL_LIST || draft->old->kind == KARL_MAP);
    return has_parts ? draft->old->count : 0;
}

static bool open_as(karl_arena *arena, karl_draft *draft, karl_kind kind) {
    if (!draft || arena->exhausted || draft->state == KARL_DRAFT_OPENED) {
        return draft && !arena->exhausted;
    }
    draft->state = KARL_DRAFT_OPENED;
    draft->value.kind = kind;
    enum { LIKELY_NEW_PARTS = 4 };
    uint32_t count = old_part_count(draft);
    karl_draft *parts = KARL_ZEROS(arena, karl_draft, count);
    karl_draft **listed = KARL_NEW(arena, karl_draft *, count + LIKELY_NEW_PARTS);
    if (!parts || !listed) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        karl_draft *part = listed[i] = &parts[i];
        if (kind == KARL_MAP) {
            part->old_key = &draft->old->members[i].key;
            part->key = *part->old_key;
        }
        part->old = kind == KARL_MAP ? &draft->old->members[i].value : &draft->old->items[i];
        part->value = *part->old;
        part->position = i;
    }
    draft->parts.items = listed;
    draft->parts.count = count;
    draft->parts.capacity = count + LIKELY_NEW_PARTS;
    return true;
}

typedef struct karl_draft_index {
    karl_intern keys;
    KARL_ARRAY(karl_draft *) parts; // by key
} field_index;

// Where the index holds the part with this key, which is NULL there until it is set.
static karl_draft **slot_for(karl_arena *arena, field_index *index, karl_str key) {
    karl_id id = karl_intern_add(arena, &index->keys, key);
    return id < index->parts.count || (id != KARL_NO_ID && KARL_APPEND(arena, &index->parts, NULL))
               ? &index->parts.items[id]
               : NULL;
}

static bool index_fields(karl_arena *arena, karl_draft *map) {
    map->index = KARL_ZEROS(arena, field_index, 1);
    if (!map->index) {
        return false;
    }
    for (uint32_t i = 0; i < map->parts.count; i++) {
        karl_draft *part = map->parts.items[i];
        karl_draft **slot = part->key.kind == KARL_STRING
                                ? slot_for(arena, map->index, karl_value_str(&part->key))
                                : NULL;
        if (slot) {
            *slot = part;
        }
    }
    return !arena->exhausted;
}

static karl_draft *add_field(karl_arena *arena, karl_draft *map, karl_str key) {
    karl_draft *part = add_part(arena, map, KARL_DRAFT_END);
    if (part) {
        part->key = karl_value_of_str(key);
    }
    return part;
}

karl_draft *karl_draft_field(karl_arena *arena, karl_draft *map, karl_str key) {
    enum { FEW_FIELDS = 24 }; // up to here, looking at each is quicker than an index
    if (!open_as(arena, map, KARL_MAP)) {
        return NULL;
    }
    if (map->parts.count <= FEW_FIELDS && !map->index) {
        // Backwards, as the last of two with one key counts.
        for (uint32_t i = map->parts.count; i-- > 0;) {
            if (karl_value_is_text(&map->parts.items[i]->key, key)) {
                return map->parts.items[i];
            }
        }
        return add_field(arena, map, key);
    }
    karl_draft **slot =
        map->index || index_fields(arena, map) ? slot_for(arena, map->index, key) : NULL;
    if (slot && !*slot) {
        *slot = add_field(arena, map, key);
    }
    return slot ? *slot : NULL;
}

karl_draft *karl_draft_item(karl_arena *arena, karl_draft *list, uint32_t index) {
    return open_as(arena, list, KARL_LIST) ? list->parts.items[index] : NULL;
}

karl_draft *karl_draft_at(karl_arena *arena, karl_draft *draft, const karl_path *base,
                          const karl_path *path) {
    if (path == base) {
        return draft;
    }
    karl_draft *parent = karl_draft_at(arena, draft, base, path->parent);
    return path->key.data ? karl_draft_field(arena, parent, path->key)
                          : karl_draft_item(arena, parent, path->index);
}

void karl_draft_set(karl_draft *draft, const karl_value *value) {
    if (draft && value) {
        draft->state = KARL_DRAFT_SET;
        draft->value = *value;
    }
}

void karl_draft_remove(karl_draft *draft) {
    if (draft) {
        draft->state = KARL_DRAFT_REMOVED;
    }
}

void karl_draft_insert(karl_arena *arena, karl_draft *list, uint32_t index,
                       const karl_value *value) {
    if (open_as(arena, list, KARL_LIST)) {
        karl_draft_set(add_part(arena, list, index), value);
    }
}

karl_draft *karl_draft_pruned(karl_draft *draft) {
    if (draft) {
        draft->is_pruned = true;
    }
    return draft;
}

static int compare_places(const void *first, const void *second) {
    const karl_draft *a = *(karl_draft *const *)first;
    const karl_draft *b = *(karl_draft *const *)second;
    if (a->position != b->position) {
        return a->position < b->position ? -1 : 1;
    }
    if (!a->old != !b->old) {
        return a->old ? 1 : -1;
    }
    return (a->serial > b->serial) - (a->serial < b->serial);
}

// Drops the new parts that nothing was set in, and says whether any part differs.
static bool settle_parts(karl_arena *arena, karl_draft *draft) {
    bool differs = false;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < draft->parts.count; i++) {
        karl_draft *part = draft->parts.items[i];
        bool is_settled = part->state != KARL_DRAFT_OPENED || karl_draft_settle(arena, part);
        if (is_settled && (part->old || part->state == KARL_DRAFT_SET)) {
            draft->parts.items[kept++] = part;
            differs = differs || part->state != KARL_DRAFT_KEPT;
        }
    }
    draft->parts.count = kept;
    return differs;
}

// Parts are out of order only after an insertion before an old item.
static void sort_parts(karl_draft *draft) {
    karl_draft **parts = draft->parts.items;
    for (uint32_t i = 1; draft->value.kind == KARL_LIST && i < draft->parts.count; i++) {
        if (compare_places(&parts[i - 1], &parts[i]) > 0) {
            qsort(parts, draft->parts.count, sizeof(karl_draft *), compare_places);
            return;
        }
    }
}

static bool gather_value(karl_arena *arena, karl_draft *draft) {
    bool is_map = draft->value.kind == KARL_MAP;
    karl_value *next = KARL_NEW(arena, karl_value, (size_t)draft->parts.count * (is_map ? 2 : 1));
    draft->value.items = next;
    draft->value.count = 0;
    for (uint32_t i = 0; next && i < draft->parts.count; i++) {
        const karl_draft *part = draft->parts.items[i];
        if (part->state != KARL_DRAFT_REMOVED) {
            if (is_map) {
                *next++ = part->key;
            }
            *next++ = part->value;
            draft->value.count++;
        }
    }
    return next != NULL;
}

bool karl_draft_settle(karl_arena *arena, karl_draft *draft) {
    if (draft->state != KARL_DRAFT_OPENED) {
        return !arena->exhausted;
    }
    if (!settle_parts(arena, draft)) {
        draft->state = KARL_DRAFT_KEPT;
        draft->value = draft->old ? *draft->old : KARL_ABSENT;
        return !arena->exhausted;
    }
    sort_parts(draft);
    if (!gather_value(arena, draft)) {
        return false;
    }
    if (draft->value.count == 0 && draft->is_pruned) {
        draft->state = KARL_DRAFT_REMOVED;
    } else if (draft->value.count == 0 || old_part_count(draft) == 0) {
        draft->state = KARL_DRAFT_SET;
    }
    return !arena->exhausted;
}
