// Independent pieces of one call's work, spread over threads.
//
// A job may read what the call has made so far, and writes only to its worker and to a place for
// its result that is its alone. That result must not depend on which jobs its worker did before.
// Only the calling thread ever touches the host.
#ifndef KARL_DOC_JOBS_H
#define KARL_DOC_JOBS_H

#include "doc/host.h"

typedef struct {
    // The caller's own two, if it works alone. Else the worker's, and what it allocates lasts until
    // the caller's call ends.
    karl_call *call;
    karl_progress *progress;
    void *kept; // by one job for the next; NULL at first
} karl_worker;

// False if it has failed the worker's call, or if the work must stop.
typedef bool karl_job(karl_worker *worker, void *context, size_t index);

// Does the jobs from 0 up to `count`, on up to `threads` threads, and adds their progress to that
// of the caller. If some fail, the call gets the error of the first, as it would on one thread.
bool karl_run_jobs(karl_progress *progress, uint32_t threads, size_t count, karl_job *job,
                   void *context);

#endif
