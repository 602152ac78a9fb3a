// Which parts of a rule go together. The parser and the builder both ask here; what Kubernetes
// itself refuses is checked later, in kube/validate.h.
#ifndef KARL_LANG_GRAMMAR_H
#define KARL_LANG_GRAMMAR_H

#include "lang/rule.h"

bool karl_rule_set_target(karl_call *call, karl_rule *rule, karl_target target, karl_origin origin);
// Adds an empty selector to the rule: its first, or one after `or`.
karl_selector *karl_rule_add_alternative(karl_call *call, karl_rule *rule, karl_origin origin);
// Adds an option that has no value yet.
karl_option *karl_rule_add_option(karl_call *call, karl_rule *rule, karl_option_id id,
                                  karl_origin origin);
// Checks a rule that has all its parts.
bool karl_rule_check(karl_call *call, const karl_rule *rule);

// `*` or `none` stood beside other selectors.
bool karl_fail_not_alone(karl_call *call, karl_origin origin, bool is_none);

#endif
