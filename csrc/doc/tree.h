// Builds values. The parts of a list or map wait on a stack, and move to one block when it closes.
#ifndef KARL_DOC_TREE_H
#define KARL_DOC_TREE_H

#include "base/limits.h"
#include "doc/sink.h"

typedef KARL_ARRAY(karl_value) karl_values;

// Makes `container`, whose kind is set, hold the values from `first` on, and takes them off the
// stack. For a map they are keys and values in turn.
static inline bool karl_tree_close(karl_arena *arena, karl_values *stack, uint32_t first,
                                   karl_value *container) {
    uint32_t count = stack->count - first;
    karl_value *parts = KARL_NEW(arena, karl_value, count);
    if (parts && count > 0) {
        memcpy(parts, stack->items + first, count * sizeof *parts);
    }
    stack->count = first;
    container->items = parts;
    container->count = container->kind == KARL_MAP ? count / 2 : count;
    return parts != NULL;
}

// A sink that builds a value, which borrows the strings that it is given.
typedef struct {
    karl_sink sink;
    karl_arena *arena;
    karl_values stack;
    size_t depth;
    uint32_t opened_at[KARL_MAX_DEPTH]; // where on the stack each open container stands
} karl_tree_sink;

void karl_tree_sink_init(karl_tree_sink *tree, karl_arena *arena);
// What was written. NULL when memory ran out.
const karl_value *karl_tree_sink_root(const karl_tree_sink *tree);

#endif
