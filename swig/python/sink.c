#include "python/host.h"

// One interned string a name, with its hash, for the life of the process.
static PyObject *names[KARL_NAME_COUNT];

bool karl_python_load_names(void) {
    for (karl_name name = KARL_NO_NAME + 1; name < KARL_NAME_COUNT; name++) {
        if (!names[name] &&
            !(names[name] = PyUnicode_InternFromString(KARL_NAME_TEXTS[name].data))) {
            return false;
        }
    }
    return true;
}

// NULL once anything has failed; the rest of the stream is then ignored.
static KARL_INLINE karl_python_sink *working(karl_sink *sink) {
    karl_python_sink *python = (karl_python_sink *)sink;
    if (python->call->arena.exhausted) {
        Py_CLEAR(python->pending_key);
        return NULL;
    }
    return python;
}

static void follow_model(karl_python_level *row) {
    if (!PyDict_Next(row->model, &row->position, &row->next_key, &row->next_value)) {
        row->model = row->next_key = NULL;
    }
}

// Deletes the keys that a row has only from its model.
static int leave_model(karl_python_level *row) {
    for (; row->next_key; follow_model(row)) {
        if (PyDict_DelItem(row->container, row->next_key) != 0) {
            return -1;
        }
    }
    return 0;
}

static int set_in_row(karl_python_level *row, PyObject *key, PyObject *value) {
    if (row->next_key != key) {
        return leave_model(row) == 0 ? PyDict_SetItem(row->container, key, value) : -1;
    }
    bool is_same = row->next_value == value;
    follow_model(row);
    return is_same ? 0 : PyDict_SetItem(row->container, key, value);
}

// Then the row has this text already, and needs no new string.
static bool model_has_text(const karl_python_level *row, karl_name key, karl_str text) {
    if (row->next_key != names[key] || !PyUnicode_CheckExact(row->next_value)) {
        return false;
    }
    Py_ssize_t size = 0;
    const char *data = PyUnicode_AsUTF8AndSize(row->next_value, &size);
    if (!data) {
        PyErr_Clear(); // making the string will tell if memory is short
    }
    return data && karl_str_equal(text, (karl_str){data, (size_t)size});
}

static KARL_INLINE int set(karl_python_level *level, PyObject *key, PyObject *value) {
    return level->next_key ? set_in_row(level, key, value)
                           : PyDict_SetItem(level->container, key, value);
}

// Takes over `value`, which is NULL if making it raised.
static KARL_INLINE bool place(karl_python_sink *python, karl_name key, PyObject *value) {
    karl_python_level *level = python->top;
    int status = 0;
    if (!value) {
        Py_CLEAR(python->pending_key);
        status = -1;
    } else if (!level->container) {
        python->root = value;
    } else if (level->next >= 0) {
        status = PyList_SetItem(level->container, level->next++, value);
    } else if (key != KARL_NO_NAME) {
        status = set(level, names[key], value);
        Py_DECREF(value);
    } else {
        status = set(level, python->pending_key, value);
        Py_DECREF(value);
        Py_CLEAR(python->pending_key);
    }
    return status == 0 || karl_python_raised(python->call);
}

static KARL_INLINE void open_level(karl_python_sink *python, karl_name key, PyObject *container,
                                   Py_ssize_t next) {
    if (place(python, key, container)) {
        *++python->top = (karl_python_level){container, .next = next};
    }
}

static KARL_INLINE PyObject *new_string(karl_str text) {
    return PyUnicode_DecodeUTF8(text.data, (Py_ssize_t)text.size, "replace");
}

static KARL_INLINE bool repeats_often(karl_name key) {
    return key == KARL_NAME_KEY || key == KARL_NAME_NAMESPACE || key == KARL_NAME_WORKLOAD;
}

// Uses the string of a recent text again, as JSON decoders do with keys. The GIL guards the table.
static PyObject *recent_string(karl_str text) {
    static struct {
        PyObject *string;
        size_t size;
        char text[48];
    } recent[64];
    if (text.size == 0 || text.size > sizeof recent->text) {
        return new_string(text);
    }
    size_t first = (unsigned char)text.data[0];
    size_t last = (unsigned char)text.data[text.size - 1];
    size_t slot = (text.size * 7 + first * 3 + last) % KARL_COUNT(recent);
    if (!karl_str_equal(text, (karl_str){recent[slot].text, recent[slot].size})) {
        PyObject *string = new_string(text);
        if (!string) {
            return NULL;
        }
        Py_XDECREF(recent[slot].string);
        recent[slot].string = string;
        recent[slot].size = text.size;
        memcpy(recent[slot].text, text.data, text.size);
    }
    Py_INCREF(recent[slot].string);
    return recent[slot].string;
}

// Making a long list takes long enough for Ctrl-C to matter.
static KARL_INLINE bool is_interrupted(const karl_python_sink *python) {
    enum { ITEMS_BETWEEN_CHECKS = 64 };
    return (size_t)python->top->next % ITEMS_BETWEEN_CHECKS == ITEMS_BETWEEN_CHECKS / 2 &&
           PyErr_CheckSignals() != 0;
}

static void on_open_map(karl_sink *sink, karl_name key, size_t size_hint) {
    (void)size_hint;
    karl_python_sink *python = working(sink);
    if (python) {
        open_level(python, key, is_interrupted(python) ? NULL : PyDict_New(), -1);
    }
}

// Copying a dict costs half as much as filling a new one, which grows on the way.
static void on_open_row(karl_sink *sink) {
    karl_python_sink *python = working(sink);
    if (!python) {
        return;
    }
    karl_python_level *list = python->top;
    PyObject *model = list->model;
    PyObject *row = is_interrupted(python) ? NULL : model ? PyDict_Copy(model) : PyDict_New();
    if (place(python, KARL_NO_NAME, row)) {
        list->model = row;
        *++python->top = (karl_python_level){row, -1, .model = model};
        if (model) {
            follow_model(python->top);
        }
    }
}

static void on_open_list(karl_sink *sink, karl_name key, size_t exact_size) {
    karl_python_sink *python = working(sink);
    if (python) {
        open_level(python, key, PyList_New((Py_ssize_t)exact_size), 0);
    }
}

static void on_close(karl_sink *sink) {
    karl_python_sink *python = working(sink);
    karl_python_level *level = python ? python->top-- : NULL;
    if (level && level->next_key && leave_model(level) != 0) {
        karl_python_raised(python->call);
    }
}

static void on_key(karl_sink *sink, karl_str key) {
    karl_python_sink *python = working(sink);
    if (python && !(python->pending_key = new_string(key))) {
        karl_python_raised(python->call);
    }
}

static void on_name(karl_sink *sink, karl_name key, karl_name value) {
    karl_python_sink *python = working(sink);
    if (python) {
        Py_INCREF(names[value]);
        place(python, key, names[value]);
    }
}

static void on_string(karl_sink *sink, karl_name key, karl_str value) {
    karl_python_sink *python = working(sink);
    if (python && python->top->next_key && model_has_text(python->top, key, value)) {
        follow_model(python->top);
    } else if (python) {
        place(python, key, repeats_often(key) ? recent_string(value) : new_string(value));
    }
}

static void on_bytes(karl_sink *sink, karl_name key, karl_str value) {
    karl_python_sink *python = working(sink);
    if (python) {
        place(python, key, PyBytes_FromStringAndSize(value.data, (Py_ssize_t)value.size));
    }
}

static void on_integer(karl_sink *sink, karl_name key, long long value) {
    karl_python_sink *python = working(sink);
    if (python) {
        place(python, key, PyLong_FromLongLong(value));
    }
}

static void on_scalar(karl_sink *sink, karl_name key, const karl_value *value) {
    karl_python_sink *python = working(sink);
    if (python && value->kind == KARL_NULL) {
        // By hand: the macros of newer headers take None to be immortal, which on 3.10 it is not.
        Py_IncRef(Py_None);
        place(python, key, Py_None);
    } else if (python) {
        place(python, key,
              value->kind == KARL_FLOAT ? PyFloat_FromDouble(value->number)
                                        : PyBool_FromLong(value->boolean));
    }
}

static void release_capsule(PyObject *capsule) {
    karl_handle_release(PyCapsule_GetPointer(capsule, KARL_PYTHON_CAPSULE));
}

static void on_handle(karl_sink *sink, karl_name key, karl_handle *handle) {
    karl_python_sink *python = working(sink);
    if (python) {
        PyObject *capsule = PyCapsule_New(handle, KARL_PYTHON_CAPSULE, release_capsule);
        if (capsule) {
            karl_handle_retain(handle);
        }
        place(python, key, capsule);
    }
}

const karl_sink_methods KARL_PYTHON_SINK = {
    .open_map = on_open_map,
    .open_row = on_open_row,
    .open_list = on_open_list,
    .close = on_close,
    .key = on_key,
    .name = on_name,
    .string = on_string,
    .bytes = on_bytes,
    .integer = on_integer,
    .scalar = on_scalar,
    .handle = on_handle,
};
