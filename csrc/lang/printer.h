// Canonical text. Parsing what this prints for a valid rule gives the rule back.
#ifndef KARL_LANG_PRINTER_H
#define KARL_LANG_PRINTER_H

#include "doc/sink.h"
#include "lang/rule.h"

void karl_print_rule(karl_buffer *out, const karl_rule *rule);
// Writes a list with the text of each rule.
void karl_emit_rule_texts(karl_arena *arena, const karl_rules *rules, karl_name key,
                          karl_sink *sink);

#endif
