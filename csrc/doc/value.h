// The one way into the core: a read-only tree of plain values. It lives in the call's arena, or
// borrows from an argument, and so is valid until the call ends.
#ifndef KARL_DOC_VALUE_H
#define KARL_DOC_VALUE_H

#include "base/array.h"
#include "base/error.h"
#include "base/handle.h"

typedef enum {
    KARL_NULL,
    KARL_BOOLEAN,
    KARL_INTEGER,
    KARL_FLOAT,
    KARL_STRING,
    KARL_LIST,
    KARL_MAP,
    KARL_EMPTY_TABLE, // Lua's {}, which is a list or a map as its reader needs
    KARL_FOREIGN,     // a host object of another type; `text` names the type
    KARL_HANDLE,      // an object of the core's, which the host holds
    KARL_CALLBACK,    // a function of the host's; see doc/host.h
} karl_kind;

typedef struct karl_value karl_value;
typedef struct karl_member karl_member;

// How a value was written in text.
enum {
    KARL_FLOW = 1,         // a list or map in brackets
    KARL_BLOCK_SCALAR = 2, // after | or >
    KARL_ALIAS = 4,        // its own span is the alias, and those of its parts lie at the anchor
    KARL_MERGED = 8,       // a key that came through <<; its span is that whole entry
    KARL_OVERRIDES = 16,   // a key that hides a merged one
};

struct karl_value {
    karl_kind kind : 8;
    unsigned style : 8;
    uint32_t count; // of bytes, items or members
    union {
        bool boolean;
        long long integer;
        double number;
        const char *text;
        const karl_value *items;
        const karl_member *members;
        karl_handle *handle;
        void *callback;
    };
    uint32_t start, end; // its bytes, if it was read from text
};

struct karl_member {
    karl_value key;
    karl_value value;
};

static inline bool karl_value_is_list(const karl_value *value) {
    return value->kind == KARL_LIST || value->kind == KARL_EMPTY_TABLE;
}

static inline bool karl_value_is_true(const karl_value *value) {
    return value->kind == KARL_BOOLEAN && value->boolean;
}

static inline bool karl_value_is_map(const karl_value *value) {
    return value->kind == KARL_MAP || value->kind == KARL_EMPTY_TABLE;
}

// Whether it is a list or a map, and not an empty one.
static inline bool karl_value_has_parts(const karl_value *value) {
    return (value->kind == KARL_MAP || value->kind == KARL_LIST) && value->count > 0;
}

static inline karl_value karl_value_of_str(karl_str text) {
    return (karl_value){KARL_STRING, .count = (uint32_t)text.size, .text = text.data};
}

static inline karl_str karl_value_str(const karl_value *string) {
    return (karl_str){string->text, string->count};
}

static inline bool karl_value_is_text(const karl_value *value, karl_str text) {
    return value->kind == KARL_STRING && karl_str_equal(karl_value_str(value), text);
}

// The string, or "" for any other value.
static inline karl_str karl_value_str_or_empty(const karl_value *value) {
    return value->kind == KARL_STRING ? karl_value_str(value) : KARL_STR("");
}

// What looking up a missing key gives. It is in no document, so an error can't point at it.
extern const karl_value KARL_ABSENT;

// The member with this key, or NULL. Of two, the last counts, as it does for kubectl.
static inline const karl_member *karl_value_find(const karl_value *map, karl_str key) {
    for (uint32_t i = map->kind == KARL_MAP ? map->count : 0; i > 0; i--) {
        if (karl_value_is_text(&map->members[i - 1].key, key)) {
            return &map->members[i - 1];
        }
    }
    return NULL;
}

// The value under `key`. KARL_ABSENT when there is none, or `map` is no map.
static inline const karl_value *karl_value_get(const karl_value *map, karl_str key) {
    const karl_member *member = karl_value_find(map, key);
    return member ? &member->value : &KARL_ABSENT;
}

#define KARL_GET(map, literal) karl_value_get(map, KARL_STR(literal))

// Whether the two hold the same data. The order of a map's keys makes no difference.
bool karl_value_equal(const karl_value *a, const karl_value *b);
// For a message: `a list`, `the number 5`.
const char *karl_value_describe(karl_call *call, const karl_value *value);
// Whether the value is a whole number. Lua and JSON may write one as a float.
bool karl_value_to_integer(const karl_value *value, long long *integer);

// Fails with "`role` must be `expected`, not ...".
KARL_COLD void karl_error_set_type(karl_call *call, karl_error_code code, const karl_value *value,
                                   const char *role, const char *expected);
#define karl_fail_type(...) (karl_error_set_type(__VA_ARGS__), karl_false())

KARL_COLD bool karl_fail_depth(karl_call *call, karl_origin origin);
KARL_COLD bool karl_fail_text_size(karl_call *call);

// Hosts call these as they convert an argument, to refuse one that is endless or too large.
typedef struct {
    size_t depth;
    size_t values;
    size_t bytes;
} karl_value_budget;

bool karl_value_budget_add(karl_call *call, karl_value_budget *budget, size_t values);
bool karl_value_budget_add_text(karl_call *call, karl_value_budget *budget, size_t bytes);
// One level deeper, into a container. The caller takes the level off again.
bool karl_value_budget_enter(karl_call *call, karl_value_budget *budget, size_t children);
bool karl_value_set_string(karl_call *call, karl_value *value, karl_str text);

#endif
