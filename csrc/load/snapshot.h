// Cuts objects down to the `fields` of their kind, which is all that loading reads.
#ifndef KARL_LOAD_SNAPSHOT_H
#define KARL_LOAD_SNAPSHOT_H

#include "load/kinds.h"

// `page` is a list of that kind in JSON, as a server gives it. Sets `*items` to what is left of
// its items: each as JSON, after a comma and a line break. An error does not quote the page.
bool karl_snapshot_page(karl_call *call, const karl_object_kind *kind, karl_str page,
                        karl_str *items);

// One object in the same way, as JSON in the call's arena. `contents` is of its template's
// fingerprint.
bool karl_cut_object(karl_call *call, const karl_object_kind *kind, const karl_value *item,
                     uint64_t contents, karl_str *text);

#endif
