// Rewrites rule text canonically, and keeps its comments and paragraphs.
#ifndef KARL_LANG_FORMATTER_H
#define KARL_LANG_FORMATTER_H

#include "lang/program.h"

// Prints one rule a line, indented under its FOR line if it has one. A comment inside a rule moves
// above it. The program's rules may have been relaxed since it was read.
void karl_format_program(const karl_program *program, karl_str line_ending, karl_buffer *out);

#endif
