// Canonical text. Parsing what this prints for a valid rule gives the rule back.
#ifndef KARL_LANG_PRINTER_H
#define KARL_LANG_PRINTER_H

#include "doc/sink.h"
#include "lang/program.h"

void karl_print_rule(karl_buffer *out, const karl_rule *rule);
void karl_print_statement(karl_buffer *out, const karl_statement *statement);
// Writes a list with the text of each rule.
void karl_emit_rule_texts(karl_arena *arena, const karl_rules *rules, karl_name key,
                          karl_sink *sink);
// The same, with the text of each FOR line in its place.
void karl_emit_program_texts(karl_arena *arena, const karl_program *program, karl_name key,
                             karl_sink *sink);

#endif
