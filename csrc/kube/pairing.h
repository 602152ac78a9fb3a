// Which site on the old side of a diff became which on the new.
#ifndef KARL_KUBE_PAIRING_H
#define KARL_KUBE_PAIRING_H

#include "kube/sites.h"

typedef enum { KARL_BEFORE, KARL_AFTER, KARL_SIDE_COUNT } karl_side;

typedef struct {
    karl_site *site; // on the other side, or NULL
    bool is_guess;   // it has namesakes, and is no longer where it was
} karl_partner;

// Gives each side an array with the partner of each of its sites.
bool karl_pair_sites(karl_arena *arena, const karl_sites sides[KARL_SIDE_COUNT],
                     karl_partner *partners[KARL_SIDE_COUNT]);

#endif
