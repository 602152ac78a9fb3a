#include "python/host.h"

#include "doc/error_report.h"

PyObject *karl_python_bridge(const char *function, PyObject *argument) {
    // Kept for good: the package imports it before anything can call the core.
    static PyObject *bridge;
    if (!bridge) {
        bridge = PyImport_ImportModule("karl._bridge");
    }
    return bridge ? PyObject_CallMethod(bridge, function, "(O)", argument) : NULL;
}

KARL_COLD static void raise_error(karl_python_call *host) {
    karl_call *call = &host->call;
    karl_python_sink *report = &host->result;
    Py_XDECREF(report->root);
    karl_python_sink_init(report, call);
    if (!call->arena.exhausted) {
        karl_report_error(call, &call->error, KARL_NO_NAME, &report->sink);
    }
    PyObject *error = call->arena.exhausted ? NULL : karl_python_bridge("to_error", report->root);
    Py_XDECREF(report->root);
    if (error) {
        PyErr_SetObject((PyObject *)Py_TYPE(error), error);
        Py_DECREF(error);
    } else if (!PyErr_Occurred()) {
        PyErr_NoMemory();
    }
}

PyObject *karl_python_end(karl_call *call) {
    karl_python_call *host = (karl_python_call *)call;
    PyObject *result = host->result.root;
    if (karl_call_failed(call)) {
        raise_error(host);
        result = NULL;
    }
    karl_arena_free(&call->arena);
    Py_XDECREF(host->borrowed);
    return result;
}
