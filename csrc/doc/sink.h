// The one way out of the core. A result is a stream of values, which a sink turns into Python
// objects, Lua tables, JSON or YAML.
//
// Each value comes with its `key` in the enclosing map. The key is KARL_NO_NAME for the root, in a
// list, and after karl_sink_key(). A sink that fails records that in the call, and must then
// survive the rest of the stream; so writers check nothing. The sink for a call's result copies
// each string at once, and keeps nothing in the call's arena, which the core may rewind meanwhile.
#ifndef KARL_DOC_SINK_H
#define KARL_DOC_SINK_H

#include "doc/names.h"
#include "doc/value.h"

typedef struct karl_sink karl_sink;

typedef struct {
    void (*open_map)(karl_sink *sink, karl_name key, size_t size_hint);
    // See karl_sink_open_row(). Only a sink that gains by it has this method.
    void (*open_row)(karl_sink *sink);
    void (*open_list)(karl_sink *sink, karl_name key, size_t exact_size);
    void (*close)(karl_sink *sink);
    void (*key)(karl_sink *sink, karl_str key);
    void (*name)(karl_sink *sink, karl_name key, karl_name value);
    void (*string)(karl_sink *sink, karl_name key, karl_str value);
    // Content in any encoding. Only a host tells it from a string.
    void (*bytes)(karl_sink *sink, karl_name key, karl_str value);
    void (*integer)(karl_sink *sink, karl_name key, long long value);
    // A null, a boolean or a finite float.
    void (*scalar)(karl_sink *sink, karl_name key, const karl_value *value);
    // The sink takes a reference of its own. Only hosts have this method.
    void (*handle)(karl_sink *sink, karl_name key, karl_handle *handle);
} karl_sink_methods;

// The first member of each kind of sink.
struct karl_sink {
    const karl_sink_methods *methods;
};

static inline void karl_sink_open_map(karl_sink *sink, karl_name key, size_t size_hint) {
    sink->methods->open_map(sink, key, size_hint);
}

// A map in a list, which is likely to have the keys of the one before, and some of its values.
static inline void karl_sink_open_row(karl_sink *sink, size_t size_hint) {
    if (sink->methods->open_row) {
        sink->methods->open_row(sink);
    } else {
        karl_sink_open_map(sink, KARL_NO_NAME, size_hint);
    }
}

static inline void karl_sink_open_list(karl_sink *sink, karl_name key, size_t exact_size) {
    sink->methods->open_list(sink, key, exact_size);
}

static inline void karl_sink_close(karl_sink *sink) {
    sink->methods->close(sink);
}

// Gives the next value a key that is data, such as a label's.
static inline void karl_sink_key(karl_sink *sink, karl_str key) {
    sink->methods->key(sink, key);
}

static inline void karl_sink_name(karl_sink *sink, karl_name key, karl_name value) {
    sink->methods->name(sink, key, value);
}

static inline void karl_sink_string(karl_sink *sink, karl_name key, karl_str value) {
    sink->methods->string(sink, key, value);
}

static inline void karl_sink_bytes(karl_sink *sink, karl_name key, karl_str value) {
    sink->methods->bytes(sink, key, value);
}

static inline void karl_sink_integer(karl_sink *sink, karl_name key, long long value) {
    sink->methods->integer(sink, key, value);
}

static inline void karl_sink_null(karl_sink *sink, karl_name key) {
    sink->methods->scalar(sink, key, &KARL_ABSENT);
}

static inline void karl_sink_boolean(karl_sink *sink, karl_name key, bool value) {
    sink->methods->scalar(sink, key, &(karl_value){KARL_BOOLEAN, .boolean = value});
}

static inline void karl_sink_handle(karl_sink *sink, karl_name key, karl_handle *handle) {
    if (sink->methods->handle) {
        sink->methods->handle(sink, key, handle);
    } else {
        karl_sink_null(sink, key);
    }
}

// Writes a whole tree. Fails at a part that JSON can't hold, and leaves the stream unfinished.
bool karl_sink_value(karl_call *call, karl_sink *sink, karl_name key, const karl_value *value);
// How JSON and YAML spell what the `scalar` method takes.
void karl_buffer_add_scalar(karl_buffer *buffer, const karl_value *value);

#endif
