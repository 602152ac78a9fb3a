// Recognises karl's own expansion of a REPEL in a manifest, so that lint judges the whole.
#ifndef KARL_LINT_REFOLD_H
#define KARL_LINT_REFOLD_H

#include "lang/rule.h"

// In lifted rules, turns each run such as PREFER nodes(a!=1); PREFER nodes(a=1, b!=2) back into
// REPEL nodes(a=1, b=2).
void karl_refold_repels(karl_rules *rules);

#endif
