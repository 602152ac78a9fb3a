// A map that is kept as the stream that wrote it, to be written again in whole or in part.
//
// That takes a fraction of the time of making a host's own objects, most of which nobody reads.
#ifndef KARL_DOC_PACKED_H
#define KARL_DOC_PACKED_H

#include "base/limits.h"
#include "doc/sink.h"

typedef struct karl_packed karl_packed;

// The keys of its root must be names.
typedef struct {
    karl_sink sink;
    karl_call *call;
    karl_packed *packed;
    size_t opened_count;
    size_t depth;
    size_t opened_at[KARL_MAX_DEPTH]; // where each open container begins
} karl_packer;

// False when memory ran out.
bool karl_packer_init(karl_packer *packer, karl_call *call);
// What was written, which the call's arena holds.
karl_handle *karl_packer_handle(const karl_packer *packer);

// NULL for any other value.
const karl_packed *karl_packed_of(const karl_value *value);
void karl_unpack(const karl_packed *packed, karl_sink *sink);
// A null if there is no such member.
void karl_unpack_member(const karl_packed *packed, karl_str key, karl_sink *sink);

#endif
