// Makes the rule that a finding offers, from the one at fault. Each function takes NULL for a rule,
// and gives it when memory ran out.
//
// People apply a fix without a second thought, so it must keep what the rule was for. It never lets
// a pod onto a node, or beside another workload, that the rule kept it from, and never makes a hard
// rule soft. Where only giving something up would help, the finding has a hint and no fix.
#ifndef KARL_LINT_FIX_H
#define KARL_LINT_FIX_H

#include "lang/rule.h"

// A copy whose selectors and options can be changed.
karl_rule *karl_fix_copy(karl_arena *arena, const karl_rule *rule);
// A copy with only this selector.
karl_rule *karl_fix_select(karl_arena *arena, const karl_rule *rule, const karl_selector *selector);
// A copy that selects pods(self).
karl_rule *karl_fix_select_self(karl_arena *arena, const karl_rule *rule);
// A copy that tests, or spreads on, `meant` wherever it had the node label `written`.
karl_rule *karl_fix_rename(karl_arena *arena, const karl_rule *rule, karl_str written,
                           karl_str meant);

// These change a copy.
karl_rule *karl_fix_set_option(karl_arena *arena, karl_rule *copy, karl_option option);
// Adds a word to an option that takes a list.
karl_rule *karl_fix_add_word(karl_arena *arena, karl_rule *copy, karl_option_id id, karl_str text);
// Drops the options that the new verb does not take.
karl_rule *karl_fix_set_verb(karl_rule *copy, karl_verb verb);

#endif
