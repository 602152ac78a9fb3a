// Memory that is handed out in pieces and freed at once.
#ifndef KARL_BASE_ARENA_H
#define KARL_BASE_ARENA_H

#include "base/compiler.h"
#include "base/str.h"

// Whether each piece gets a heap block to itself, so that a sanitizer sees its edges.
#if defined(__SANITIZE_ADDRESS__) && !defined(KARL_ARENA_SEPARATE_PIECES)
#define KARL_ARENA_SEPARATE_PIECES true
#elif !defined(KARL_ARENA_SEPARATE_PIECES)
#define KARL_ARENA_SEPARATE_PIECES false
#endif

typedef struct karl_block karl_block;

typedef struct karl_arena {
    char *next; // free space, always a multiple of 8 bytes from `end`
    char *end;
    size_t heap_bytes;
    karl_block *own_blocks;
    karl_block **blocks; // where the list of heap blocks is kept; NULL until there is one
    // A host that may jump over karl_arena_free() sets this, to keep the list where its garbage
    // collector will find it. Called before the first heap block; NULL means out of memory.
    karl_block **(*find_block_list)(struct karl_arena *arena);
    bool exhausted; // an allocation has failed
} karl_arena;

// Starts with the caller's `space`, which is 8-byte aligned and may be NULL.
static inline void karl_arena_init(karl_arena *arena, void *space, size_t size) {
    char *start = space;
    *arena = (karl_arena){.next = start, .end = start};
    if (start && !KARL_ARENA_SEPARATE_PIECES) {
        arena->end += size;
    }
}

void karl_blocks_free(karl_block **blocks);

static inline void karl_arena_free(karl_arena *arena) {
    if (arena->blocks) {
        karl_blocks_free(arena->blocks);
    }
}

static inline size_t karl_arena_round(size_t size) {
    return (size + 7) & ~(size_t)7;
}

KARL_NOINLINE void *karl_arena_alloc_block(karl_arena *arena, size_t size);

// Uninitialised, 8-byte aligned memory, or NULL.
static KARL_INLINE void *karl_arena_alloc(karl_arena *arena, size_t size) {
    if (size >= (size_t)(arena->end - arena->next)) {
        return karl_arena_alloc_block(arena, size);
    }
    void *piece = arena->next;
    arena->next += karl_arena_round(size);
    return piece;
}

#define KARL_NEW(arena, type, count) ((type *)karl_arena_alloc(arena, sizeof(type) * (count)))

static inline void *karl_arena_zeros(karl_arena *arena, size_t size) {
    void *piece = karl_arena_alloc(arena, size);
    return piece ? memset(piece, 0, size) : NULL;
}

#define KARL_ZEROS(arena, type, count) ((type *)karl_arena_zeros(arena, sizeof(type) * (count)))

// Zeros that own something outside the arena: `finish` runs just before they are freed.
void *karl_arena_alloc_owner(karl_arena *arena, size_t size, void (*finish)(void *piece));
// An arena that is freed with its parent, and can grow while the parent is rewound. Or NULL.
karl_arena *karl_arena_child(karl_arena *parent);

// Like realloc. The newest piece, and one that has a heap block to itself, need no copy.
KARL_NOINLINE void *karl_arena_grow(karl_arena *arena, void *piece, size_t size, size_t new_size);
// A point to return to, which frees all that was allocated since. Nothing older may grow meanwhile.
typedef struct {
    char *next, *end;
    size_t heap_bytes;
    const karl_block *newest;
} karl_arena_mark;

karl_arena_mark karl_arena_mark_here(const karl_arena *arena);
void karl_arena_rewind(karl_arena *arena, karl_arena_mark mark);

// The copy's data is NULL when memory ran out.
karl_str karl_arena_copy(karl_arena *arena, karl_str str);

#endif
