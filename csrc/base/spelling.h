// Finds the word that was probably meant.
#ifndef KARL_BASE_SPELLING_H
#define KARL_BASE_SPELLING_H

#include "base/error.h"

// Start with the `written` word and zeros, then offer each candidate.
typedef struct {
    karl_str written;
    karl_str best; // empty until a candidate comes close
    size_t distance;
} karl_spelling;

// Case, "_" and "-" make no difference, and two swapped letters are one slip.
void karl_spelling_consider(karl_spelling *spelling, karl_str candidate);
// Whether `written` is that close to `meant`, and no more than `slips` from it.
bool karl_spelling_is_within(karl_str written, karl_str meant, size_t slips);
// Gives the call's error the best candidate as its hint, or else `otherwise`. Returns false.
bool karl_spelling_hint(karl_call *call, const karl_spelling *spelling, const char *otherwise);

#endif
