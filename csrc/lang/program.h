// The `rules` argument of a call: its texts, and the rules in them.
#ifndef KARL_LANG_PROGRAM_H
#define KARL_LANG_PROGRAM_H

#include "doc/input.h"
#include "lang/rule.h"

typedef struct {
    KARL_ARRAY(karl_input) inputs;
    karl_rules rules;
    size_t size; // of all the text
} karl_program;

// Tells rule text, even mistyped or empty, from a manifest.
bool karl_opens_like_rules(karl_str text);
// `argument` is an input, or lists of inputs. Each is parsed on its own.
bool karl_program_read(karl_call *call, const karl_value *argument, karl_program *program);
// If the error comes from this program's text, gives it its place. Inputs that are no files are
// numbered as though each began on the line after the one before.
void karl_program_locate(karl_call *call, const karl_program *program, karl_error *error);

#endif
