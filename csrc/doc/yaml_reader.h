// Reads YAML as kubectl does, from libyaml's events.
#ifndef KARL_DOC_YAML_READER_H
#define KARL_DOC_YAML_READER_H

#include "doc/host.h"
#include "doc/tree.h"

// One use of an anchor.
typedef struct {
    karl_value value; // its span is the alias
    uint32_t anchor_start, anchor_end;
    bool is_in_flow;
} karl_alias;

typedef KARL_ARRAY(karl_alias) karl_aliases;

// What has been read of a file, in values, with a long string counted as several. It limits what
// aliases may add.
typedef struct {
    size_t written, aliased;
} karl_yaml_weight;

typedef struct {
    karl_yaml_weight weight; // the caller sets this, to zeros at a file's start
    karl_progress *progress; // and this, which counts bytes and may be NULL
    karl_values roots;       // one for each document
    karl_aliases aliases;
    bool has_anchors;
} karl_yaml;

// An alias shares the parts of its anchor's value, so nothing is expanded. An error's origin is in
// the text, which begins on `first_line` of its file.
bool karl_yaml_read(karl_call *call, karl_str text, size_t first_line, karl_yaml *yaml);

#endif
