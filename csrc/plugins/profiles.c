#include "plugins/profiles.h"

#include "cluster/notes.h"

enum { SCHEDULER = 1, KUBELET = 2 };

// The default profile, in the order of filtering. Each row has the plugin, who runs it, its weight,
// and the releases in which it scores.
// clang-format off
#define PLUGINS(X)                                                               \
    X(KARL_NODE_UNSCHEDULABLE, SCHEDULER, 0, KARL_EVERY_RELEASE)                 \
    X(KARL_NODE_NAME, SCHEDULER | KUBELET, 0, KARL_EVERY_RELEASE)                \
    X(KARL_TAINT_TOLERATION, SCHEDULER | KUBELET, 3, KARL_EVERY_RELEASE)         \
    X(KARL_NODE_AFFINITY, SCHEDULER | KUBELET, 2, KARL_EVERY_RELEASE)            \
    X(KARL_NODE_PORTS, SCHEDULER | KUBELET, 0, KARL_EVERY_RELEASE)               \
    X(KARL_NODE_RESOURCES_FIT, SCHEDULER | KUBELET, 1, KARL_EVERY_RELEASE)       \
    X(KARL_VOLUME_RESTRICTIONS, SCHEDULER, 0, KARL_EVERY_RELEASE)                \
    X(KARL_NODE_VOLUME_LIMITS, SCHEDULER, 0, KARL_EVERY_RELEASE)                 \
    X(KARL_VOLUME_BINDING, SCHEDULER | KUBELET, 1, KARL_STORAGE_CAPACITY_SCORE)  \
    X(KARL_VOLUME_ZONE, SCHEDULER, 0, KARL_EVERY_RELEASE)                        \
    X(KARL_POD_TOPOLOGY_SPREAD, SCHEDULER, 2, KARL_EVERY_RELEASE)                \
    X(KARL_INTER_POD_AFFINITY, SCHEDULER, 2, KARL_EVERY_RELEASE)                 \
    X(KARL_DYNAMIC_RESOURCES, SCHEDULER, 2, KARL_DEVICE_SCORE)                   \
    X(KARL_DEFAULT_PREEMPTION, SCHEDULER, 0, KARL_EVERY_RELEASE)                 \
    X(KARL_NODE_RESOURCES_BALANCED_ALLOCATION, SCHEDULER, 1, KARL_EVERY_RELEASE) \
    X(KARL_IMAGE_LOCALITY, SCHEDULER, 1, KARL_EVERY_RELEASE)                     \
    X(KARL_NODE_DECLARED_FEATURES, SCHEDULER, 0, KARL_EVERY_RELEASE)
// clang-format on

#define DECLARE(plugin, runners, weight, scores_in) extern const karl_plugin plugin;
PLUGINS(DECLARE)

typedef struct {
    const karl_plugin *plugin;
    unsigned runners;
    int32_t weight;
    karl_feature scores_in;
} default_use;

#define ROW(plugin, runners, weight, scores_in) {&(plugin), runners, weight, scores_in},
static const default_use DEFAULTS[] = {PLUGINS(ROW)};

_Static_assert(KARL_COUNT(DEFAULTS) < 64, "a cycle has a bit for each plugin");

static bool is_named(const karl_cluster *cluster, karl_id symbol, const char *name) {
    return karl_str_equal(karl_symbol_text(cluster, symbol), karl_str_of(name));
}

static const karl_amount *find_enabled(const karl_cluster *cluster, const karl_plugin_set *set,
                                       const char *name) {
    KARL_EACH (const karl_amount, enabled, set->enabled) {
        if (is_named(cluster, enabled->name, name)) {
            return enabled;
        }
    }
    return NULL;
}

// The plugin's weight at an extension point, where it would otherwise be `weight`. 0 is disabled.
static int32_t weight_at(const karl_cluster *cluster, const karl_plugin_set *set, const char *name,
                         int32_t weight) {
    const karl_amount *enabled = find_enabled(cluster, set, name);
    if (enabled) {
        return (int32_t)enabled->amount;
    }
    KARL_EACH (const karl_amount, disabled, set->disabled) {
        weight = is_named(cluster, disabled->name, name) || is_named(cluster, disabled->name, "*")
                     ? 0
                     : weight;
    }
    return weight;
}

static bool scores(const karl_cluster *cluster, const default_use *row) {
    return (row->plugin->score || row->plugin->score_requests) &&
           karl_cluster_has(cluster, row->scores_in);
}

static karl_profile default_profile(karl_arena *arena, const karl_cluster *cluster, unsigned runner,
                                    unsigned notes) {
    static const karl_profile_settings PLAIN = KARL_DEFAULT_SETTINGS;
    karl_plugin_use *uses = KARL_NEW(arena, karl_plugin_use, KARL_COUNT(DEFAULTS));
    uint32_t count = 0;
    for (const default_use *row = DEFAULTS; uses && row < DEFAULTS + KARL_COUNT(DEFAULTS); row++) {
        if (row->runners & runner) {
            uses[count++] = (karl_plugin_use){
                row->plugin, runner == SCHEDULER && scores(cluster, row) ? row->weight : 0, true};
        }
    }
    return (karl_profile){&PLAIN, {uses, count, count}, notes, runner == KUBELET};
}

static void add_plugin(karl_arena *arena, const karl_cluster *cluster, const default_use *row,
                       karl_profile *profile) {
    const karl_plugin *plugin = row->plugin;
    const karl_plugin_set *sets = profile->settings->plugins;
    int32_t everywhere = weight_at(cluster, &sets[KARL_MULTI_POINT], plugin->name,
                                   row->weight > 0 ? row->weight : 1);
    karl_extension_point point = plugin->post_filter ? KARL_POST_FILTER_POINT : KARL_FILTER_POINT;
    karl_plugin_use use = {
        plugin,
        scores(cluster, row) ? weight_at(cluster, &sets[KARL_SCORE_POINT], plugin->name, everywhere)
                             : 0,
        weight_at(cluster, &sets[point], plugin->name, everywhere) > 0};
    (void)(row->runners & SCHEDULER && (use.weight > 0 || use.filters) &&
           KARL_APPEND(arena, &profile->plugins, use));
}

static const default_use *find_default(const karl_cluster *cluster, karl_id name) {
    for (size_t i = 0; i < KARL_COUNT(DEFAULTS); i++) {
        if (is_named(cluster, name, DEFAULTS[i].plugin->name)) {
            return &DEFAULTS[i];
        }
    }
    return NULL;
}

// The built-in plugins that are not in the table have no say in where a pod goes.
static bool has_foreign_plugin(const karl_cluster *cluster, const karl_profile_settings *settings) {
    for (karl_extension_point point = 0; point < KARL_POINT_COUNT; point++) {
        KARL_EACH (const karl_amount, enabled, settings->plugins[point].enabled) {
            karl_id name = enabled->name;
            if (!find_default(cluster, name) && !is_named(cluster, name, "PrioritySort") &&
                !is_named(cluster, name, "DefaultBinder") &&
                !is_named(cluster, name, "SchedulingGates")) {
                return true;
            }
        }
    }
    return false;
}

// Plugins that are enabled as filters by name come first.
static karl_profile configured_profile(karl_arena *arena, const karl_cluster *cluster,
                                       const karl_profile_settings *settings) {
    karl_profile profile = {.settings = settings};
    const karl_plugin_set *filters = &profile.settings->plugins[KARL_FILTER_POINT];
    KARL_EACH (const karl_amount, enabled, filters->enabled) {
        const default_use *row = find_default(cluster, enabled->name);
        if (row && enabled == find_enabled(cluster, filters, row->plugin->name)) {
            add_plugin(arena, cluster, row, &profile);
        }
    }
    for (size_t i = 0; i < KARL_COUNT(DEFAULTS); i++) {
        if (!find_enabled(cluster, filters, DEFAULTS[i].plugin->name)) {
            add_plugin(arena, cluster, &DEFAULTS[i], &profile);
        }
    }
    profile.notes |=
        profile.settings->has_extenders || has_foreign_plugin(cluster, profile.settings)
            ? KARL_NOTE_SCHEDULER_NAME
            : 0;
    return profile;
}

const karl_profiles *karl_profiles_of(karl_arena *arena, const karl_cluster *cluster) {
    const karl_scheduler_settings *given = karl_cluster_get(cluster, KARL_SCHEDULER_CONFIGURATION,
                                                            KARL_SYMBOL_EMPTY, KARL_SYMBOL_EMPTY);
    karl_profiles all = {
        .unknown = default_profile(arena, cluster, SCHEDULER, KARL_NOTE_SCHEDULER_NAME),
        .kubelet = default_profile(arena, cluster, KUBELET, KARL_NOTE_NODE_NAME),
    };
    for (uint32_t i = 0; given && i < given->profiles.count; i++) {
        karl_profile profile = configured_profile(arena, cluster, &given->profiles.items[i]);
        (void)KARL_APPEND(arena, &all.named, profile);
    }
    // A configuration that has no profile of the default name is that of a second scheduler.
    (void)KARL_APPEND(arena, &all.named,
                      ((karl_profile){all.unknown.settings, .plugins = all.unknown.plugins}));
    return karl_array_copy(arena, &all, sizeof all);
}
