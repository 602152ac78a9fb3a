// ImageLocality: nodes that have the pod's images, the more so the more nodes have them.
#include "sched/scaling.h"

#include <math.h>

static const double LEAST_BYTES = 23 << 20;
static const double MOST_BYTES_A_CONTAINER = 1000 << 20;

typedef struct {
    karl_bits nodes;
    double bytes; // scaled by the share of the nodes that have it
} held_image;

typedef KARL_ARRAY(held_image) held_images;

// The scheduler takes an image's size from the first node that has it.
static double scaled_size(const karl_state *state, karl_id image, const uint64_t *nodes) {
    uint32_t count = karl_bits_count_common(nodes, state->present, state->chunks);
    karl_id first = karl_bits_next(nodes, state->present, state->chunks, 0);
    for (uint32_t i = 0; count > 0; i++) {
        const karl_amount *held = &state->cluster->nodes.items[first].images.items[i];
        if (held->name == image) {
            return trunc(held->amount * ((double)count / state->present_count));
        }
    }
    return 0;
}

static bool prepare(karl_slot *slot) {
    held_images own = {0};
    KARL_EACH (const karl_id, image, slot->cycle->demand.images) {
        karl_image_holders holders = karl_holders_of(&slot->state->images, *image);
        karl_bits nodes = holders.count > 0 ? karl_new_node_set(slot) : NULL;
        if (!nodes) {
            continue;
        }
        KARL_EACH (const karl_image_holder, holder, holders) {
            nodes[holder->chunk] = holder->nodes;
        }
        (void)KARL_APPEND(slot->arena, &own,
                          ((held_image){nodes, scaled_size(slot->state, *image, nodes)}));
    }
    slot->own = own.count > 0 ? karl_array_copy(slot->arena, &own, sizeof own) : NULL;
    return !slot->arena->exhausted;
}

static void split(karl_slot *slot, karl_node_classes *classes) {
    const held_images *own = slot->own;
    for (uint32_t i = 0; i < own->count; i++) {
        karl_classes_split(classes, own->items[i].nodes);
    }
}

static karl_scoring score(karl_slot *slot) {
    const karl_cycle *cycle = slot->cycle;
    if (!slot->own) {
        return karl_scores_all(cycle, 0);
    }
    bool counts_volumes = karl_cluster_has(slot->state->cluster, KARL_IMAGE_VOLUMES_RAISE_BOUND);
    double most = MOST_BYTES_A_CONTAINER *
                  (counts_volumes ? cycle->demand.images.count : cycle->demand.container_count);
    for (uint32_t i = 0; i < cycle->sample_count; i++) {
        double sum = 0;
        KARL_EACH (const held_image, image, *(const held_images *)slot->own) {
            sum += karl_bits_has(image->nodes, cycle->samples[i]) ? image->bytes : 0;
        }
        sum = sum < LEAST_BYTES ? LEAST_BYTES : sum > most ? most : sum;
        cycle->scores[i] = (int32_t)(100 * (sum - LEAST_BYTES) / (most - LEAST_BYTES));
    }
    return KARL_SCORES_SET;
}

const karl_plugin KARL_IMAGE_LOCALITY = {"ImageLocality", karl_has_same_demand, prepare,
                                         .split = split, .score = score};
