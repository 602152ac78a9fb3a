// A placement to rules.
#ifndef KARL_KUBE_LIFT_H
#define KARL_KUBE_LIFT_H

#include "kube/placement.h"

// Adds rules that lower to an equivalent placement, in the order of its fields. They share its
// parts, and its origins.
bool karl_lift(karl_call *call, const karl_placement *placement, karl_rules *rules);

// Each adds the rule for one entry.
bool karl_lift_pod_term(karl_call *call, karl_verb verb, const karl_pod_term *term,
                        karl_rules *rules);
bool karl_lift_spread(karl_call *call, const karl_spread *spread, karl_rules *rules);

#endif
