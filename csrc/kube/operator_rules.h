// The rules that an operand's pods get beside those in its holder: those that it inherits from
// elsewhere in the manifest, and those that the operator makes.
#ifndef KARL_KUBE_OPERATOR_RULES_H
#define KARL_KUBE_OPERATOR_RULES_H

#include "kube/canonical.h"
#include "kube/operators.h"
#include "kube/validate.h"

// Turns the placement that was read from the workload into that of its pods. An error has its
// place.
bool karl_add_operator_rules(karl_call *call, const karl_workload *workload, karl_rigour rigour,
                             karl_placement *placement);

// Whether the operator made the pod term or spread constraint with this origin. Written ones are
// mappings, and the origin of these is the setting that calls for them.
static inline bool karl_is_operators_rule(const karl_workload *workload, karl_origin origin) {
    return workload->operand && origin && ((const karl_value *)origin)->kind != KARL_MAP;
}

// Whether the pods may get rules that karl_add_operator_rules() doesn't know.
bool karl_operator_rules_are_unsure(const karl_workload *workload);

// What the workload inherits as it stands. `*lender` is the holder that this is written in, or
// KARL_ABSENT.
bool karl_read_inherited(karl_call *call, const karl_workload *workload, karl_rigour rigour,
                         karl_placement *inherited, const karl_value **lender);
// The workload's `own` placement together with that.
bool karl_join_inherited(karl_call *call, const karl_workload *workload, karl_rigour rigour,
                         const karl_placement *own, karl_placement *both);
// Whether writing an entry in the list `written` would end the inheritance of the list `inherited`.
bool karl_displaces(const karl_workload *workload, karl_list_id written, karl_list_id inherited);
// ECK's anti-affinity for a node set that has no affinity.
bool karl_add_eck_default(karl_call *call, const karl_workload *workload,
                          karl_placement *placement);

// For `add_rules`.
typedef bool karl_rule_maker(karl_call *call, const karl_workload *workload,
                             karl_placement *placement);
karl_rule_maker karl_add_cloudnative_pg_rules, karl_add_eck_rules, karl_add_prometheus_rules,
    karl_add_rabbitmq_rules, karl_add_rook_mgr_rules, karl_add_rook_mon_rules,
    karl_add_strimzi_rules;

#endif
