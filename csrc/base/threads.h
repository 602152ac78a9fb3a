// Threads that end before the function that starts them returns.
#ifndef KARL_BASE_THREADS_H
#define KARL_BASE_THREADS_H

#include <stdint.h>

enum { KARL_MOST_THREADS = 256 };

// Runs `work` on each of `count` new threads, up to KARL_MOST_THREADS, or on as many as will start.
// Until all have ended, the calling thread runs `watch` about 100 times a second. Gives how many
// started.
uint32_t karl_run_threads(uint32_t count, void (*work)(void *context), void (*watch)(void *context),
                          void *context);

#endif
