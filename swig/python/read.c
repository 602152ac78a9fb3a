// Python objects to values. Exact built-in types are read here, and karl._bridge turns every other
// object into one of those. As that runs Python code, which may change anything, containers are
// read from a snapshot and their strings are copied or held.
#include "python/host.h"

#include "doc/tree.h"

#include <math.h>

typedef struct {
    karl_call *call;
    karl_value_budget budget;
    size_t conversions; // of the object at hand, each of which gave yet another to convert
} reader;

static bool read_value(reader *in, PyObject *object, karl_value *value);

static bool hold(karl_call *call, PyObject *object) {
    karl_python_call *host = (karl_python_call *)call;
    if (!host->borrowed) {
        host->borrowed = PyList_New(0);
    }
    return (host->borrowed && PyList_Append(host->borrowed, object) == 0) ||
           karl_python_raised(call);
}

// A short string is copied, and a long one, such as a whole file, kept alive.
static bool take_string(karl_call *call, PyObject *owner, const char *data, Py_ssize_t size,
                        karl_value *value) {
    enum { LONG_STRING = 4096 };
    karl_str text = {data, (size_t)size};
    if (size < LONG_STRING) {
        text = karl_arena_copy(&call->arena, text);
        return text.data && karl_value_set_string(call, value, text);
    }
    return hold(call, owner) && karl_value_set_string(call, value, text);
}

static bool read_bytes(karl_call *call, PyObject *bytes, karl_value *value) {
    return take_string(call, bytes, PyBytes_AsString(bytes), PyBytes_Size(bytes), value);
}

static bool read_string(reader *in, PyObject *string, karl_value *value) {
    karl_call *call = in->call;
    Py_ssize_t size = 0;
    const char *data = PyUnicode_AsUTF8AndSize(string, &size);
    if (data) {
        return take_string(call, string, data, size, value);
    }
    if (!PyErr_ExceptionMatches(PyExc_UnicodeEncodeError)) {
        return karl_python_raised(call);
    }
    // A lone surrogate goes in as bad UTF-8, for the core to point at.
    PyErr_Clear();
    PyObject *bytes = karl_python_bridge("to_bytes", string, in->budget.depth);
    bool is_read = bytes ? read_bytes(call, bytes, value) : karl_python_raised(call);
    Py_XDECREF(bytes);
    return is_read;
}

static void read_integer(PyObject *object, karl_value *value) {
    int overflow = 0;
    *value = (karl_value){KARL_INTEGER, .integer = PyLong_AsLongLongAndOverflow(object, &overflow)};
    if (overflow) {
        double number = PyLong_AsDouble(object);
        *value =
            (karl_value){KARL_FLOAT, .number = PyErr_Occurred() ? overflow * HUGE_VAL : number};
        PyErr_Clear();
    }
}

static bool read_items(reader *in, PyObject *tuple, karl_value *value) {
    size_t count = (size_t)PyTuple_Size(tuple);
    if (!karl_value_budget_enter(in->call, &in->budget, count)) {
        return false;
    }
    karl_value *items = KARL_NEW(&in->call->arena, karl_value, count);
    bool is_read = items != NULL;
    for (size_t i = 0; is_read && i < count; i++) {
        is_read = read_value(in, PyTuple_GetItem(tuple, (Py_ssize_t)i), &items[i]);
    }
    *value = (karl_value){KARL_LIST, .count = (uint32_t)count, .items = items};
    in->budget.depth--;
    return is_read;
}

static bool read_members(reader *in, PyObject *dict, karl_value *value) {
    size_t count = (size_t)PyDict_Size(dict);
    if (!karl_value_budget_enter(in->call, &in->budget, count)) {
        return false;
    }
    karl_member *members = KARL_NEW(&in->call->arena, karl_member, count);
    bool is_read = members != NULL;
    Py_ssize_t position = 0;
    PyObject *key = NULL;
    PyObject *item = NULL;
    uint32_t done = 0;
    for (; is_read && done < count && PyDict_Next(dict, &position, &key, &item); done++) {
        // Even a snapshot can be found and changed, through the `gc` module.
        Py_IncRef(key);
        Py_IncRef(item);
        is_read =
            read_value(in, key, &members[done].key) && read_value(in, item, &members[done].value);
        Py_DecRef(key);
        Py_DecRef(item);
    }
    *value = (karl_value){KARL_MAP, .count = done, .members = members};
    in->budget.depth--;
    return is_read;
}

static bool read_container(reader *in, PyObject *container, karl_value *value) {
    in->conversions = 0;
    bool is_dict = PyDict_CheckExact(container);
    PyObject *snapshot = is_dict ? PyDict_Copy(container) : PySequence_Tuple(container);
    if (!snapshot) {
        return karl_python_raised(in->call);
    }
    bool is_read = is_dict ? read_members(in, snapshot, value) : read_items(in, snapshot, value);
    Py_DECREF(snapshot);
    return is_read;
}

// A few items at a time, as there may be no last one.
static bool read_iterator(reader *in, PyObject *iterator, karl_value *value) {
    in->conversions = 0;
    karl_values items = {0};
    bool is_read = karl_value_budget_enter(in->call, &in->budget, 0);
    for (Py_ssize_t count = 1; is_read && count > 0;) {
        PyObject *some = karl_python_bridge("next_items", iterator, in->budget.depth);
        count = some ? PyTuple_Size(some) : -1;
        is_read = count < 0 ? karl_python_raised(in->call)
                            : karl_value_budget_add(in->call, &in->budget, (size_t)count);
        for (Py_ssize_t i = 0; is_read && i < count; i++) {
            karl_value *item = KARL_PUSH(&in->call->arena, &items);
            is_read = item && read_value(in, PyTuple_GetItem(some, i), item);
        }
        Py_XDECREF(some);
    }
    *value = (karl_value){KARL_LIST, .count = items.count, .items = items.items};
    in->budget.depth--;
    return is_read;
}

static bool read_foreign(reader *in, PyObject *object, karl_value *value) {
    karl_call *call = in->call;
    if (PyCallable_Check(object) && !PyType_Check(object)) {
        *value = (karl_value){KARL_CALLBACK, .callback = object};
        return hold(call, object);
    }
    PyObject *name = PyObject_GetAttrString((PyObject *)Py_TYPE(object), "__name__");
    bool is_read = name ? read_string(in, name, value) : karl_python_raised(call);
    Py_XDECREF(name);
    value->kind = KARL_FOREIGN;
    return is_read;
}

static bool read_other(reader *in, PyObject *object, karl_value *value) {
    if (PyCapsule_IsValid(object, KARL_PYTHON_CAPSULE)) {
        *value =
            (karl_value){KARL_HANDLE, .handle = PyCapsule_GetPointer(object, KARL_PYTHON_CAPSULE)};
        return hold(in->call, object);
    }
    enum { MOST_CONVERSIONS = 8 };
    if (++in->conversions > MOST_CONVERSIONS) {
        return karl_fail(in->call, KARL_INVALID_ARGUMENT, NULL,
                         "an object's to_dict() keeps giving other objects, and never a dict");
    }
    PyObject *plain = karl_python_bridge("to_plain", object, in->budget.depth);
    if (!plain) {
        return karl_python_raised(in->call);
    }
    bool is_read = plain != object        ? read_value(in, plain, value)
                   : PyIter_Check(object) ? read_iterator(in, object, value)
                                          : read_foreign(in, object, value);
    in->conversions = 0;
    Py_DECREF(plain);
    return is_read;
}

static bool read_by_type(reader *in, PyObject *object, karl_value *value) {
    // On the stable ABI the second test is a call, which the first spares nearly every string.
    if (PyUnicode_CheckExact(object) || PyUnicode_Check(object)) {
        return read_string(in, object, value);
    }
    if (PyDict_CheckExact(object) || PyList_CheckExact(object) || PyTuple_CheckExact(object)) {
        return read_container(in, object, value);
    }
    if (karl_python_read_constant(object, value)) {
        return true;
    }
    if (PyLong_Check(object)) {
        read_integer(object, value);
        return true;
    }
    if (PyFloat_Check(object)) {
        *value = (karl_value){KARL_FLOAT, .number = PyFloat_AsDouble(object)};
        return true;
    }
    return PyBytes_Check(object) ? read_bytes(in->call, object, value)
                                 : read_other(in, object, value);
}

static bool read_value(reader *in, PyObject *object, karl_value *value) {
    size_t before = in->budget.bytes;
    // What was converted to a string has been counted already.
    return read_by_type(in, object, value) &&
           (value->kind != KARL_STRING || in->budget.bytes != before ||
            karl_value_budget_add_text(in->call, &in->budget, value->count));
}

void karl_python_read_object(karl_call *call, PyObject *object, karl_value *value) {
    if (karl_call_failed(call)) {
        return;
    }
    // An argument itself lives through the call, so its text needs no copy.
    if (PyUnicode_CheckExact(object)) {
        Py_ssize_t size = 0;
        const char *data = PyUnicode_AsUTF8AndSize(object, &size);
        if (data) {
            karl_value_set_string(call, value, (karl_str){data, (size_t)size});
            return;
        }
        PyErr_Clear();
    }
    reader in = {.call = call};
    read_value(&in, object, value);
}

void karl_python_read_pairs(karl_call *call, PyObject *tuple, karl_value *map) {
    Py_ssize_t size = PyTuple_Size(tuple);
    karl_member *members = KARL_NEW(&call->arena, karl_member, (size_t)size / 2);
    *map = (karl_value){KARL_MAP, .members = members};
    for (Py_ssize_t i = 1; members && i < size; i += 2) {
        PyObject *given = PyTuple_GetItem(tuple, i);
        if (given != Py_None) {
            karl_member *option = &members[map->count++];
            karl_python_read(call, PyTuple_GetItem(tuple, i - 1), &option->key);
            karl_python_read(call, given, &option->value);
        }
    }
}
