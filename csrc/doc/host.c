#include "doc/host.h"

#include <math.h>
#include <time.h>

// Coming back to a busy host takes milliseconds, so short work never leaves it.
static const double SECONDS_BEFORE_LEAVING = 0.002;
static const double SECONDS_BETWEEN_REPORTS = 0.05;

static double seconds_now(void) {
    struct timespec now = {0};
    return timespec_get(&now, TIME_UTC) ? (double)now.tv_sec + (double)now.tv_nsec / 1e9 : 0;
}

bool karl_progress_begin(karl_call *call, const karl_value *callback, const char *stage,
                         karl_progress *progress) {
    double now = seconds_now();
    *progress = (karl_progress){call, callback, stage, .began = now, .reported = now};
    return callback->kind == KARL_NULL || callback->kind == KARL_CALLBACK ||
           karl_fail_type(call, KARL_INVALID_ARGUMENT, callback, "progress", "a function");
}

static void enter(karl_call *call) {
    if (call->host->enter) {
        call->host->enter(call);
    }
}

bool karl_may_go_on(karl_call *call) {
    if (!call->host) {
        return true;
    }
    enter(call);
    return !call->host->check_interrupt || call->host->check_interrupt(call);
}

bool karl_progress_end(karl_progress *progress) {
    karl_call *call = progress->call;
    return karl_may_go_on(call) && (!call->host || progress->callback->kind == KARL_NULL ||
                                    call->host->report(call, progress->callback, progress->stage,
                                                       progress->done, progress->total));
}

bool karl_progress_poll(karl_progress *progress) {
    const karl_host *host = progress->call->host;
    double now = seconds_now();
    // The clock may be set back.
    if (fabs(now - progress->reported) >= SECONDS_BETWEEN_REPORTS) {
        if (!karl_progress_end(progress)) {
            return false;
        }
        progress->reported = seconds_now();
    }
    if (host && host->leave && now - progress->began >= SECONDS_BEFORE_LEAVING) {
        host->leave(progress->call);
    }
    return true;
}

bool karl_progress_read(karl_progress *progress, const karl_value *callback, karl_str *piece) {
    enter(progress->call);
    return progress->call->host->read(progress->call, callback, piece) &&
           karl_progress_poll(progress);
}
