#include "lang/topology.h"

#include "base/spelling.h"

static const struct {
    karl_str short_name;
    karl_name key;
} TOPOLOGIES[] = {
    {KARL_STR_INIT("node"), KARL_NAME_HOSTNAME_LABEL},
    {KARL_STR_INIT("zone"), KARL_NAME_ZONE_LABEL},
    {KARL_STR_INIT("region"), KARL_NAME_REGION_LABEL},
    {KARL_STR_INIT("rack"), KARL_NAME_RACK_LABEL},
};

karl_topology karl_topology_of_key(karl_word key) {
    for (size_t i = 0; i < KARL_COUNT(TOPOLOGIES); i++) {
        if (karl_str_equal(key.text, KARL_NAME_TEXTS[TOPOLOGIES[i].key])) {
            return (karl_topology){key, TOPOLOGIES[i].key};
        }
    }
    return (karl_topology){key, KARL_NO_NAME};
}

bool karl_topology_looks_like_key(karl_str text) {
    return karl_str_has(text, '/') || karl_str_has(text, '.');
}

karl_name karl_topology_find(karl_str short_name) {
    for (size_t i = 0; i < KARL_COUNT(TOPOLOGIES); i++) {
        if (karl_str_is_keyword(short_name, TOPOLOGIES[i].short_name)) {
            return TOPOLOGIES[i].key;
        }
    }
    return KARL_NO_NAME;
}

karl_str karl_topology_short_name(const karl_topology *topology) {
    size_t i = 0;
    while (i + 1 < KARL_COUNT(TOPOLOGIES) && TOPOLOGIES[i].key != topology->well_known) {
        i++;
    }
    return TOPOLOGIES[i].short_name;
}

KARL_COLD static bool fail_unknown(karl_call *call, karl_word word) {
    karl_spelling spelling = {.written = word.text};
    for (size_t i = 0; i < KARL_COUNT(TOPOLOGIES); i++) {
        karl_spelling_consider(&spelling, TOPOLOGIES[i].short_name);
    }
    if (karl_str_is_keyword(word.text, KARL_STR("host")) ||
        karl_str_is_keyword(word.text, KARL_STR("hostname"))) {
        spelling.best = KARL_STR("node");
    }
    karl_error_set(call, KARL_UNKNOWN_TOPOLOGY, word.origin, "unknown topology %s",
                   karl_quote(call, word.text));
    return karl_spelling_hint(call, &spelling,
                              "use node, zone, region or rack; to mean a node label of this name, "
                              "put it in quotes (in the builder, in label())");
}

bool karl_topology_read(karl_call *call, karl_word word, karl_topology *topology) {
    karl_name key = karl_topology_find(word.text);
    if (key != KARL_NO_NAME) {
        *topology = (karl_topology){{KARL_NAME_TEXTS[key], word.origin}, key};
        return true;
    }
    *topology = karl_topology_of_key(word);
    return karl_topology_looks_like_key(word.text) || fail_unknown(call, word);
}
