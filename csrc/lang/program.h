// The `rules` argument of a call: its texts, and the rules in them.
#ifndef KARL_LANG_PROGRAM_H
#define KARL_LANG_PROGRAM_H

#include "doc/input.h"
#include "lang/rule.h"
#include "lang/section.h"

typedef struct {
    KARL_ARRAY(karl_input) inputs;
    karl_rules rules;
    karl_sections sections; // a program that has any is a policy
    size_t size;            // of all the text
} karl_program;

// A rule or a FOR line.
typedef struct {
    const karl_rule *rule; // one of these two is NULL
    const karl_section *section;
    uint32_t rules_seen, sections_seen;
} karl_statement;

// Moves `statement`, which starts as zeros, to the next in the text. False after the last.
bool karl_program_next(const karl_program *program, karl_statement *statement);

// Tells rule text, even mistyped or empty, from a manifest.
bool karl_opens_like_rules(karl_str text);
// `argument` is an input, or lists of inputs. Each is parsed on its own. A section goes on from one
// text to the next, as if they were lines, but neither into a file nor out of one.
bool karl_policy_read(karl_call *call, const karl_value *argument, karl_program *policy);
// The same, where the rules are for one placement, so that a policy is refused.
bool karl_program_read(karl_call *call, const karl_value *argument, karl_program *program);
// Takes the rules of one section off the front of `rest`, which has some.
karl_rules karl_rules_take_section(karl_rules *rest);
// If the error comes from this program's text, gives it its place. Inputs that are no files are
// numbered as though each began on the line after the one before.
void karl_program_locate(karl_call *call, const karl_program *program, karl_error *error);

#endif
