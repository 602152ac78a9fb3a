#include "base/intern.h"

#include "base/hash.h"

#include <stdlib.h>

typedef struct karl_intern_slot {
    uint32_t hash;
    karl_id id; // KARL_NO_ID in a free slot
} slot;

// The slot that holds `str`, or the free one where it belongs.
static slot *slot_for(const karl_intern *table, karl_str str, uint32_t hash) {
    for (uint32_t at = hash;; at++) {
        slot *found = &table->slots[at & (table->slot_count - 1)];
        if (found->id == KARL_NO_ID ||
            (found->hash == hash && karl_str_equal(table->strings.items[found->id], str))) {
            return found;
        }
    }
}

static bool grow(karl_arena *arena, karl_intern *table) {
    const slot *old_slots = table->slots;
    uint32_t old_count = table->slot_count;
    uint32_t count = old_count == 0 ? 16 : old_count * 2;
    slot *slots = KARL_NEW(arena, slot, count);
    if (!slots) {
        return false;
    }
    memset(slots, 0xFF, count * sizeof *slots);
    if (old_count == 0) {
        table->seed = karl_hash_seed(slots);
    }
    table->slots = slots;
    table->slot_count = count;
    for (uint32_t i = 0; i < old_count; i++) {
        slot old = old_slots[i];
        if (old.id != KARL_NO_ID) {
            *slot_for(table, table->strings.items[old.id], old.hash) = old;
        }
    }
    return true;
}

karl_id karl_intern_add(karl_arena *arena, karl_intern *table, karl_str str) {
    if (table->strings.count >= table->slot_count / 2 && !grow(arena, table)) {
        return KARL_NO_ID;
    }
    uint32_t hash = karl_hash(table->seed, str);
    slot *found = slot_for(table, str, hash);
    if (found->id == KARL_NO_ID && KARL_APPEND(arena, &table->strings, str)) {
        *found = (slot){hash, table->strings.count - 1};
    }
    return found->id;
}

karl_id karl_intern_keep(karl_arena *arena, karl_intern *table, karl_arena *keeper, karl_str str) {
    uint32_t known = table->strings.count;
    karl_id id = karl_intern_add(arena, table, str);
    if (id != known) {
        return id;
    }
    table->strings.items[id] = karl_arena_copy(keeper, str);
    return table->strings.items[id].data ? id : KARL_NO_ID;
}

karl_id karl_intern_find(const karl_intern *table, karl_str str) {
    return table->slot_count == 0 ? KARL_NO_ID
                                  : slot_for(table, str, karl_hash(table->seed, str))->id;
}

int karl_compare_ids(const void *first, const void *second) {
    karl_id a = *(const karl_id *)first;
    karl_id b = *(const karl_id *)second;
    return (a > b) - (a < b);
}

uint32_t karl_ids_sort_distinct(karl_id *ids, uint32_t count) {
    uint32_t in_order = 1; // they often are, as ids are given in order of first sight
    while (in_order < count && ids[in_order - 1] < ids[in_order]) {
        in_order++;
    }
    if (in_order >= count) {
        return count;
    }
    qsort(ids, count, sizeof *ids, karl_compare_ids);
    uint32_t kept = 1;
    for (uint32_t i = 1; i < count; i++) {
        if (ids[i] != ids[kept - 1]) {
            ids[kept++] = ids[i];
        }
    }
    return kept;
}
