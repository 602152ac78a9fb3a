// Why nodes are rejected: in the scheduler's words, and in full.
#ifndef KARL_SCHED_REASONS_H
#define KARL_SCHED_REASONS_H

#include "sched/fit.h"

// One reason why a node is rejected.
typedef struct {
    const karl_check *check;
    karl_str rule;           // in KARL; its data is NULL where no rule is to blame
    karl_id pod;             // the running pod that is in the way, or KARL_NO_ID
    const karl_taint *taint; // or NULL
    karl_str detail;         // a sentence
} karl_objection;

typedef bool karl_check_filter(karl_check_kind kind);

typedef KARL_ARRAY(karl_objection) karl_objections;

const char *karl_check_plugin(const karl_check *check);
// What the scheduler says of a node that fails the check.
void karl_check_add_reason(karl_buffer *out, const karl_cluster *cluster, const karl_check *check);
// Whether the pod stays Pending, after filtering; and if so, adds the scheduler's message.
bool karl_fit_add_message(karl_buffer *out, karl_fit *fit);

// Every objection to each node, by node, in the call's arena. Or NULL.
karl_objections *karl_fit_objections(karl_call *call, karl_fit *fit);
// Those to one node.
// `is_wanted` chooses among the checks, or is NULL for all.
karl_objections *karl_fit_objections_to(karl_call *call, karl_fit *fit, karl_id node,
                                        karl_check_filter *is_wanted);

// As kubectl writes one: key=value:Effect.
void karl_taint_add_text(karl_buffer *out, const karl_cluster *cluster, const karl_taint *taint);
// What a toleration of the taint names.
karl_taint_pattern karl_taint_as_pattern(const karl_cluster *cluster, const karl_taint *taint);
// As a quantity: 250m, 3Gi.
void karl_amount_add_text(karl_buffer *out, karl_amount amount);

#endif
