// A typed array that grows in an arena. All zeros is an empty one. Growing may move the items, so
// a copy of an array is good only until the original, or another copy, grows.
#ifndef KARL_BASE_ARRAY_H
#define KARL_BASE_ARRAY_H

#include "base/arena.h"

#include <stdint.h>

#define KARL_ARRAY(type)   \
    struct {               \
        type *items;       \
        uint32_t count;    \
        uint32_t capacity; \
    }

// Returns the items with room for more, or as they were when memory ran out.
static KARL_INLINE void *karl_array_grow(karl_arena *arena, void *items, uint32_t *capacity,
                                         size_t item_size) {
    uint32_t wanted = *capacity == 0 ? 2 : *capacity * 2;
    void *grown = *capacity == 0
                      ? karl_arena_alloc(arena, wanted * item_size)
                      : karl_arena_grow(arena, items, *capacity * item_size, wanted * item_size);
    if (!grown) {
        return items;
    }
    *capacity = wanted;
    return grown;
}

// NOLINTBEGIN(bugprone-sizeof-expression): the items may well be pointers
#define KARL_HAS_ROOM(arena, array)                                                           \
    ((array)->count < (array)->capacity ||                                                    \
     ((array)->items =                                                                        \
          karl_array_grow(arena, (array)->items, &(array)->capacity, sizeof *(array)->items), \
      (array)->count < (array)->capacity))
// NOLINTEND(bugprone-sizeof-expression)

// A pointer to a new, uninitialised last item, or NULL when memory ran out.
#define KARL_PUSH(arena, array) \
    (KARL_HAS_ROOM(arena, array) ? &(array)->items[(array)->count++] : NULL)

// Adds `item` at the end. False when memory ran out.
#define KARL_APPEND(arena, array, item) \
    (KARL_HAS_ROOM(arena, array) && ((array)->items[(array)->count++] = (item), true))

// NULL when memory ran out.
static inline void *karl_array_copy(karl_arena *arena, const void *items, size_t size) {
    void *copy = karl_arena_alloc(arena, size);
    return copy && size > 0 ? memcpy(copy, items, size) : copy;
}

// Gives a copy of an array items of its own. When memory runs out it is left empty.
#define KARL_DETACH(arena, array)                                                         \
    ((array)->items =                                                                     \
         karl_array_copy(arena, (array)->items, (array)->count * sizeof *(array)->items), \
     (array)->capacity = (array)->count = (array)->items ? (array)->count : 0)

// Loops `item`, a pointer to `type`, over the array.
// NOLINTBEGIN(bugprone-macro-parentheses): a declaration takes none
#define KARL_EACH(type, item, array)                                                   \
    for (type *item = (array).items, *item##_end = item ? item + (array).count : item; \
         item != item##_end; item++)
// NOLINTEND(bugprone-macro-parentheses)

#endif
