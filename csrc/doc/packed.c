#include "doc/packed.h"

#include "base/buffer.h"
#include "doc/host.h"

#include <stdlib.h>

// Those from MAP on are followed by `size` bytes: of entries, or of text.
typedef enum { NAME, INTEGER, NOTHING, BOOLEAN, FLOAT, HANDLE, MAP, ROW, LIST, KEY, TEXT } kind;

// One call of a sink's method.
typedef struct {
    uint16_t kind;
    uint16_t key;
    uint32_t count; // of a container
    union {
        size_t size;
        karl_name name;
        long long integer;
        bool boolean;
        double number;
        karl_handle *handle;
    };
} entry;

struct karl_packed {
    karl_handle handle;
    karl_arena arena;
    karl_buffer entries; // unaligned
    _Alignas(8) char space[2 << 10];
};

static karl_buffer *entries_of(karl_sink *sink) {
    return &((karl_packer *)sink)->packed->entries;
}

static KARL_INLINE void add(karl_sink *sink, entry added) {
    karl_buffer_add(entries_of(sink), (karl_str){(const char *)&added, sizeof added});
}

static KARL_INLINE void add_text(karl_sink *sink, kind what, karl_name key, karl_str text) {
    add(sink, (entry){what, key, .size = text.size});
    karl_buffer_add(entries_of(sink), text);
}

// Finding what a long report says takes long enough for Ctrl-C to matter.
static KARL_INLINE void open_container(karl_sink *sink, kind what, karl_name key, size_t count) {
    enum { CONTAINERS_BETWEEN_CHECKS = 256 };
    karl_packer *packer = (karl_packer *)sink;
    (void)(++packer->opened_count % CONTAINERS_BETWEEN_CHECKS != 0 || karl_may_go_on(packer->call));
    packer->opened_at[packer->depth++] = entries_of(sink)->size;
    add(sink, (entry){what, key, .count = (uint32_t)count});
}

static void on_open_map(karl_sink *sink, karl_name key, size_t size_hint) {
    open_container(sink, MAP, key, size_hint);
}

static void on_open_row(karl_sink *sink) {
    open_container(sink, ROW, KARL_NO_NAME, 0);
}

static void on_open_list(karl_sink *sink, karl_name key, size_t exact_size) {
    open_container(sink, LIST, key, exact_size);
}

static void on_close(karl_sink *sink) {
    karl_packer *packer = (karl_packer *)sink;
    karl_buffer *entries = entries_of(sink);
    size_t start = packer->opened_at[--packer->depth];
    if (!entries->arena->exhausted) {
        size_t size = entries->size - start - sizeof(entry);
        memcpy(entries->data + start + offsetof(entry, size), &size, sizeof size);
    }
}

static void on_key(karl_sink *sink, karl_str key) {
    add_text(sink, KEY, KARL_NO_NAME, key);
}

static void on_name(karl_sink *sink, karl_name key, karl_name value) {
    add(sink, (entry){NAME, key, .name = value});
}

static void on_string(karl_sink *sink, karl_name key, karl_str value) {
    add_text(sink, TEXT, key, value);
}

static void on_integer(karl_sink *sink, karl_name key, long long value) {
    add(sink, (entry){INTEGER, key, .integer = value});
}

static void on_scalar(karl_sink *sink, karl_name key, const karl_value *value) {
    if (value->kind == KARL_FLOAT) {
        add(sink, (entry){FLOAT, key, .number = value->number});
    } else if (value->kind == KARL_BOOLEAN) {
        add(sink, (entry){BOOLEAN, key, .boolean = value->boolean});
    } else {
        add(sink, (entry){NOTHING, .key = key});
    }
}

static void on_handle(karl_sink *sink, karl_name key, karl_handle *handle) {
    if (karl_handle_hold(entries_of(sink)->arena, handle)) {
        add(sink, (entry){HANDLE, key, .handle = handle});
    }
}

static karl_handle *destroy(karl_handle *handle) {
    karl_arena_free(&((karl_packed *)handle)->arena);
    free(handle);
    return NULL;
}

bool karl_packer_init(karl_packer *packer, karl_call *call) {
    static const karl_sink_methods PACKER = {
        on_open_map, on_open_row, on_open_list, on_close,  on_key,    on_name,
        on_string,   on_string,   on_integer,   on_scalar, on_handle,
    };
    karl_packed *packed = malloc(sizeof *packed);
    if (!packed) {
        return karl_call_abandon(call);
    }
    atomic_init(&packed->handle.references, 1);
    packed->handle.destroy = destroy;
    packed->handle.weigh = NULL;
    karl_arena_init(&packed->arena, packed->space, sizeof packed->space);
    packed->arena.served = &call->arena; // nothing is allocated in it once the call has ended
    packed->entries = karl_buffer_in(&packed->arena);
    karl_buffer_grow(&packed->entries, sizeof packed->space / 2 - 1);
    packer->sink.methods = &PACKER;
    packer->call = call;
    packer->packed = packed;
    packer->opened_count = packer->depth = 0;
    bool is_held = karl_handle_hold(&call->arena, &packed->handle);
    karl_handle_release(&packed->handle);
    return is_held;
}

karl_handle *karl_packer_handle(const karl_packer *packer) {
    return &packer->packed->handle;
}

const karl_packed *karl_packed_of(const karl_value *value) {
    bool is_packed = value->kind == KARL_HANDLE && value->handle->destroy == destroy;
    return is_packed ? (const karl_packed *)value->handle : NULL;
}

// Takes the first entry off `rest`, with the `contents` that follow it.
static entry take(karl_str *rest, karl_str *contents) {
    entry first;
    memcpy(&first, rest->data, sizeof first);
    *contents = (karl_str){rest->data + sizeof first, first.kind >= MAP ? first.size : 0};
    *rest = (karl_str){karl_str_end(*contents), rest->size - sizeof first - contents->size};
    return first;
}

static void write_entries(karl_sink *sink, karl_str entries);

static KARL_INLINE void write_entry(karl_sink *sink, karl_name key, entry own, karl_str contents) {
    switch ((kind)own.kind) {
    case NAME:
        karl_sink_name(sink, key, own.name);
        return;
    case INTEGER:
        karl_sink_integer(sink, key, own.integer);
        return;
    case NOTHING:
        karl_sink_null(sink, key);
        return;
    case BOOLEAN:
        karl_sink_boolean(sink, key, own.boolean);
        return;
    case FLOAT:
        sink->methods->scalar(sink, key, &(karl_value){KARL_FLOAT, .number = own.number});
        return;
    case HANDLE:
        karl_sink_handle(sink, key, own.handle);
        return;
    case KEY:
        karl_sink_key(sink, contents);
        return;
    case TEXT:
        karl_sink_string(sink, key, contents);
        return;
    case MAP:
        karl_sink_open_map(sink, key, own.count);
        break;
    case ROW:
        karl_sink_open_row(sink, own.count);
        break;
    case LIST:
        karl_sink_open_list(sink, key, own.count);
    }
    write_entries(sink, contents);
    karl_sink_close(sink);
}

static void write_entries(karl_sink *sink, karl_str entries) {
    for (karl_str contents; entries.size > 0;) {
        entry next = take(&entries, &contents);
        write_entry(sink, (karl_name)next.key, next, contents);
    }
}

void karl_unpack(const karl_packed *packed, karl_sink *sink) {
    write_entries(sink, karl_buffer_str(&packed->entries));
}

void karl_unpack_member(const karl_packed *packed, karl_str key, karl_sink *sink) {
    karl_str root = karl_buffer_str(&packed->entries);
    karl_str members;
    take(&root, &members);
    for (karl_str contents; members.size > 0;) {
        entry next = take(&members, &contents);
        if (karl_str_equal(KARL_NAME_TEXTS[next.key], key)) {
            write_entry(sink, KARL_NO_NAME, next, contents);
            return;
        }
    }
    karl_sink_null(sink, KARL_NO_NAME);
}
