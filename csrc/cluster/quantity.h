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

typedef struct {
    karl_id name;
    int64_t thousandths;
} karl_quantity;

// Each resource once.
typedef KARL_ARRAY(karl_quantity) karl_quantities;

// -1 if the resource is not among them.
static inline int64_t karl_quantity_of(const karl_quantities *quantities, karl_id name) {
    KARL_EACH (const karl_quantity, quantity, *quantities) {
        if (quantity->name == name) {
            return quantity->thousandths;
        }
    }
    return -1;
}

// Adds those of `defaults` that are missing. A lack of memory shows in the arena.
void karl_quantities_default(karl_arena *arena, karl_quantities *quantities,
                             const karl_quantities *defaults);

// Sets each resource of a mapping, which `role` names.
bool karl_quantities_read(karl_call *call, karl_cluster *cluster, karl_arena *arena,
                          const karl_value *map, const char *role, karl_quantities *quantities);

// The same as amounts, in the store.
bool karl_amounts_read(karl_call *call, karl_cluster *cluster, const karl_value *map,
                       karl_amounts *amounts);

#endif
