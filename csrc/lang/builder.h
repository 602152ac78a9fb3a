// Rules from data. Nothing here is parsed, so a value can never add syntax.
#ifndef KARL_LANG_BUILDER_H
#define KARL_LANG_BUILDER_H

#include "doc/value.h"
#include "lang/rule.h"

// Adds the rule that a binding describes as
//
//     {"verb": "avoid", "targets": [TARGET, ...], "options": {"on": "node", ...}}
//     TARGET    {"target": "pods", "selectors": [SELECTOR, ...]}
//               {"target": "taints", "key": KEY or SELECTOR, "value": VALUE or null}
//               {"other": whatever stood in a target's place}
//     SELECTOR  {"labels": MAPPING}
//               {"test": "is_in", "key": KEY, "values": [VALUE, ...]}
//               {"test": "self"}, "all" or "none"; {"test": "label", "key": KEY}
//
// Options are in snake case, and a null one is absent. `namespace_selector` is a list of SELECTORs,
// and `on` is a string or the SELECTOR of a plain label.
bool karl_build_rule(karl_call *call, const karl_value *description, karl_rules *rules);

// Adds `key=value` for each entry of a map of strings, in order of key. A list gives `in`, if
// `allows_lists`.
bool karl_build_labels(karl_call *call, const karl_value *map, bool allows_lists,
                       karl_selector *selector);

#endif
