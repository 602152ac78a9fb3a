#include "load/snapshot.h"

#include "doc/json_reader.h"
#include "doc/json_sink.h"
#include "load/fingerprint.h"

// The paths of a kind, as a tree.
typedef struct karl_kept_field {
    karl_str key;
    bool keeps_all;     // or else only its children
    karl_str only_type; // if it is kept only beside this `type`
    struct karl_kept_field *first_child, *next_sibling;
} field;

static field *find_child(const field *parent, karl_str key) {
    field *child = parent->first_child;
    while (child && !karl_str_equal(child->key, key)) {
        child = child->next_sibling;
    }
    return child;
}

static karl_str unescape(karl_arena *arena, karl_str step) {
    if (!karl_str_has(step, '~')) {
        return step;
    }
    karl_buffer key = karl_buffer_in(arena);
    for (const char *slash; (slash = karl_str_find(step, KARL_STR("~1")));) {
        karl_buffer_add(&key, karl_str_between(step.data, slash));
        karl_buffer_add_byte(&key, '/');
        step = karl_str_between(slash + 2, karl_str_end(step));
    }
    karl_buffer_add(&key, step);
    return karl_buffer_str(&key);
}

static bool add_path(karl_arena *arena, field *parent, karl_str path) {
    karl_str only_type = karl_str_cut(&path, '@');
    bool keeps_all = !karl_str_ends_with(path, KARL_STR("?"));
    path.size -= !keeps_all;
    while (path.size > 0) {
        karl_str step = path;
        path = karl_str_cut(&step, '/');
        karl_str key = unescape(arena, step);
        field *child = find_child(parent, key);
        if (!child) {
            if (!(child = KARL_NEW(arena, field, 1))) {
                return false;
            }
            *child = (field){key, .next_sibling = parent->first_child};
            parent->first_child = child;
        }
        parent = child;
    }
    parent->keeps_all |= keeps_all;
    parent->only_type = only_type;
    return !arena->exhausted;
}

static bool add_paths(karl_arena *arena, field *root, const char *const *paths) {
    for (; paths && *paths; paths++) {
        if (!add_path(arena, root, karl_str_of(*paths))) {
            return false;
        }
    }
    return true;
}

static bool write_value(karl_call *call, karl_sink *sink, const field *kept,
                        const karl_value *value);

static bool write_members(karl_call *call, karl_sink *sink, const field *kept,
                          const karl_value *map) {
    for (uint32_t i = 0; map->kind == KARL_MAP && i < map->count; i++) {
        const field *child = find_child(kept, karl_value_str(&map->members[i].key));
        if (child && (child->only_type.size == 0 ||
                      karl_value_is_text(KARL_GET(map, "type"), child->only_type))) {
            karl_sink_key(sink, child->key);
            if (!write_value(call, sink, child, &map->members[i].value)) {
                return false;
            }
        }
    }
    return true;
}

// What is not kept whole keeps its type, and whether it is empty, but none of its text.
static bool write_value(karl_call *call, karl_sink *sink, const field *kept,
                        const karl_value *value) {
    bool holds_text = value->kind == KARL_MAP || value->kind == KARL_LIST ||
                      karl_value_str_or_empty(value).size > 0;
    if (kept->keeps_all || !holds_text) {
        return karl_sink_value(call, sink, KARL_NO_NAME, value);
    }
    bool is_written = true;
    if (value->kind == KARL_MAP) {
        karl_sink_open_map(sink, KARL_NO_NAME, 0);
        is_written = write_members(call, sink, kept, value);
        karl_sink_close(sink);
    } else if (value->kind == KARL_LIST) {
        karl_sink_open_list(sink, KARL_NO_NAME, value->count);
        for (uint32_t i = 0; is_written && i < value->count; i++) {
            is_written = write_value(call, sink, kept, &value->items[i]);
        }
        karl_sink_close(sink);
    } else {
        karl_sink_string(sink, KARL_NO_NAME, KARL_STR("redacted"));
    }
    return is_written;
}

static bool add_fields(karl_arena *arena, const karl_object_kind *kind, field *root) {
    static const char *const NAMES[] = {"metadata/name", "metadata/namespace", NULL};
    return add_paths(arena, root, NAMES) && add_paths(arena, root, kind->fields);
}

static void write_hash(karl_call *call, karl_sink *sink, karl_str key, uint64_t hash) {
    karl_buffer digits = karl_buffer_in(&call->arena);
    karl_buffer_add_hex(&digits, hash, 16);
    karl_sink_key(sink, key);
    karl_sink_string(sink, KARL_NO_NAME, karl_buffer_str(&digits));
}

// The items of a typed list don't say what they are, and those of a plain List must.
static bool cut(karl_call *call, const karl_object_kind *kind, const field *root,
                const karl_value *item, uint64_t contents, karl_str *text) {
    karl_buffer version = karl_buffer_in(&call->arena);
    karl_buffer_add_text(&version, kind->group);
    karl_buffer_add_text(&version, *kind->group ? "/" : "");
    karl_buffer_add_text(&version, kind->version);
    karl_json_sink json;
    karl_json_sink_init(&json, &call->arena, KARL_JSON_COMPACT);
    karl_sink_open_map(&json.sink, KARL_NO_NAME, 0);
    karl_sink_key(&json.sink, KARL_STR("apiVersion"));
    karl_sink_string(&json.sink, KARL_NO_NAME, karl_buffer_str(&version));
    karl_sink_string(&json.sink, KARL_NAME_KIND, karl_str_of(kind->kind));
    if (kind->template_of) {
        uint64_t of_claims = karl_fingerprint_claim_metadata(call, item);
        write_hash(call, &json.sink, KARL_STR(KARL_CONTENTS_FIELD), contents);
        if (of_claims != 0) {
            write_hash(call, &json.sink, KARL_STR(KARL_CLAIM_METADATA_FIELD), of_claims);
        }
    }
    if (!write_members(call, &json.sink, root, item)) {
        return false;
    }
    karl_sink_close(&json.sink);
    *text = karl_buffer_str(&json.text);
    return !call->arena.exhausted;
}

bool karl_cut_object(karl_call *call, karl_cutter *cutter, const karl_object_kind *kind,
                     const karl_value *object, uint64_t contents, karl_str *json) {
    if (cutter->kind != kind) {
        field *root = KARL_ZEROS(&call->arena, field, 1);
        if (!root || !add_fields(&call->arena, kind, root)) {
            return false;
        }
        *cutter = (karl_cutter){kind, root};
    }
    return cut(call, kind, cutter->fields, object, contents, json);
}

typedef struct {
    karl_call *call;
    const karl_object_kind *kind;
    field root;
    karl_buffer items; // in an arena of its own, since the call's is rewound after each item
} snapshot;

static bool add_item(snapshot *out, const karl_value *item) {
    karl_str text;
    const karl_object_kind *kind = out->kind;
    uint64_t contents =
        kind->template_of
            ? karl_fingerprint_template(out->call, item, kind->template_of(item)).contents
            : 0;
    if (!cut(out->call, kind, &out->root, item, contents, &text)) {
        return false;
    }
    karl_buffer_add_text(&out->items, ",\n");
    karl_buffer_add(&out->items, text);
    return true;
}

// One at a time, since a page's values take several times the memory of its text.
static bool add_items(snapshot *out, karl_json_reader *page) {
    karl_arena *scratch = &out->call->arena;
    for (bool is_first = true; !karl_json_accept(page, ']'); is_first = false) {
        if (!is_first && !karl_json_expect(page, ',', "\",\" or \"]\"")) {
            return false;
        }
        karl_arena_mark mark = karl_arena_mark_here(scratch);
        karl_json_reader json = {.call = out->call, .text = page->text, .cursor = page->cursor};
        karl_value item;
        if (!karl_json_read(&json, &item) || !add_item(out, &item)) {
            return false;
        }
        page->cursor = json.cursor;
        karl_arena_rewind(scratch, mark);
    }
    return true;
}

static bool add_page(snapshot *out, karl_str text) {
    karl_json_reader page = {.call = out->call, .text = text, .cursor = text.data};
    if (!karl_json_expect(&page, '{', "\"{\"")) {
        return false;
    }
    do {
        karl_value key;
        karl_value other;
        if (!karl_json_read(&page, &key) || !karl_json_expect(&page, ':', "\":\"")) {
            return false;
        }
        bool has_items =
            karl_value_is_text(&key, KARL_STR("items")) && karl_json_accept(&page, '[');
        if (!(has_items ? add_items(out, &page) : karl_json_read(&page, &other))) {
            return false;
        }
    } while (karl_json_accept(&page, ','));
    return karl_json_expect(&page, '}', "\",\" or \"}\"");
}

bool karl_snapshot_page(karl_call *call, const karl_object_kind *kind, karl_str page,
                        karl_str *items) {
    karl_arena *lasting = karl_arena_child(&call->arena);
    snapshot out = {call, kind, .items = karl_buffer_in(lasting)};
    if (!lasting || !add_fields(&call->arena, kind, &out.root) || !add_page(&out, page)) {
        return false;
    }
    *items = karl_buffer_str(&out.items);
    return !lasting->exhausted;
}
