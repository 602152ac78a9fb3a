// Hashes that are the same for a manifest and for what the API server stored of it: keys may come
// in any order, a default may be left out, and a quantity may be spelt any way.
#ifndef KARL_LOAD_FINGERPRINT_H
#define KARL_LOAD_FINGERPRINT_H

#include "doc/value.h"

// Where a cut-down object keeps the `contents` of the template that it once had.
#define KARL_CONTENTS_FIELD "karlContents"
// And what karl_fingerprint_claim_metadata() gave, unless that was 0.
#define KARL_CLAIM_METADATA_FIELD "karlClaimMetadata"

typedef struct {
    uint64_t contents; // all but its placement, which rules may change later
    uint64_t whole;
} karl_fingerprint;

// Of `object`'s pod template.
karl_fingerprint karl_fingerprint_template(karl_call *call, const karl_value *object,
                                           const karl_value *template);
// Of the labels and annotations of its volumeClaimTemplates.
uint64_t karl_fingerprint_claim_metadata(karl_call *call, const karl_value *object);
// Of the fields that the API server lets no update change.
uint64_t karl_fingerprint_immutable(karl_call *call, karl_str kind, const karl_value *object);

#endif
