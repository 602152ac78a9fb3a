// Overlays hold objects of the same name, and objects move between files. So sites pair off in
// rounds, from the surest sign to the weakest, and only where the sign leaves no choice.
#include "kube/pairing.h"

#include "base/intern.h"

typedef enum {
    SAME_FILE,
    SAME_FOLDER,
    SAME_LAST_FOLDER_AND_FILE,
    ANY_FILE,
    // A dump names the namespace that a manifest leaves to kubectl.
    NAMESPACE_LEFT_OUT,
    ROUND_COUNT,
} round_id;

// The sites that share a key.
typedef struct {
    uint32_t counts[KARL_SIDE_COUNT];
    uint32_t last[KARL_SIDE_COUNT];
} group;

typedef struct {
    karl_intern keys;
    KARL_ARRAY(group) by_key;
} grouping;

typedef struct {
    karl_arena *arena;
    const karl_sites *sides;
    karl_partner **partners;
    karl_buffer key;
    grouping namesakes;
} pairing;

// Each part follows its size, so that no text can pass for two parts.
static void add_part(karl_buffer *key, karl_str part) {
    karl_buffer_add(key, (karl_str){(const char *)&part.size, sizeof part.size});
    karl_buffer_add(key, part);
}

static void add_number(karl_buffer *key, uint32_t number) {
    add_part(key, (karl_str){(const char *)&number, sizeof number});
}

// An item with a name, such as a node set, stays itself when its list is reordered.
static void add_place(karl_buffer *key, const karl_path *base, const karl_path *path) {
    for (; path != base; path = path->parent) {
        karl_str name = path->key;
        name = name.data ? name : karl_value_str_or_empty(KARL_GET(path->value, "name"));
        name = name.size > 0 ? name : karl_value_str_or_empty(KARL_GET(path->value, "groupName"));
        add_part(key, name);
        add_number(key, name.size > 0 ? 0 : path->index);
    }
}

static void start_key(karl_buffer *key, const karl_site *site, bool has_namespace) {
    const karl_workload *workload = &site->workload;
    const karl_object *object = workload->object;
    key->size = 0;
    add_number(key, site->type);
    if (object) {
        // Built-in kinds have moved between groups, while others share a name across groups.
        add_part(key, workload->kind ? KARL_STR("") : object->group);
        add_part(key, object->kind);
        add_part(key, has_namespace ? object->namespace_name : KARL_STR(""));
        add_part(key, object->name);
        const char *alias = workload->layout ? workload->layout->alias : NULL;
        add_part(key, karl_str_of(alias ? alias : ""));
        add_place(key, object->path, workload->holder);
    }
}

// Puts the site in the group of the current key. NULL when memory ran out.
static const group *join(pairing *in, grouping *groups, karl_side side, uint32_t index) {
    karl_id id = karl_intern_keep(in->arena, &groups->keys, in->arena, karl_buffer_str(&in->key));
    if (in->arena->exhausted ||
        (id == groups->by_key.count && !KARL_APPEND(in->arena, &groups->by_key, (group){0}))) {
        return NULL;
    }
    group *joined = &groups->by_key.items[id];
    joined->counts[side]++;
    joined->last[side] = index;
    return joined;
}

static bool has_name(const karl_site *site) {
    return site->workload.object && site->workload.object->name.size > 0;
}

static bool takes_part(const karl_site *site, round_id round) {
    switch (round) {
    case SAME_FOLDER:
    case NAMESPACE_LEFT_OUT:
        return has_name(site);
    case ANY_FILE:
        return site->type != KARL_SITE_FILE;
    default:
        return true;
    }
}

static karl_str scope_of(const karl_site *site, round_id round) {
    karl_str folder = site->relative_file;
    karl_str_take_last(&folder, '/');
    switch (round) {
    case SAME_FILE:
        return site->relative_file;
    case SAME_FOLDER:
        return folder;
    case SAME_LAST_FOLDER_AND_FILE:
        return karl_str_between(karl_str_take_last(&folder, '/').data,
                                karl_str_end(site->relative_file));
    default:
        return KARL_STR("");
    }
}

static bool has_namesakes(pairing *in, const karl_site *site) {
    start_key(&in->key, site, true);
    karl_id id = karl_intern_find(&in->namesakes.keys, karl_buffer_str(&in->key));
    const group *all = id < in->namesakes.by_key.count ? &in->namesakes.by_key.items[id] : NULL;
    return all && (all->counts[KARL_BEFORE] > 1 || all->counts[KARL_AFTER] > 1);
}

static void pair_off(pairing *in, const group *both, round_id round) {
    karl_site *before = &in->sides[KARL_BEFORE].items[both->last[KARL_BEFORE]];
    karl_site *after = &in->sides[KARL_AFTER].items[both->last[KARL_AFTER]];
    if (round == NAMESPACE_LEFT_OUT && before->workload.object->namespace_name.size > 0 &&
        after->workload.object->namespace_name.size > 0) {
        return;
    }
    // Values have no name but that of their file, and a patch has its base's.
    bool needs_folder = after->workload.nature == KARL_PATCH || has_namesakes(in, before) ||
                        has_namesakes(in, after);
    bool is_guess = !karl_str_equal(before->relative_file, after->relative_file) &&
                    (!has_name(after) || (needs_folder && round != SAME_FOLDER));
    in->partners[KARL_BEFORE][both->last[KARL_BEFORE]] = (karl_partner){after, is_guess};
    in->partners[KARL_AFTER][both->last[KARL_AFTER]] = (karl_partner){before, is_guess};
}

static bool play(pairing *in, round_id round) {
    grouping groups = {0};
    grouping repeats = {0};
    for (karl_side side = 0; side < KARL_SIDE_COUNT; side++) {
        for (uint32_t i = 0; i < in->sides[side].count; i++) {
            const karl_site *site = &in->sides[side].items[i];
            if (in->partners[side][i].site || !takes_part(site, round)) {
                continue;
            }
            start_key(&in->key, site, round != NAMESPACE_LEFT_OUT);
            add_part(&in->key, scope_of(site, round));
            // Namesakes in one file or stream pair off in their order.
            const group *earlier = round == SAME_FILE ? join(in, &repeats, side, i) : NULL;
            add_number(&in->key, earlier ? earlier->counts[side] : 0);
            if (!join(in, &groups, side, i)) {
                return false;
            }
        }
    }
    KARL_EACH (const group, both, groups.by_key) {
        if (both->counts[KARL_BEFORE] == 1 && both->counts[KARL_AFTER] == 1) {
            pair_off(in, both, round);
        }
    }
    return true;
}

bool karl_pair_sites(karl_arena *arena, const karl_sites sides[KARL_SIDE_COUNT],
                     karl_partner *partners[KARL_SIDE_COUNT]) {
    pairing in = {arena, sides, partners, .key = karl_buffer_in(arena)};
    for (karl_side side = 0; side < KARL_SIDE_COUNT; side++) {
        partners[side] = KARL_ZEROS(arena, karl_partner, sides[side].count);
        for (uint32_t i = 0; i < sides[side].count; i++) {
            start_key(&in.key, &sides[side].items[i], true);
            join(&in, &in.namesakes, side, i);
        }
    }
    for (round_id round = 0; round < ROUND_COUNT; round++) {
        if (arena->exhausted || !play(&in, round)) {
            return false;
        }
    }
    return !arena->exhausted;
}
