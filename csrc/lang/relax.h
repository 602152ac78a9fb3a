// Turns hard rules into preferences.
#ifndef KARL_LANG_RELAX_H
#define KARL_LANG_RELAX_H

#include "lang/rule.h"

// Adds the relaxed form of `rules` to `relaxed`. Each new rule keeps the origin of its source.
bool karl_relax_rules(karl_call *call, const karl_rules *rules, karl_rules *relaxed);

#endif
