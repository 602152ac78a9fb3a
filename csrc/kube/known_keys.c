#include "kube/known_keys.h"

#include "base/spelling.h"

#define KEY KARL_STR_INIT

static const struct {
    karl_str key, deprecated;
} KNOWN[] = {
    {KEY("kubernetes.io/hostname"), {0}},
    {KEY("kubernetes.io/os"), KEY("beta.kubernetes.io/os")},
    {KEY("kubernetes.io/arch"), KEY("beta.kubernetes.io/arch")},
    {KEY("topology.kubernetes.io/zone"), KEY("failure-domain.beta.kubernetes.io/zone")},
    {KEY("topology.kubernetes.io/region"), KEY("failure-domain.beta.kubernetes.io/region")},
    {KEY("topology.kubernetes.io/rack"), {0}},
    {KEY("node.kubernetes.io/instance-type"), KEY("beta.kubernetes.io/instance-type")},
    {KEY("node.kubernetes.io/windows-build"), {0}},
    {KEY("node-role.kubernetes.io/control-plane"), {0}},
};

karl_str karl_key_successor(karl_str key) {
    for (size_t i = 0; key.size > 0 && i < KARL_COUNT(KNOWN); i++) {
        if (karl_str_equal(key, KNOWN[i].deprecated)) {
            return KNOWN[i].key;
        }
    }
    return KARL_STR("");
}

karl_key_parts karl_key_split(karl_str key) {
    karl_str name = karl_str_cut(&key, '/');
    return name.data ? (karl_key_parts){key, name} : (karl_key_parts){KARL_STR(""), key};
}

static bool is_within_slips(karl_str written, karl_str meant, size_t slips) {
    if (written.size > meant.size + 2 || meant.size > written.size + 2) {
        return false;
    }
    return karl_spelling_is_within(written, meant, slips);
}

// Prefixes that people mix up. Vendors and CSI drivers have real zone labels under others.
static bool is_official(karl_str prefix) {
    static const karl_str PREFIXES[] = {
        KEY("kubernetes.io"),
        KEY("k8s.io"),
        KEY("beta.kubernetes.io"),
        KEY("node.kubernetes.io"),
        KEY("topology.kubernetes.io"),
        KEY("topology.k8s.io"),
        KEY("topology.beta.kubernetes.io"),
        KEY("failure-domain.kubernetes.io"),
    };
    return karl_str_is_among(prefix, PREFIXES, KARL_COUNT(PREFIXES));
}

// A short name allows fewer slips: topology.kubernetes.io/node is no misspelt zone.
static bool is_slip_for(karl_key_parts written, karl_str key) {
    // Either the prefix or the name is right.
    if (*written.prefix.data != *key.data &&
        (written.name.size == 0 || karl_str_end(written.name)[-1] != karl_str_end(key)[-1])) {
        return false;
    }
    karl_key_parts meant = karl_key_split(key);
    if (karl_str_equal(written.name, meant.name)) {
        return is_official(written.prefix) || is_within_slips(written.prefix, meant.prefix, 2);
    }
    size_t slips = meant.name.size < 8 ? meant.name.size / 4 : 2;
    return karl_str_equal(written.prefix, meant.prefix) &&
           is_within_slips(written.name, meant.name, slips);
}

karl_str karl_key_meant(karl_str key) {
    // RKE really spells it so.
    bool is_real = karl_str_equal(key, KARL_STR("node-role.kubernetes.io/controlplane"));
    for (size_t i = 0; !is_real && i < KARL_COUNT(KNOWN); i++) {
        is_real = karl_str_equal(key, KNOWN[i].key);
    }
    karl_key_parts written = karl_key_split(key);
    for (size_t i = 0; !is_real && written.prefix.size > 0 && i < KARL_COUNT(KNOWN); i++) {
        if (is_slip_for(written, KNOWN[i].key) ||
            (KNOWN[i].deprecated.size > 0 && is_slip_for(written, KNOWN[i].deprecated))) {
            return KNOWN[i].key;
        }
    }
    return KARL_STR("");
}

static karl_name current_name(const karl_topology *topology) {
    karl_word successor = {.text = karl_key_successor(topology->key.text)};
    return topology->well_known ? topology->well_known : karl_topology_of_key(successor).well_known;
}

bool karl_topology_holds_many_nodes(const karl_topology *topology) {
    karl_name name = current_name(topology);
    return name != KARL_NO_NAME && name != KARL_NAME_HOSTNAME_LABEL;
}

bool karl_topology_lies_within(const karl_topology *narrow, const karl_topology *wide) {
    return narrow->well_known == KARL_NAME_HOSTNAME_LABEL ||
           (current_name(narrow) == KARL_NAME_ZONE_LABEL &&
            current_name(wide) == KARL_NAME_REGION_LABEL);
}
