// A KubeSchedulerConfiguration. Its other settings have no say in where a pod goes.
#include "cluster/settings.h"
#include "load/read.h"

static bool load_weights(const karl_loader *loader, const karl_value *map, const char *key,
                         int32_t most, karl_amounts *weights) {
    karl_values items;
    if (!karl_load_list(loader, map, key, &items)) {
        return false;
    }
    KARL_EACH (const karl_value, item, items) {
        karl_id name = KARL_NO_ID;
        int32_t weight = 0;
        if (!karl_load_symbol(loader, item, "name", &name) ||
            !karl_load_integer(loader, item, "weight", 0, most, &weight)) {
            return false;
        }
        if (name == KARL_NO_ID) {
            return karl_fail(loader->call, KARL_MISSING_FIELD, item, "each of %s needs a name",
                             key);
        }
        (void)KARL_APPEND(loader->cluster->store, weights,
                          ((karl_amount){name, weight > 0 ? weight : 1}));
    }
    return true;
}

static bool load_plugin_sets(const karl_loader *loader, const karl_value *profile,
                             karl_plugin_set *sets) {
    static const char *const POINTS[KARL_POINT_COUNT] = {"multiPoint", "filter", "postFilter",
                                                         "score"};
    enum { MOST_WEIGHT = 1000000 }; // so that a total stays within 32 bits
    const karl_value *plugins = NULL;
    bool is_read = karl_load_map(loader, profile, "plugins", &plugins);
    for (size_t i = 0; is_read && i < KARL_POINT_COUNT; i++) {
        const karl_value *set = NULL;
        is_read = karl_load_map(loader, plugins, POINTS[i], &set) &&
                  load_weights(loader, set, "enabled", MOST_WEIGHT, &sets[i].enabled) &&
                  load_weights(loader, set, "disabled", MOST_WEIGHT, &sets[i].disabled);
    }
    return is_read;
}

static bool load_shape(const karl_loader *loader, const karl_value *map, karl_shape *shape) {
    karl_values points;
    if (!karl_load_list(loader, map, "shape", &points)) {
        return false;
    }
    KARL_EACH (const karl_value, given, points) {
        karl_shape_point point = {0};
        if (!karl_load_integer(loader, given, "utilization", 0, 100, &point.utilization) ||
            !karl_load_integer(loader, given, "score", 0, 10, &point.score)) {
            return false;
        }
        if (shape->count > 0 && point.utilization <= shape->items[shape->count - 1].utilization) {
            return karl_fail(loader->call, KARL_INVALID_NUMBER, given,
                             "a shape's utilization must rise from point to point");
        }
        point.score *= 10;
        (void)KARL_APPEND(loader->cluster->store, shape, point);
    }
    return true;
}

static bool load_fit(const karl_loader *loader, const karl_value *args,
                     karl_profile_settings *settings) {
    static const char *const TYPES[] = {"LeastAllocated", "MostAllocated",
                                        "RequestedToCapacityRatio", NULL};
    const karl_value *strategy = NULL;
    int type = KARL_LEAST_ALLOCATED;
    if (!karl_load_map(loader, args, "scoringStrategy", &strategy) ||
        !karl_load_choice(loader, strategy, "type", TYPES, &type) ||
        !load_weights(loader, strategy, "resources", 100, &settings->resource_weights) ||
        !load_shape(loader, KARL_GET(strategy, "requestedToCapacityRatio"), &settings->shape) ||
        !karl_load_symbols(loader, args, "ignoredResources", &settings->ignored_resources) ||
        !karl_load_symbols(loader, args, "ignoredResourceGroups", &settings->ignored_groups)) {
        return false;
    }
    settings->strategy = (karl_scoring_strategy)type;
    return type != KARL_REQUESTED_TO_CAPACITY || settings->shape.count > 0 ||
           karl_fail(loader->call, KARL_MISSING_FIELD, strategy,
                     "this strategy needs requestedToCapacityRatio.shape");
}

static bool load_default_spreads(const karl_loader *loader, const karl_value *list,
                                 const karl_pod_rules **rules) {
    static const char *const KEYS[] = {"topologySpreadConstraints", NULL};
    static const karl_value NONE = {.kind = KARL_LIST};
    if (!karl_load_rules_at(loader, KEYS, list->kind == KARL_NULL ? &NONE : list, rules)) {
        return false;
    }
    for (uint32_t i = 0; i < (*rules)->spreads.count; i++) {
        if (!(*rules)->spreads.items[i].pods.is_none) {
            karl_error_set(loader->call, KARL_INVALID_FIELD, &list->items[i],
                           "a default constraint takes no labelSelector");
            return karl_hint(loader->call,
                             "the scheduler takes it from each pod's Services and controller");
        }
    }
    return true;
}

static bool load_spread(const karl_loader *loader, const karl_value *args,
                        karl_profile_settings *settings) {
    static const char *const TYPES[] = {"System", "List", NULL};
    const karl_value *list = KARL_GET(args, "defaultConstraints");
    int is_list = 0;
    if (!karl_load_choice(loader, args, "defaultingType", TYPES, &is_list)) {
        return false;
    }
    return is_list ? load_default_spreads(loader, list, &settings->default_spreads)
                   : list->count == 0 || karl_fail(loader->call, KARL_INVALID_FIELD, list,
                                                   "defaultConstraints need defaultingType: List");
}

static bool load_arguments(const karl_loader *loader, const karl_value *config,
                           karl_profile_settings *settings) {
    static const char *const NODE_AFFINITY[] = {"affinity", "nodeAffinity", NULL};
    const karl_value *name = KARL_GET(config, "name");
    const karl_value *args = NULL;
    if (!karl_load_map(loader, config, "args", &args)) {
        return false;
    }
    if (karl_value_is_text(name, KARL_STR("NodeResourcesFit"))) {
        return load_fit(loader, args, settings);
    }
    if (karl_value_is_text(name, KARL_STR("NodeResourcesBalancedAllocation"))) {
        return load_weights(loader, args, "resources", 1, &settings->balanced_resources);
    }
    if (karl_value_is_text(name, KARL_STR("NodeAffinity"))) {
        return karl_load_rules_at(loader, NODE_AFFINITY, KARL_GET(args, "addedAffinity"),
                                  &settings->added_affinity);
    }
    if (karl_value_is_text(name, KARL_STR("InterPodAffinity"))) {
        return karl_load_integer(loader, args, "hardPodAffinityWeight", 0, 100,
                                 &settings->hard_affinity_weight) &&
               karl_load_flag(loader, args, "ignorePreferredTermsOfExistingPods",
                              &settings->ignores_others_preferences);
    }
    if (karl_value_is_text(name, KARL_STR("PodTopologySpread"))) {
        return load_spread(loader, args, settings);
    }
    return !karl_value_is_text(name, KARL_STR("VolumeBinding")) ||
           load_shape(loader, args, &settings->storage_shape);
}

static bool load_profile(const karl_loader *loader, const karl_value *profile,
                         karl_scheduler_settings *all) {
    karl_profile_settings settings = KARL_DEFAULT_SETTINGS;
    karl_values configs = {0};
    bool is_read =
        (karl_value_is_map(profile) || profile == &KARL_ABSENT ||
         karl_fail_type(loader->call, KARL_INVALID_FIELD, profile, "a profile", "a mapping")) &&
        karl_load_symbol(loader, profile, "schedulerName", &settings.scheduler_name) &&
        load_plugin_sets(loader, profile, settings.plugins) &&
        karl_load_list(loader, profile, "pluginConfig", &configs);
    KARL_EACH (const karl_value, config, configs) {
        is_read = is_read && load_arguments(loader, config, &settings);
    }
    return is_read && KARL_APPEND(loader->cluster->store, &all->profiles, settings);
}

// A cluster may run several schedulers, so each configuration adds to the profiles of earlier ones.
static bool load(karl_loader *loader, const karl_object *object) {
    karl_scheduler_settings all = {0};
    karl_values profiles;
    karl_values extenders;
    if (!karl_load_list(loader, object->path->value, "profiles", &profiles) ||
        !karl_load_list(loader, object->path->value, "extenders", &extenders) ||
        (profiles.count == 0 && !load_profile(loader, &KARL_ABSENT, &all))) {
        return false;
    }
    KARL_EACH (const karl_value, profile, profiles) {
        if (!load_profile(loader, profile, &all)) {
            return false;
        }
    }
    KARL_EACH (karl_profile_settings, profile, all.profiles) {
        profile->has_extenders = extenders.count > 0;
    }
    const karl_scheduler_settings *earlier = karl_cluster_get(
        loader->cluster, KARL_SCHEDULER_CONFIGURATION, KARL_SYMBOL_EMPTY, KARL_SYMBOL_EMPTY);
    for (uint32_t i = 0; earlier && i < earlier->profiles.count; i++) {
        (void)KARL_APPEND(loader->cluster->store, &all.profiles, earlier->profiles.items[i]);
    }
    return karl_cluster_put(loader->cluster, KARL_SCHEDULER_CONFIGURATION, KARL_SYMBOL_EMPTY,
                            KARL_SYMBOL_EMPTY, &all, sizeof all);
}

bool karl_cluster_set_default_spreads(karl_call *call, karl_cluster *cluster,
                                      const karl_value *list) {
    return karl_value_is_list(list)
               ? load_default_spreads(&(karl_loader){call, .cluster = cluster}, list,
                                      &cluster->default_spreads)
               : karl_fail(call, KARL_INVALID_ARGUMENT, list,
                           KARL_ARGUMENT("default_constraints") " must be a list, not %s",
                           karl_value_describe(call, list));
}

static const karl_kept_field FIELDS[] = {KARL_KEEP("profiles"), KARL_KEEP_EMPTY("extenders"),
                                         KARL_END_OF_FIELDS};

const karl_object_kind KARL_SCHEDULER_CONFIGURATION_KIND = {"kubescheduler.config.k8s.io",
                                                            "v1",
                                                            "KubeSchedulerConfiguration",
                                                            NULL,
                                                            KARL_SCHEDULER_CONFIGURATION,
                                                            load,
                                                            .fields = FIELDS};
