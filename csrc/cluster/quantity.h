// Kubernetes' quantities: 250m, 1.5Gi, 129e6.
#ifndef KARL_CLUSTER_QUANTITY_H
#define KARL_CLUSTER_QUANTITY_H

#include "doc/value.h"

// In thousandths, rounded up as the API server does. One too large for that reads as INT64_MAX.
bool karl_read_quantity(karl_call *call, const karl_value *value, int64_t *thousandths);

#endif
