// Rules to a sound placement.
#ifndef KARL_KUBE_LOWER_H
#define KARL_KUBE_LOWER_H

#include "kube/kinds.h"
#include "kube/placement.h"

// `self` is the workload's own selector. It has no requirements when that is unknown.
bool karl_lower(karl_call *call, const karl_rules *rules, const karl_selector *self,
                karl_placement *placement);
// The same for rules of several sections of a policy. Where two sections are about the same thing,
// such as the weight of one term, the later counts; or with `keeps_all`, both stay.
bool karl_lower_sections(karl_call *call, const karl_rules *rules, const karl_selector *self,
                         bool keeps_all, karl_placement *placement);
// Finds every fault that does not depend on the workload: `self` is left as it is, and each section
// stands alone.
bool karl_check_rules(karl_call *call, const karl_rules *rules);
karl_field karl_field_of_verb(karl_verb verb);
// Fails at the first rule that belongs to a field other than `affinity`.
bool karl_check_only_affinity(karl_call *call, const karl_rules *rules);

#endif
