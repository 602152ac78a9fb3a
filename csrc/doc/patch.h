// A settled draft as a patch.
#ifndef KARL_DOC_PATCH_H
#define KARL_DOC_PATCH_H

#include "doc/draft.h"
#include "doc/sink.h"

// RFC 6902. With `splits_paths`, a path is a list of keys and indexes, not a JSON Pointer.
bool karl_emit_json_patch(karl_call *call, const karl_draft *draft, bool splits_paths,
                          karl_sink *sink);
// RFC 7386: a null removes a field, and a list that differs is given whole.
bool karl_emit_merge_patch(karl_call *call, const karl_draft *draft, karl_sink *sink);

#endif
