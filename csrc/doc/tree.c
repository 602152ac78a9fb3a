#include "doc/tree.h"

static karl_tree_sink *add(karl_sink *sink, karl_name key, karl_value value) {
    karl_tree_sink *tree = (karl_tree_sink *)sink;
    if (key == KARL_NO_NAME ||
        KARL_APPEND(tree->arena, &tree->stack, karl_value_of_str(KARL_NAME_TEXTS[key]))) {
        (void)KARL_APPEND(tree->arena, &tree->stack, value);
    }
    return tree;
}

static void open_container(karl_sink *sink, karl_name key, karl_kind kind) {
    karl_tree_sink *tree = add(sink, key, (karl_value){.kind = kind});
    tree->opened_at[tree->depth++] = tree->stack.count - 1;
}

static void on_open_map(karl_sink *sink, karl_name key, size_t size_hint) {
    (void)size_hint;
    open_container(sink, key, KARL_MAP);
}

static void on_open_list(karl_sink *sink, karl_name key, size_t exact_size) {
    (void)exact_size;
    open_container(sink, key, KARL_LIST);
}

static void on_close(karl_sink *sink) {
    karl_tree_sink *tree = (karl_tree_sink *)sink;
    uint32_t at = tree->opened_at[--tree->depth];
    if (!tree->arena->exhausted) {
        karl_tree_close(tree->arena, &tree->stack, at + 1, &tree->stack.items[at]);
    }
}

static void on_string(karl_sink *sink, karl_name key, karl_str value) {
    add(sink, key, karl_value_of_str(value));
}

static void on_key(karl_sink *sink, karl_str key) {
    on_string(sink, KARL_NO_NAME, key);
}

static void on_name(karl_sink *sink, karl_name key, karl_name value) {
    on_string(sink, key, KARL_NAME_TEXTS[value]);
}

static void on_integer(karl_sink *sink, karl_name key, long long value) {
    add(sink, key, (karl_value){KARL_INTEGER, .integer = value});
}

static void on_scalar(karl_sink *sink, karl_name key, const karl_value *value) {
    add(sink, key, *value);
}

void karl_tree_sink_init(karl_tree_sink *tree, karl_arena *arena) {
    static const karl_sink_methods METHODS = {
        .open_map = on_open_map,
        .open_list = on_open_list,
        .close = on_close,
        .key = on_key,
        .name = on_name,
        .string = on_string,
        .bytes = on_string,
        .integer = on_integer,
        .scalar = on_scalar,
    };
    tree->sink.methods = &METHODS;
    tree->arena = arena;
    tree->stack = (karl_values){0};
    tree->depth = 0;
}

const karl_value *karl_tree_sink_root(const karl_tree_sink *tree) {
    return tree->arena->exhausted ? NULL : tree->stack.items;
}
