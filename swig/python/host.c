#include "python/host.h"

#include "doc/error_report.h"

static PyObject *call_bridge(const char *function, PyObject *argument) {
    // Kept for good: the package imports it before anything can call the core.
    static PyObject *bridge;
    if (!bridge) {
        bridge = PyImport_ImportModule("karl._bridge");
    }
    return bridge ? PyObject_CallMethod(bridge, function, "(O)", argument) : NULL;
}

// Python code that karl runs may call karl again, without end. A call takes as much of the C stack
// as this many of Python's own do, and must count as such for a RecursionError to come in time.
enum { FRAMES_A_CALL = 32 };

static void leave_frames(size_t count) {
    for (; count > 0; count--) {
        Py_LeaveRecursiveCall();
    }
}

static bool enter_frames(size_t count) {
    for (size_t entered = 0; entered < count; entered++) {
        if (Py_EnterRecursiveCall(" in a call of karl") != 0) {
            leave_frames(entered);
            return false;
        }
    }
    return true;
}

PyObject *karl_python_bridge(const char *function, PyObject *argument, size_t depth) {
    if (!enter_frames(FRAMES_A_CALL + depth)) {
        return NULL;
    }
    PyObject *answer = call_bridge(function, argument);
    leave_frames(FRAMES_A_CALL + depth);
    return answer;
}

// NULL when the call has failed. Nothing is called while an exception may be waiting.
static PyObject *call_back(karl_call *call, const karl_value *callback, const char *format, ...) {
    if (call->arena.exhausted || !enter_frames(FRAMES_A_CALL)) {
        return NULL;
    }
    va_list parts;
    va_start(parts, format);
    PyObject *arguments = Py_VaBuildValue(format, parts);
    va_end(parts);
    PyObject *answer = arguments ? PyObject_CallObject(callback->callback, arguments) : NULL;
    Py_XDECREF(arguments);
    leave_frames(FRAMES_A_CALL);
    return answer;
}

static void release_gil(karl_call *call) {
    karl_python_call *host = (karl_python_call *)call;
    if (!host->released) {
        host->released = PyEval_SaveThread();
    }
}

static void take_gil(karl_call *call) {
    karl_python_call *host = (karl_python_call *)call;
    if (host->released) {
        PyEval_RestoreThread(host->released);
        host->released = NULL;
    }
}

static bool check_signals(karl_call *call) {
    return (!call->arena.exhausted && PyErr_CheckSignals() == 0) || karl_python_raised(call);
}

static bool report(karl_call *call, const karl_value *callback, const char *stage, size_t done,
                   size_t total) {
    PyObject *answer =
        call_back(call, callback, "(snn)", stage, (Py_ssize_t)done, (Py_ssize_t)total);
    Py_XDECREF(answer);
    return answer || karl_python_raised(call);
}

static bool read_piece(karl_call *call, const karl_value *callback, karl_str *piece) {
    karl_python_call *host = (karl_python_call *)call;
    Py_CLEAR(host->answer);
    host->answer = call_back(call, callback, "()");
    char *data = NULL;
    Py_ssize_t size = 0;
    if (!host->answer || PyBytes_AsStringAndSize(host->answer, &data, &size) != 0) {
        return karl_python_raised(call);
    }
    *piece = (karl_str){data, (size_t)size};
    return true;
}

const karl_host KARL_PYTHON_HOST = {
    .report = report,
    .read = read_piece,
    .leave = release_gil,
    .enter = take_gil,
    .check_interrupt = check_signals,
    .unpacks_reports = true,
};

static void discard(karl_python_sink *sink) {
    Py_XDECREF(sink->root);
    Py_XDECREF(sink->pending_key);
}

KARL_COLD static void raise_error(karl_python_call *host) {
    karl_call *call = &host->call;
    karl_python_sink *report = &host->result;
    discard(report);
    karl_python_sink_init(report, call);
    if (!call->arena.exhausted) {
        karl_report_error(call, &call->error, KARL_NO_NAME, &report->sink);
    }
    PyObject *error = call->arena.exhausted ? NULL : call_bridge("to_error", report->root);
    discard(report);
    if (error) {
        PyErr_SetObject((PyObject *)Py_TYPE(error), error);
        Py_DECREF(error);
    } else if (!PyErr_Occurred()) {
        PyErr_NoMemory();
    }
}

PyObject *karl_python_end(karl_call *call) {
    karl_python_call *host = (karl_python_call *)call;
    take_gil(call);
    PyObject *result = host->result.root;
    if (karl_call_failed(call)) {
        raise_error(host);
        result = NULL;
    }
    karl_arena_free(&call->arena);
    Py_XDECREF(host->borrowed);
    Py_XDECREF(host->answer);
    return result;
}
