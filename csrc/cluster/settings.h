// The record of all the KubeSchedulerConfigurations of a cluster. It has no name.
#ifndef KARL_CLUSTER_SETTINGS_H
#define KARL_CLUSTER_SETTINGS_H

#include "cluster/cluster.h"

// Those that change where a pod goes.
typedef enum {
    KARL_MULTI_POINT,
    KARL_FILTER_POINT,
    KARL_POST_FILTER_POINT,
    KARL_SCORE_POINT,
    KARL_POINT_COUNT
} karl_extension_point;

typedef struct {
    karl_amounts enabled, disabled; // names, or "*", with weights
} karl_plugin_set;

typedef struct {
    int32_t utilization, score; // both from 0 to 100
} karl_shape_point;

typedef KARL_ARRAY(karl_shape_point) karl_shape;

typedef enum {
    KARL_LEAST_ALLOCATED,
    KARL_MOST_ALLOCATED,
    KARL_REQUESTED_TO_CAPACITY
} karl_scoring_strategy;

// An empty list or a NULL stands for the default.
typedef struct {
    karl_id scheduler_name;
    karl_plugin_set plugins[KARL_POINT_COUNT];
    bool has_extenders;

    // NodeResourcesFit
    karl_scoring_strategy strategy;
    karl_amounts resource_weights;
    karl_shape shape;
    karl_ids ignored_resources, ignored_groups; // in order
    // NodeResourcesBalancedAllocation
    karl_amounts balanced_resources;
    // NodeAffinity
    const karl_pod_rules *added_affinity;
    // InterPodAffinity
    int32_t hard_affinity_weight;
    bool ignores_others_preferences;
    // PodTopologySpread
    const karl_pod_rules *default_spreads;
    // VolumeBinding
    karl_shape storage_shape;
} karl_profile_settings;

#define KARL_DEFAULT_SETTINGS \
    { KARL_SYMBOL_DEFAULT_SCHEDULER, .hard_affinity_weight = 1 }

typedef struct {
    KARL_ARRAY(karl_profile_settings) profiles; // of two with one name, the first counts
} karl_scheduler_settings;

#endif
