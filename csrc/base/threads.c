#define _POSIX_C_SOURCE 200809L // NOLINT(bugprone-reserved-identifier): POSIX asks for it

#include "base/threads.h"

#include <pthread.h>
#include <stdbool.h>
#include <time.h>

// Some C libraries give a thread far less than the deepest document needs.
enum { STACK_BYTES = 4 << 20 };

typedef struct {
    void (*work)(void *context);
    void *context;
    pthread_mutex_t lock;
    pthread_cond_t one_has_ended;
    uint32_t ended_count;
} team;

static void *run(void *given) {
    team *all = given;
    all->work(all->context);
    pthread_mutex_lock(&all->lock);
    all->ended_count++;
    pthread_cond_signal(&all->one_has_ended);
    pthread_mutex_unlock(&all->lock);
    return NULL;
}

// On the clock that is never set back.
static bool init_condition(pthread_cond_t *condition) {
    pthread_condattr_t attributes;
    if (pthread_condattr_init(&attributes) != 0) {
        return false;
    }
    bool is_made = pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC) == 0 &&
                   pthread_cond_init(condition, &attributes) == 0;
    pthread_condattr_destroy(&attributes);
    return is_made;
}

static uint32_t start(team *all, pthread_t *threads, uint32_t count) {
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0) {
        return 0;
    }
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    uint32_t started = 0;
    while (started < count && pthread_create(&threads[started], &attributes, run, all) == 0) {
        started++;
    }
    pthread_attr_destroy(&attributes);
    return started;
}

// Whether that many have ended, after a short wait for it.
static bool have_ended(team *all, uint32_t count) {
    enum { WAIT = 10 * 1000 * 1000, SECOND = 1000 * 1000 * 1000 }; // in nanoseconds
    struct timespec deadline = {0};
    clock_gettime(CLOCK_MONOTONIC, &deadline);
    deadline.tv_sec += (deadline.tv_nsec + WAIT) / SECOND;
    deadline.tv_nsec = (deadline.tv_nsec + WAIT) % SECOND;
    pthread_mutex_lock(&all->lock);
    while (all->ended_count < count &&
           pthread_cond_timedwait(&all->one_has_ended, &all->lock, &deadline) == 0) {
    }
    bool is_over = all->ended_count == count;
    pthread_mutex_unlock(&all->lock);
    return is_over;
}

uint32_t karl_run_threads(uint32_t count, void (*work)(void *context), void (*watch)(void *context),
                          void *context) {
    team all = {work, context, .lock = PTHREAD_MUTEX_INITIALIZER};
    if (!init_condition(&all.one_has_ended)) {
        return 0;
    }
    pthread_t threads[KARL_MOST_THREADS];
    uint32_t started = start(&all, threads, count);
    while (!have_ended(&all, started)) {
        watch(context);
    }
    for (uint32_t i = 0; i < started; i++) {
        pthread_join(threads[i], NULL);
    }
    pthread_cond_destroy(&all.one_has_ended);
    pthread_mutex_destroy(&all.lock);
    return started;
}
