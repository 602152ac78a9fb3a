#include "load/snapshot.h"

#include "doc/json_reader.h"
#include "doc/json_sink.h"
#include "load/fingerprint.h"

static const karl_kept_field NAMES[] = {
    KARL_KEEP_IN("metadata", KARL_KEEP("name"), KARL_KEEP("namespace")), KARL_END_OF_FIELDS};

// `fields` may be NULL.
static const karl_kept_field *find_field(const karl_kept_field *fields, karl_str key) {
    while (fields && fields->key.data && !karl_str_equal(fields->key, key)) {
        fields++;
    }
    return fields && fields->key.data ? fields : NULL;
}

static bool write_value(karl_call *call, karl_sink *sink, const karl_kept_field *kept,
                        const karl_kept_field *also, const karl_value *value);

// Those that are among `kept` or `also`.
static bool write_members(karl_call *call, karl_sink *sink, const karl_kept_field *kept,
                          const karl_kept_field *also, const karl_value *map) {
    for (uint32_t i = 0; map->kind == KARL_MAP && i < map->count; i++) {
        karl_str key = karl_value_str(&map->members[i].key);
        const karl_kept_field *other = find_field(also, key);
        const karl_kept_field *own = find_field(kept, key);
        own = own ? own : other;
        if (own && (!own->only_type ||
                    karl_value_is_text(KARL_GET(map, "type"), karl_str_of(own->only_type)))) {
            karl_sink_key(sink, own->key);
            if (!write_value(call, sink, own->inner, other ? other->inner : NULL,
                             &map->members[i].value)) {
                return false;
            }
        }
    }
    return true;
}

// What is not kept whole keeps its type, and whether it is empty, but none of its text.
static bool write_value(karl_call *call, karl_sink *sink, const karl_kept_field *kept,
                        const karl_kept_field *also, const karl_value *value) {
    bool holds_text = value->kind == KARL_MAP || value->kind == KARL_LIST ||
                      karl_value_str_or_empty(value).size > 0;
    if (!kept || !holds_text) {
        return karl_sink_value(call, sink, KARL_NO_NAME, value);
    }
    bool is_written = true;
    if (value->kind == KARL_MAP) {
        karl_sink_open_map(sink, KARL_NO_NAME, 0);
        is_written = write_members(call, sink, kept, also, value);
        karl_sink_close(sink);
    } else if (value->kind == KARL_LIST) {
        karl_sink_open_list(sink, KARL_NO_NAME, value->count);
        for (uint32_t i = 0; is_written && i < value->count; i++) {
            is_written = write_value(call, sink, kept, also, &value->items[i]);
        }
        karl_sink_close(sink);
    } else {
        karl_sink_string(sink, KARL_NO_NAME, KARL_STR("redacted"));
    }
    return is_written;
}

static void write_hash(karl_call *call, karl_sink *sink, karl_str key, uint64_t hash) {
    karl_buffer digits = karl_buffer_in(&call->arena);
    karl_buffer_add_hex(&digits, hash, 16);
    karl_sink_key(sink, key);
    karl_sink_string(sink, KARL_NO_NAME, karl_buffer_str(&digits));
}

// The items of a typed list don't say what they are, and those of a plain List must.
bool karl_cut_object(karl_call *call, const karl_object_kind *kind, const karl_value *item,
                     uint64_t contents, karl_str *text) {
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
    if (!write_members(call, &json.sink, kind->fields, NAMES, item)) {
        return false;
    }
    karl_sink_close(&json.sink);
    *text = karl_buffer_str(&json.text);
    return !call->arena.exhausted;
}

typedef struct {
    karl_call *call;
    const karl_object_kind *kind;
    karl_buffer items; // in an arena of its own, since the call's is rewound after each item
} snapshot;

static bool add_item(snapshot *out, const karl_value *item) {
    karl_str text;
    const karl_object_kind *kind = out->kind;
    uint64_t contents =
        kind->template_of
            ? karl_fingerprint_template(out->call, item, kind->template_of(item)).contents
            : 0;
    if (!karl_cut_object(out->call, kind, item, contents, &text)) {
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
    if (!lasting || !add_page(&out, page)) {
        return false;
    }
    *items = karl_buffer_str(&out.items);
    return !lasting->exhausted;
}
