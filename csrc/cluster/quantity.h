// Kubernetes' quantities: 250m, 1.5Gi, 129e6.
#ifndef KARL_CLUSTER_QUANTITY_H
#define KARL_CLUSTER_QUANTITY_H

#include "cluster/cluster.h"
#include "doc/value.h"

// In thousandths, rounded up as the API server does. One too large for that reads as INT64_MAX.
bool karl_read_quantity(karl_call *call, const karl_value *value, int64_t *thousandths);

// As a karl_amount has it.
static inline double karl_in_units(karl_id resource, int64_t thousandths) {
    int64_t units = thousandths / 1000 + (thousandths % 1000 > 0);
    return (double)(resource == KARL_SYMBOL_CPU ? thousandths : units);
}

#endif
