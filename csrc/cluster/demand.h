// Works out what a pod takes from its node.
#ifndef KARL_CLUSTER_DEMAND_H
#define KARL_CLUSTER_DEMAND_H

#include "cluster/cluster.h"
#include "doc/value.h"

// The id of the demand of a pod spec or a KubeVirt instance's spec, with more `notes`. A spec
// without containers stands for one container, with the `requests` that are given here.
bool karl_demand_read(karl_call *call, karl_cluster *cluster, const karl_value *spec,
                      const karl_value *requests, unsigned notes, karl_id *id);
bool karl_demand_keep(karl_call *call, karl_cluster *cluster, karl_demand *demand, karl_id *id);

// A mapping from resources to quantities, in the store.
bool karl_amounts_read(karl_call *call, karl_cluster *cluster, const karl_value *map,
                       karl_amounts *amounts);

static inline double karl_amount_of(const karl_amounts *amounts, karl_id name) {
    double found = 0;
    KARL_EACH (const karl_amount, amount, *amounts) {
        found = amount->name == name ? amount->amount : found;
    }
    return found;
}

#endif
