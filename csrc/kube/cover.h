// Whether several selectors together match all that another does.
#ifndef KARL_KUBE_COVER_H
#define KARL_KUBE_COVER_H

#include "lang/selector.h"

// Whether each pod of `narrow` matches one of the `wide` selectors, none of which is `none`. That
// can take many cases to tell. Each comes off `*effort`, and once it is spent the answer is no.
bool karl_selectors_cover(karl_arena *arena, karl_selectors wide, const karl_selector *narrow,
                          size_t *effort);

#endif
