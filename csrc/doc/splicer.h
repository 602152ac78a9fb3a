// What the parts of a text edit share. Private to doc/splice*.c.
#ifndef KARL_DOC_SPLICER_H
#define KARL_DOC_SPLICER_H

#include "doc/layout.h"
#include "doc/render.h"
#include "doc/splice.h"

// Puts `size` bytes of the splicer's `additions` in the place of the text from `start` to `end`.
typedef struct {
    uint32_t start, end;
    size_t offset, size;
    uint32_t serial;
} karl_splice;

typedef KARL_ARRAY(karl_splice) karl_splices;

typedef struct {
    karl_arena *arena;
    karl_str text; // unless it is JSON, ends in a line break even if the original does not
    uint32_t original_size;
    karl_style style;
    karl_buffer additions;
    size_t spliced_size; // how much of `additions` belongs to earlier splices
    karl_splices splices;
    KARL_ARRAY(const karl_value *) opened; // containers that keep their place, but differ
    // The last block scalar that was left alone, and where its lines end, or the removed lines that
    // followed them.
    const karl_value *block_scalar;
    uint32_t block_scalar_end;
} karl_splicer;

// Replaces a range with what was written to `additions` since the last splice. Of two insertions
// at one place, the earlier comes first.
void karl_splice_range(karl_splicer *splicer, uint32_t start, uint32_t end);

// Each edits the parts of an OPENED container in place. If that can't be done it returns false,
// having done nothing, and the container is written anew.
bool karl_splice_block(karl_splicer *splicer, const karl_draft *draft);
bool karl_splice_flow(karl_splicer *splicer, const karl_draft *draft);
// The one of those that fits. False also for a draft that is not OPENED.
bool karl_splice_parts(karl_splicer *splicer, const karl_draft *draft);

// Gives a string under "|" a new text. False, having done nothing, for a label or any other value.
bool karl_splice_literal(karl_splicer *splicer, const karl_value *old, const karl_value *value);
// Replaces `old`, which follows the colon at `colon` after a key at `key_column`, in a block.
void karl_splice_after_key(karl_splicer *splicer, uint32_t colon, size_t key_column,
                           const karl_value *old, const karl_value *value);
// Replaces a value in place, on one line or, with `is_pretty`, as indented JSON.
void karl_splice_inline(karl_splicer *splicer, const karl_value *old, const karl_value *value,
                        bool is_pretty);

#endif
