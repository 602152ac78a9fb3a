// Rule text to rules.
#ifndef KARL_LANG_PARSER_H
#define KARL_LANG_PARSER_H

#include "lang/rule.h"
#include "lang/section.h"

// Adds the rules and the FOR lines in `text`, which is UTF-8. They borrow from it, and their
// origins point into it.
bool karl_parse_rules(karl_call *call, karl_str text, karl_rules *rules, karl_sections *sections);

#endif
