// What long work asks of the language that called it: to hear of progress, to be interrupted, to
// let its other threads run, and to read files.
#ifndef KARL_DOC_HOST_H
#define KARL_DOC_HOST_H

#include "doc/value.h"

// A method that returns false has failed the call. `read` may also jump out of the core, as Lua's
// does, so whoever calls it must own nothing but what the call's arena frees. The others always
// return, since threads may be at work meanwhile.
typedef struct karl_host {
    bool (*report)(karl_call *call, const karl_value *callback, const char *stage, size_t done,
                   size_t total);
    // The next bytes of a file, which last until the next read. None means the end.
    bool (*read)(karl_call *call, const karl_value *callback, karl_str *piece);
    // The rest may be NULL. After `leave` the host's sink and other methods are out of bounds until
    // `enter`. Either may be repeated.
    void (*leave)(karl_call *call);
    void (*enter)(karl_call *call);
    bool (*check_interrupt)(karl_call *call);
    bool unpacks_reports; // so a question gives it a handle, for karl_report_read()
} karl_host;

// Ends the call for a reason that only the host knows, such as an exception, and gives false. The
// core takes it for a lack of memory, which is the one failure that it never recovers from.
static inline bool karl_call_abandon(karl_call *call) {
    karl_arena_exhaust(&call->arena);
    return false;
}

typedef struct {
    karl_call *call;
    const karl_value *callback; // a null if nobody listens
    const char *stage;
    size_t done, total; // the worker keeps these up to date; a total of 0 is unknown
    unsigned steps;
    double began, reported; // in seconds
} karl_progress;

// `callback` is the caller's `progress` option, which this checks.
bool karl_progress_begin(karl_call *call, const karl_value *callback, const char *stage,
                         karl_progress *progress);
bool karl_progress_poll(karl_progress *progress);

// For each small step of the work. False if it must stop. Work that has taken a while leaves the
// host, so nothing may be written to the result until karl_progress_end().
static inline bool karl_progress_step(karl_progress *progress) {
    return ++progress->steps % 16 != 0 || karl_progress_poll(progress);
}

// For work that counts the bytes of a text, and has come to `offset`. `progress` may be NULL.
static inline bool karl_progress_reach(karl_progress *progress, size_t offset) {
    enum { BYTES_BETWEEN_POLLS = 64 << 10 };
    if (!progress || offset < progress->done + BYTES_BETWEEN_POLLS) {
        return true;
    }
    progress->done = offset;
    return karl_progress_poll(progress);
}

// Reads the next piece of a file, from within such work.
bool karl_progress_read(karl_progress *progress, const karl_value *callback, karl_str *piece);
// Enters the host again, and reports for the last time.
bool karl_progress_end(karl_progress *progress);

// For each turn of a loop that has no progress of its own to report. Enters the host, and gives
// false if the work must stop.
bool karl_may_go_on(karl_call *call);

#endif
