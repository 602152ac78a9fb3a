// Numbers distinct strings from 0, in order of first sight. All zeros is an empty table.
// The table borrows the strings.
#ifndef KARL_BASE_INTERN_H
#define KARL_BASE_INTERN_H

#include "base/array.h"

typedef uint32_t karl_id;
#define KARL_NO_ID UINT32_MAX

// For qsort() and bsearch().
int karl_compare_ids(const void *first, const void *second);
// Sorts them and drops repeats. Returns how many are left.
uint32_t karl_ids_sort_distinct(karl_id *ids, uint32_t count);

typedef struct {
    KARL_ARRAY(karl_str) strings; // by id
    struct karl_intern_slot *slots;
    uint32_t slot_count;
    uint64_t seed;
} karl_intern;

// The string's id, which is new if it equals the former `strings.count`. KARL_NO_ID when memory ran
// out.
karl_id karl_intern_add(karl_arena *arena, karl_intern *table, karl_str str);
// The same, but a new string is copied to `keeper`, so the caller's need not last.
karl_id karl_intern_keep(karl_arena *arena, karl_intern *table, karl_arena *keeper, karl_str str);
// KARL_NO_ID when the string was never added.
karl_id karl_intern_find(const karl_intern *table, karl_str str);

#endif
