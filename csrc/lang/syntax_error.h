// Words the parser's errors, and guesses what was meant. Each function returns false.
#ifndef KARL_LANG_SYNTAX_ERROR_H
#define KARL_LANG_SYNTAX_ERROR_H

#include "lang/lexer.h"
#include "lang/rule.h"

// The lexer stands on something other than what was `expected`. Where the token has a fault of its
// own, such as a curly quote, that is reported instead of `code` and `hint`, which may be NULL.
KARL_COLD bool karl_fail_unexpected(karl_call *call, const karl_lexer *lexer, karl_error_code code,
                                    const char *expected, const char *hint);

KARL_COLD bool karl_fail_verb(karl_call *call, const karl_lexer *lexer);
KARL_COLD bool karl_fail_target(karl_call *call, const karl_lexer *lexer, const karl_rule *rule);
KARL_COLD bool karl_fail_missing_on(karl_call *call, const karl_lexer *lexer);
// The lexer stands after a whole rule, on neither an option nor the rule's end.
KARL_COLD bool karl_fail_after_rule(karl_call *call, const karl_lexer *lexer,
                                    const karl_rule *rule);
// The lexer stands after `key`, on no operator.
KARL_COLD bool karl_fail_operator(karl_call *call, const karl_lexer *lexer, karl_word key);
// The lexer stands after an item of the list that `opener` began, on neither a comma nor its end.
KARL_COLD bool karl_fail_in_list(karl_call *call, const karl_lexer *lexer, const char *opener);
// The lexer stands where a key or value should. If nothing is there, `empty_hint` says how to mean
// that.
KARL_COLD bool karl_fail_missing_word(karl_call *call, const karl_lexer *lexer,
                                      const char *expected, const char *empty_hint);
// The field is unknown, or is one that only a FOR line can test.
KARL_COLD bool karl_fail_field(karl_call *call, karl_word field, bool is_after_for);
// FOR is not followed by "workloads".
KARL_COLD bool karl_fail_no_workloads(karl_call *call, const karl_lexer *lexer);
// A FOR line goes on after its selector.
KARL_COLD bool karl_fail_after_section(karl_call *call, const karl_lexer *lexer);

#endif
