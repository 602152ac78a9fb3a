// Parses what stands in brackets: words, selectors and taints. Each function starts on the opening
// bracket and ends after the closing one.
#ifndef KARL_LANG_PARSE_LIST_H
#define KARL_LANG_PARSE_LIST_H

#include "lang/lexer.h"
#include "lang/rule.h"

// What a selector chooses among. Namespaces are chosen as pods are.
typedef enum { KARL_AMONG_PODS, KARL_AMONG_NODES, KARL_AMONG_WORKLOADS } karl_selected;

bool karl_parse_words(karl_call *call, karl_lexer *lexer, karl_words *words);
bool karl_parse_selector(karl_call *call, karl_lexer *lexer, karl_selected selected,
                         karl_selector *selector);
bool karl_parse_taints(karl_call *call, karl_lexer *lexer, karl_rule *rule);

#endif
