// Memory that is handed out in pieces and freed at once.
#ifndef KARL_BASE_ARENA_H
#define KARL_BASE_ARENA_H

#include "base/arena_guard.h"
#include "base/compiler.h"
#include "base/str.h"

typedef struct karl_block karl_block;

typedef struct karl_arena {
    char *next; // free space, always a multiple of 8 bytes from `end`
    char *end;
    size_t heap_bytes; // in all its blocks
    karl_block *own_blocks;
    karl_block **blocks; // where the list of heap blocks is kept; NULL until there is one
    // A host that may jump over karl_arena_free() sets this, to keep the list where its garbage
    // collector will find it. Called before the first heap block; NULL means out of memory.
    karl_block **(*find_block_list)(struct karl_arena *arena);
    struct karl_arena *served; // one whose work is spoilt too if this one runs out; or NULL
    bool exhausted;            // an allocation has failed
#ifdef KARL_GUARDED
    karl_str lent; // the caller's space, which it must get back unguarded
#endif
} karl_arena;

// Starts with the caller's `space`, which is 8-byte aligned and may be NULL.
static inline void karl_arena_init(karl_arena *arena, void *space, size_t size) {
    char *start = space;
    *arena = (karl_arena){.next = start, .end = start};
    if (start) {
        arena->end += size;
#ifdef KARL_GUARDED
        arena->lent = (karl_str){start, size};
#endif
        karl_guard_forbid(start, size);
    }
}

// Marks the arena as out of memory, and gives NULL. No later allocation succeeds, so code that
// checks only at its end never works on half its data.
static inline void *karl_arena_exhaust(karl_arena *arena) {
    for (; arena; arena = arena->served) {
        arena->exhausted = true;
        arena->end = arena->next;
    }
    return NULL;
}

void karl_blocks_free(karl_block **blocks);

static inline void karl_arena_free(karl_arena *arena) {
    if (arena->blocks) {
        karl_blocks_free(arena->blocks);
    }
    karl_guard_allow(arena->lent.data, arena->lent.size);
}

// What a piece takes of a block that it shares.
static inline size_t karl_arena_footprint(size_t size) {
    return ((size + 7) & ~(size_t)7) + KARL_RED_ZONE;
}

static inline bool karl_arena_fits(size_t size, const char *start, const char *end) {
    size_t room = (size_t)(end - start);
    return size < room && size + KARL_RED_ZONE < room;
}

KARL_NOINLINE void *karl_arena_alloc_block(karl_arena *arena, size_t size);

// Uninitialised, 8-byte aligned memory, or NULL.
static KARL_INLINE void *karl_arena_alloc(karl_arena *arena, size_t size) {
    if (karl_guard_refuses()) {
        return karl_arena_exhaust(arena);
    }
    if (!karl_arena_fits(size, arena->next, arena->end)) {
        return karl_arena_alloc_block(arena, size);
    }
    void *piece = arena->next;
    arena->next += karl_arena_footprint(size);
    karl_guard_allow(piece, size);
    return piece;
}

#define KARL_NEW(arena, type, count) ((type *)karl_arena_alloc(arena, sizeof(type) * (count)))

static inline void *karl_arena_zeros(karl_arena *arena, size_t size) {
    void *piece = karl_arena_alloc(arena, size);
    return piece ? memset(piece, 0, size) : NULL;
}

#define KARL_ZEROS(arena, type, count) ((type *)karl_arena_zeros(arena, sizeof(type) * (count)))

// Adds room for so many bytes. An arena that is often rewound to a later mark then needs no more.
void karl_arena_reserve(karl_arena *arena, size_t size);

// Zeros that own something outside the arena: `finish` runs just before they are freed.
void *karl_arena_alloc_owner(karl_arena *arena, size_t size, void (*finish)(void *piece));
// An arena that serves its parent and is freed with it, and can grow while the parent is rewound.
// Or NULL.
karl_arena *karl_arena_child(karl_arena *parent);
// Several of those in one heap block, each with `space` bytes to start with.
karl_arena *karl_arena_children(karl_arena *parent, size_t count, size_t space);

// Like realloc. The newest piece, and one that has a heap block to itself, need no copy.
KARL_NOINLINE void *karl_arena_grow(karl_arena *arena, void *piece, size_t size, size_t new_size);
// A point to return to, which frees all that was allocated since. Nothing older may grow meanwhile.
typedef struct {
    char *next, *end;
    size_t heap_bytes;
    const karl_block *newest;
} karl_arena_mark;

static inline karl_arena_mark karl_arena_mark_here(const karl_arena *arena) {
    return (karl_arena_mark){arena->next, arena->end, arena->heap_bytes,
                             arena->blocks ? *arena->blocks : NULL};
}

void karl_arena_rewind(karl_arena *arena, karl_arena_mark mark);

// The copy's data is NULL when memory ran out.
karl_str karl_arena_copy(karl_arena *arena, karl_str str);

#endif
