#include "sched/extremes.h"

#include "base/compiler.h"

KARL_WIDE static int32_t highest(const int32_t *scores, size_t count) {
    int32_t best = 0;
    for (size_t i = 0; i < count; i++) {
        best = scores[i] > best ? scores[i] : best;
    }
    return best;
}

int32_t karl_highest_score(const int32_t *scores, size_t count) {
    return highest(scores, count);
}

KARL_WIDE static karl_extent extent_of(const double *numbers, size_t count) {
    enum { LANES = 32 }; // compilers don't vectorise one running minimum of doubles
    double least[LANES];
    double most[LANES];
    for (size_t lane = 0; lane < LANES; lane++) {
        least[lane] = most[lane] = numbers[0];
    }
    for (size_t at = 0; at < count; at += LANES) {
        for (size_t lane = 0, used = count - at < LANES ? count - at : LANES; lane < used; lane++) {
            double number = numbers[at + lane];
            least[lane] = least[lane] < number ? least[lane] : number;
            most[lane] = most[lane] > number ? most[lane] : number;
        }
    }
    karl_extent extent = {least[0], most[0]};
    for (size_t lane = 1; lane < LANES; lane++) {
        extent.least = extent.least < least[lane] ? extent.least : least[lane];
        extent.most = extent.most > most[lane] ? extent.most : most[lane];
    }
    return extent;
}

karl_extent karl_extent_of(const double *numbers, size_t count) {
    return extent_of(numbers, count);
}
