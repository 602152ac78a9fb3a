#include "doc/jobs.h"

#include "base/threads.h"

#include <stdatomic.h>

typedef struct crew crew;

// One thread's.
typedef struct {
    karl_call call; // first, so that either stands for the other
    karl_progress progress;
    crew *all;
    size_t job;      // the latest
    size_t reported; // of its progress
} hand;

struct crew {
    karl_progress *progress; // the caller's
    karl_job *job;
    void *context;
    hand *hands[KARL_MOST_THREADS];
    atomic_size_t next_hand, next_job, done;
    atomic_size_t end; // the first job that is not needed: past the last, or one that has failed
};

static void end_at(crew *all, size_t job) {
    size_t end = atomic_load(&all->end);
    while (job < end && !atomic_compare_exchange_weak(&all->end, &end, job)) {
    }
}

static void hand_in_progress(hand *self) {
    atomic_fetch_add(&self->all->done, self->progress.done - self->reported);
    self->reported = self->progress.done;
}

// What a job has for a host. It may be working on a copy of the worker's progress.
static bool report(karl_call *call, const karl_value *callback, const char *stage, size_t done,
                   size_t total) {
    (void)callback;
    (void)stage;
    (void)total;
    hand *self = (hand *)call;
    self->progress.done = done;
    hand_in_progress(self);
    return true;
}

static bool is_needed(const hand *self) {
    return self->job < atomic_load(&self->all->end);
}

static bool check_interrupt(karl_call *call) {
    return is_needed((const hand *)call) || karl_call_abandon(call);
}

static void work(void *context) {
    crew *all = context;
    hand *self = all->hands[atomic_fetch_add(&all->next_hand, 1)];
    karl_worker worker = {&self->call, &self->progress, NULL};
    for (;;) {
        self->job = atomic_fetch_add(&all->next_job, 1);
        if (!is_needed(self)) {
            break;
        }
        if (!all->job(&worker, all->context, self->job)) {
            end_at(all, self->job);
            break;
        }
    }
    hand_in_progress(self);
}

static void watch(void *context) {
    crew *all = context;
    all->progress->done = atomic_load(&all->done);
    if (!karl_call_failed(all->progress->call) && !karl_progress_poll(all->progress)) {
        end_at(all, 0);
    }
}

static void free_hand(void *piece) {
    karl_arena_free(&((hand *)piece)->call.arena);
}

static hand *new_hand(crew *all) {
    static const karl_host HOST = {.report = report, .check_interrupt = check_interrupt};
    hand *made = karl_arena_alloc_owner(&all->progress->call->arena, sizeof *made, free_hand);
    if (made) {
        karl_call_init(&made->call, NULL, 0);
        made->call.host = &HOST;
        made->all = all;
        made->progress = *all->progress;
        made->progress.call = &made->call;
        made->progress.done = 0;
    }
    return made;
}

// The caller takes over the fate of the job at the end, if there is one, or else of all; and any
// later lack of memory, since it goes on to use what they made.
static void dismiss(hand *worker, size_t count, karl_call *call) {
    size_t end = atomic_load(&worker->all->end);
    worker->call.host = NULL;
    worker->call.arena.served = &call->arena;
    if (end < count && worker->job != end) {
        return;
    }
    if (worker->call.arena.exhausted) {
        karl_arena_exhaust(&call->arena);
    } else if (worker->call.error.code != KARL_NO_ERROR) {
        call->error = worker->call.error;
    }
}

static bool work_alone(karl_progress *progress, size_t count, karl_job *job, void *context) {
    karl_worker worker = {progress->call, progress, NULL};
    for (size_t i = 0; i < count; i++) {
        if (!job(&worker, context, i)) {
            return false;
        }
    }
    return true;
}

bool karl_run_jobs(karl_progress *progress, uint32_t threads, size_t count, karl_job *job,
                   void *context) {
    threads = count < threads ? (uint32_t)count : threads;
    if (threads <= 1) {
        return work_alone(progress, count, job, context);
    }
    crew all = {progress, job, context, .done = progress->done, .end = count};
    for (uint32_t i = 0; i < threads; i++) {
        if (!(all.hands[i] = new_hand(&all))) {
            return false;
        }
    }
    if (karl_run_threads(threads, work, watch, &all) == 0) {
        return work_alone(progress, count, job, context);
    }
    for (uint32_t i = 0; i < threads; i++) {
        dismiss(all.hands[i], count, progress->call);
    }
    progress->done = atomic_load(&all.done);
    return atomic_load(&all.end) == count && !karl_call_failed(progress->call);
}
