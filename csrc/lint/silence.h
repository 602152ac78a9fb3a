// The three ways to silence a code: an argument, an annotation, and a comment.
#ifndef KARL_LINT_SILENCE_H
#define KARL_LINT_SILENCE_H

#include "lint/linter.h"

// Adds a code, several with commas between them, or a list of these. An unknown one is an error.
bool karl_read_ignored_codes(karl_call *call, const karl_value *argument, karl_code_set *codes);

// In the next two, an unknown code silences nothing: it may be that of a later release.

// The codes in the object's `karl/ignore` annotation.
karl_code_set karl_codes_ignored_by(const karl_object *object);
// Reads each "# karl: ignore CODE, ..." of bare rules. After a rule it silences that rule, and on a
// line of its own all of them.
void karl_lint_read_comments(karl_linter *linter);

#endif
