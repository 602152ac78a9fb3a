// One call from Python into the core.
#ifndef KARL_PYTHON_HOST_H
#define KARL_PYTHON_HOST_H

#include "python/sink.h"

#include "doc/host.h"
#include "karl.h"

typedef struct {
    karl_call call; // first, so that either stands for the other
    karl_python_sink result;
    PyObject *borrowed;           // a list of the long strings that values point into, or NULL
    PyObject *answer;             // what a callback last returned, or NULL
    PyThreadState *released;      // set while other threads have the GIL
    _Alignas(8) char space[8192]; // a few rules need no heap
} karl_python_call;

#define KARL_PYTHON_CAPSULE "karl.handle"

extern const karl_host KARL_PYTHON_HOST;

static inline void karl_python_begin(karl_python_call *host) {
    karl_call_init(&host->call, host->space, sizeof host->space);
    karl_python_sink_init(&host->result, &host->call);
    host->call.host = &KARL_PYTHON_HOST;
    host->borrowed = host->answer = NULL;
    host->released = NULL;
}

static inline bool karl_python_read_constant(PyObject *object, karl_value *value) {
    if (object == Py_None) {
        *value = (karl_value){.kind = KARL_NULL};
    } else if (object == Py_False || object == Py_True) {
        *value = (karl_value){KARL_BOOLEAN, .boolean = object == Py_True};
    } else {
        return false;
    }
    return true;
}

void karl_python_read_object(karl_call *call, PyObject *object, karl_value *value);

// Converts an argument, which must outlive the call, or fails the call.
static inline void karl_python_read(karl_call *call, PyObject *object, karl_value *value) {
    if (!karl_python_read_constant(object, value)) {
        karl_python_read_object(call, object, value);
    }
}

void karl_python_read_pairs(karl_call *call, PyObject *tuple, karl_value *map);

// Options may also be a tuple of names and values in turn. For a call that lasts a microsecond,
// making and reading a dict would add a third.
static inline void karl_python_read_options(karl_call *call, PyObject *object, karl_value *value) {
    if (PyTuple_CheckExact(object)) {
        karl_python_read_pairs(call, object, value);
    } else {
        karl_python_read(call, object, value);
    }
}

// Frees the call. Returns its result, or NULL with an exception set.
PyObject *karl_python_end(karl_call *call);

// Calls a function of karl._bridge, the Python side of this glue, from `depth` containers down.
PyObject *karl_python_bridge(const char *function, PyObject *argument, size_t depth);

// Ends the call because Python has raised; that exception stands.
static inline bool karl_python_raised(karl_call *call) {
    return karl_call_abandon(call);
}

#endif
