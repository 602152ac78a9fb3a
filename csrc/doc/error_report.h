// An error as a result.
#ifndef KARL_DOC_ERROR_REPORT_H
#define KARL_DOC_ERROR_REPORT_H

#include "doc/sink.h"

// For a person: where, why, the line with a caret, and the hint.
const char *karl_error_text(karl_arena *arena, const karl_error *error);

// Writes an error, or the lack of memory that overrides it, as a map: `code`, `message`, the whole
// report as `text`, and those of `hint`, `file`, `line`, `column` and `path` that it has.
// If it names an argument, `_command_text` is the report as the command shows it.
void karl_report_error(karl_call *call, const karl_error *error, karl_name key, karl_sink *sink);

#endif
