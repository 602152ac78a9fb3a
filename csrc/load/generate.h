// Makes up nodes.
#ifndef KARL_LOAD_GENERATE_H
#define KARL_LOAD_GENERATE_H

#include "cluster/labels.h"

typedef struct {
    uint32_t regions, zones; // zones in all, which the regions share out in order
    uint32_t racks_per_zone; // 0 for no rack labels
    uint32_t nodes_per_zone;
    karl_words region_names, zone_names; // none, or one for each
    karl_amounts allocatable;            // in the cluster's store
    karl_label_set labels;               // more for every node, in any order
} karl_blueprint;

// Adds node-1, node-2 and so on, with numbers of one width, zone after zone. Seals the copy.
bool karl_generate_nodes(karl_call *call, karl_cluster *cluster, const karl_blueprint *blueprint);

#endif
