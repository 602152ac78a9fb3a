// The highest and lowest of many numbers, in loops that compilers vectorise.
#ifndef KARL_SCHED_EXTREMES_H
#define KARL_SCHED_EXTREMES_H

#include <stddef.h>
#include <stdint.h>

// No score is below 0.
int32_t karl_highest_score(const int32_t *scores, size_t count);

typedef struct {
    double least, most;
} karl_extent;

// Of at least one number.
karl_extent karl_extent_of(const double *numbers, size_t count);

#endif
