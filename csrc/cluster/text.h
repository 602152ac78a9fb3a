// Taints and amounts, as people write them.
#ifndef KARL_CLUSTER_TEXT_H
#define KARL_CLUSTER_TEXT_H

#include "cluster/cluster.h"

// As kubectl writes one: key=value:Effect.
void karl_taint_add_text(karl_buffer *out, const karl_cluster *cluster, const karl_taint *taint);
// What a toleration of the taint names.
karl_taint_pattern karl_taint_as_pattern(const karl_cluster *cluster, const karl_taint *taint);
// As a quantity: 250m, 3Gi.
void karl_amount_add_text(karl_buffer *out, karl_amount amount);

// As the API server writes one in a message: 2, 250m, 50G.
void karl_quantity_add_text(karl_buffer *out, int64_t thousandths);

#endif
