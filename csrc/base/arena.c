#include "base/arena.h"

#include <stdint.h>
#include <stdlib.h>

struct karl_block {
    karl_block *older;
    void (*finish)(void *piece);
    _Alignas(8) char space[];
};

// No shared block begins with a piece of LARGE_PIECE bytes or more, so a block that does begin with
// one can be reallocated.
enum { LARGE_PIECE = 16 << 10, SMALLEST_BLOCK = 4 << 10, LARGEST_SHARED_BLOCK = 1 << 20 };

static void free_newest(karl_block **blocks) {
    karl_block *block = *blocks;
    *blocks = block->older;
    if (block->finish) {
        block->finish(block->space);
    }
    free(block);
}

void karl_blocks_free(karl_block **blocks) {
    while (*blocks) {
        free_newest(blocks);
    }
}

#ifdef KARL_GUARDED
__attribute__((weak)) bool karl_guard_refuses_piece(void) {
    return false;
}
#endif

static char *add_block(karl_arena *arena, size_t size) {
    if (arena->exhausted) {
        return karl_arena_exhaust(arena);
    }
    if (!arena->blocks) {
        arena->blocks = arena->find_block_list ? arena->find_block_list(arena) : &arena->own_blocks;
    }
    karl_block *block = arena->blocks && size < SIZE_MAX / 2 ? malloc(sizeof *block + size) : NULL;
    if (!block) {
        return karl_arena_exhaust(arena);
    }
    block->older = *arena->blocks;
    block->finish = NULL;
    *arena->blocks = block;
    arena->heap_bytes += size;
    return block->space;
}

// Gives its first piece.
static char *add_shared_block(karl_arena *arena, size_t piece_size, size_t spare) {
    // Even an empty piece takes room, or a large one could come to begin the block.
    size_t taken = karl_arena_footprint(piece_size > 0 ? piece_size : 1);
    size_t size = taken + karl_arena_footprint(spare);
    char *space = add_block(arena, size);
    if (space) {
        arena->next = space + taken;
        arena->end = space + size;
        karl_guard_forbid(space + piece_size, size - piece_size);
    }
    return space;
}

// A question has several arenas. If they grew faster, freeing them would give memory back to the
// system, which the next question must fault in again.
void *karl_arena_alloc_block(karl_arena *arena, size_t size) {
    size_t spare = arena->heap_bytes / 2 + SMALLEST_BLOCK;
    return size >= LARGE_PIECE
               ? add_block(arena, size)
               : add_shared_block(arena, size,
                                  spare < LARGEST_SHARED_BLOCK ? spare : LARGEST_SHARED_BLOCK);
}

void karl_arena_reserve(karl_arena *arena, size_t size) {
    add_shared_block(arena, 0, size);
}

void *karl_arena_alloc_owner(karl_arena *arena, size_t size, void (*finish)(void *piece)) {
    char *piece = karl_guard_refuses() ? karl_arena_exhaust(arena) : add_block(arena, size);
    if (piece) {
        memset(piece, 0, size);
        (*arena->blocks)->finish = finish;
    }
    return piece;
}

static void free_child(void *child) {
    karl_arena_free(child);
}

karl_arena *karl_arena_child(karl_arena *parent) {
    karl_arena *child = karl_arena_alloc_owner(parent, sizeof *parent, free_child);
    if (child) {
        child->served = parent;
    }
    return child;
}

typedef struct {
    size_t count;
    karl_arena arenas[];
} children;

static void free_children(void *piece) {
    children *all = piece;
    for (size_t i = 0; i < all->count; i++) {
        karl_arena_free(&all->arenas[i]);
    }
}

karl_arena *karl_arena_children(karl_arena *parent, size_t count, size_t space) {
    size_t size = sizeof(children) + count * sizeof(karl_arena);
    space = karl_arena_footprint(space);
    char *block =
        karl_guard_refuses() ? karl_arena_exhaust(parent) : add_block(parent, size + count * space);
    if (!block) {
        return NULL;
    }
    children *all = (children *)(void *)block;
    (*parent->blocks)->finish = free_children;
    all->count = count;
    for (size_t i = 0; i < count; i++) {
        karl_arena_init(&all->arenas[i], block + size + i * space, space);
        all->arenas[i].served = parent;
    }
    return all->arenas;
}

// Where the list of blocks links to the one that begins with `piece`, if it is a recent one.
static karl_block **find_link(const karl_arena *arena, const void *piece) {
    enum { RECENT_BLOCKS = 256 };
    karl_block **link = arena->blocks;
    for (int i = 0; link && *link && i < RECENT_BLOCKS; i++, link = &(*link)->older) {
        if ((*link)->space == piece) {
            return link;
        }
    }
    return NULL;
}

void *karl_arena_grow(karl_arena *arena, void *piece, size_t size, size_t new_size) {
    if (karl_guard_refuses()) {
        return karl_arena_exhaust(arena);
    }
    char *start = piece;
    bool is_newest =
        start && (uintptr_t)start + karl_arena_footprint(size) == (uintptr_t)arena->next;
    if (is_newest && new_size < LARGE_PIECE && karl_arena_fits(new_size, start, arena->end)) {
        arena->next = start + karl_arena_footprint(new_size);
        karl_guard_allow(start, new_size);
        return piece;
    }
    karl_block **link = size >= LARGE_PIECE && !arena->exhausted ? find_link(arena, piece) : NULL;
    if (link) {
        karl_block *block =
            new_size < SIZE_MAX / 2 ? realloc(*link, sizeof *block + new_size) : NULL;
        if (!block) {
            return karl_arena_exhaust(arena);
        }
        *link = block;
        arena->heap_bytes += new_size - size;
        return block->space;
    }
    void *moved = karl_arena_alloc(arena, new_size);
    if (moved && piece) {
        memcpy(moved, piece, size);
        karl_guard_forbid(piece, size); // as it would be gone, had it been large
    }
    return moved;
}

karl_str karl_arena_copy(karl_arena *arena, karl_str str) {
    char *copy = karl_arena_alloc(arena, str.size);
    if (copy && str.size > 0) {
        memcpy(copy, str.data, str.size);
    }
    return (karl_str){copy, copy ? str.size : 0};
}

void karl_arena_rewind(karl_arena *arena, karl_arena_mark mark) {
    while (arena->blocks && *arena->blocks != mark.newest) {
        free_newest(arena->blocks);
    }
    karl_guard_forbid(mark.next, (arena->end == mark.end ? arena->next : mark.end) - mark.next);
    arena->next = mark.next;
    arena->end = arena->exhausted ? mark.next : mark.end;
    arena->heap_bytes = mark.heap_bytes;
}
