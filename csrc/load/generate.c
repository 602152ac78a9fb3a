#include "load/generate.h"

// a, ..., z, aa, ab, ...
static void add_letters(karl_buffer *out, uint32_t index) {
    enum { LETTERS = 26 };
    if (index >= LETTERS) {
        add_letters(out, index / LETTERS - 1);
    }
    karl_buffer_add_byte(out, (char)('a' + index % LETTERS));
}

static karl_id take_symbol(karl_cluster *cluster, karl_buffer *text) {
    karl_id symbol = karl_symbol(cluster, karl_buffer_str(text));
    text->size = 0;
    return symbol;
}

static void add_topology(karl_cluster *cluster, const karl_blueprint *blueprint, uint32_t index,
                         karl_buffer *text, karl_label_set *labels) {
    uint32_t zone = index / blueprint->nodes_per_zone;
    uint32_t region = (uint32_t)((uint64_t)zone * blueprint->regions / blueprint->zones);
    if (blueprint->region_names.count > 0) {
        karl_buffer_add(text, blueprint->region_names.items[region].text);
    } else {
        karl_buffer_printf(text, "region-%u", (unsigned)region + 1);
    }
    (void)KARL_APPEND(text->arena, labels,
                      ((karl_label){KARL_SYMBOL_REGION, take_symbol(cluster, text)}));
    if (blueprint->zone_names.count > 0) {
        karl_buffer_add(text, blueprint->zone_names.items[zone].text);
    } else {
        karl_buffer_add_text(text, "zone-");
        add_letters(text, zone);
    }
    (void)KARL_APPEND(text->arena, labels,
                      ((karl_label){KARL_SYMBOL_ZONE, take_symbol(cluster, text)}));
    if (blueprint->racks_per_zone > 0) {
        uint64_t in_zone = (uint64_t)(index % blueprint->nodes_per_zone) *
                           blueprint->racks_per_zone / blueprint->nodes_per_zone;
        karl_buffer_printf(text, "rack-%u",
                           (unsigned)(zone * blueprint->racks_per_zone + (uint32_t)in_zone + 1));
        (void)KARL_APPEND(text->arena, labels,
                          ((karl_label){KARL_SYMBOL_RACK, take_symbol(cluster, text)}));
    }
}

static bool add_node(karl_call *call, karl_cluster *cluster, const karl_blueprint *blueprint,
                     uint32_t index, int width) {
    karl_buffer text = karl_buffer_in(&call->arena);
    karl_buffer_printf(&text, "node-%0*u", width, (unsigned)index + 1);
    karl_node node = {.name = take_symbol(cluster, &text),
                      .allocatable = blueprint->allocatable,
                      .origin = KARL_NODE_GENERATED};
    (void)KARL_APPEND(&call->arena, &node.labels, ((karl_label){KARL_SYMBOL_HOSTNAME, node.name}));
    karl_labels_add(cluster, &call->arena, &node.labels, KARL_STR("kubernetes.io/os"),
                    KARL_STR("linux"));
    karl_labels_add(cluster, &call->arena, &node.labels, KARL_STR("kubernetes.io/arch"),
                    KARL_STR("amd64"));
    add_topology(cluster, blueprint, index, &text, &node.labels);
    KARL_EACH (const karl_label, label, blueprint->labels) {
        (void)KARL_APPEND(&call->arena, &node.labels, *label);
    }
    return karl_labels_keep(cluster, &call->arena, &node.labels) &&
           karl_cluster_put_node(call, cluster, &node);
}

bool karl_generate_nodes(karl_call *call, karl_cluster *cluster, const karl_blueprint *blueprint) {
    uint32_t count = blueprint->zones * blueprint->nodes_per_zone;
    int width = 1;
    for (uint32_t rest = count; rest >= 10; rest /= 10) {
        width++;
    }
    for (uint32_t index = 0; index < count; index++) {
        karl_arena_mark mark = karl_arena_mark_here(&call->arena);
        if (!add_node(call, cluster, blueprint, index, width)) {
            return false;
        }
        karl_arena_rewind(&call->arena, mark);
    }
    return karl_cluster_seal(cluster);
}
