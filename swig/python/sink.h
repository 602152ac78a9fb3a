// Builds Python objects.
#ifndef KARL_PYTHON_SINK_H
#define KARL_PYTHON_SINK_H

#include <Python.h>

#include "base/limits.h"
#include "doc/sink.h"

typedef struct {
    PyObject *container; // borrowed from its parent
    Py_ssize_t next;     // a list's next index; -1 in a dict
    // In a list, its last row. In a row, the one that it is a copy of, while their keys agree.
    PyObject *model;
    Py_ssize_t position;             // in that, for PyDict_Next()
    PyObject *next_key, *next_value; // there; borrowed, and the key is NULL past the last
} karl_python_level;

typedef struct {
    karl_sink sink;
    karl_call *call;
    PyObject *root;         // owned; NULL until written
    PyObject *pending_key;  // owned
    karl_python_level *top; // levels[0] stands for the root's place
    karl_python_level levels[KARL_MAX_DEPTH + 1];
} karl_python_sink;

extern const karl_sink_methods KARL_PYTHON_SINK;

// Once, when the extension is imported. False with an exception set.
bool karl_python_load_names(void);

static inline void karl_python_sink_init(karl_python_sink *python, karl_call *call) {
    python->sink.methods = &KARL_PYTHON_SINK;
    python->call = call;
    python->root = NULL;
    python->pending_key = NULL;
    python->top = python->levels;
    *python->top = (karl_python_level){0};
}

#endif
