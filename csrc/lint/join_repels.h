// Recognises karl's own expansion of a REPEL in a manifest, so that lint judges the whole.
#ifndef KARL_LINT_JOIN_REPELS_H
#define KARL_LINT_JOIN_REPELS_H

#include "lang/rule.h"

// In lifted rules, turns each run such as PREFER nodes(a!=1); PREFER nodes(a=1, b!=2) back into
// REPEL nodes(a=1, b=2).
void karl_join_repels(karl_rules *rules);

#endif
