// ImageLocality: nodes that have the pod's images, the more so the more nodes have them.
#include "sched/scaling.h"

#include <math.h>

static const double LEAST_BYTES = 23 << 20;
static const double MOST_BYTES_A_CONTAINER = 1000 << 20;

// By image: a node, and the index in its `images`.
static karl_postings *index_images(const karl_state *state) {
    karl_postings *holders = KARL_ZEROS(state->arena, karl_postings, 1);
    for (karl_id node = state->node_count; holders && node-- > 0;) {
        const karl_amounts *images = &state->cluster->nodes.items[node].images;
        for (karl_id i = 0; i < images->count; i++) {
            karl_id name = images->items[i].name;
            const karl_posting *last =
                karl_posting_at(holders, karl_postings_of(holders, name).first);
            if (!last || last->item != node) {
                karl_post(state->arena, holders, name, (karl_posting){.item = node, .part = i});
            }
        }
    }
    return holders;
}

static void add_image(const karl_slot *slot, karl_id image, double *sums) {
    const karl_state *state = slot->state;
    uint32_t holders = 0;
    double size = 0;
    KARL_EACH_POSTING (entry, slot->lasting, image) {
        if (karl_bits_has(state->present, entry->item) && holders++ == 0) {
            size = state->cluster->nodes.items[entry->item].images.items[entry->part].amount;
        }
    }
    double scaled = trunc(size * ((double)holders / state->present_count));
    KARL_EACH_POSTING (entry, slot->lasting, image) {
        sums[entry->item] += scaled;
    }
}

static int32_t *score_nodes(const karl_slot *slot) {
    const karl_demand *demand = &slot->cycle->demand;
    uint32_t count = slot->state->node_count;
    int32_t *scores = KARL_NEW(slot->arena, int32_t, count);
    double *sums = memset(slot->cycle->raw, 0, count * sizeof *sums);
    KARL_EACH (const karl_id, image, demand->images) {
        add_image(slot, *image, sums);
    }
    bool counts_volumes = karl_cluster_has(slot->state->cluster, KARL_IMAGE_VOLUMES_RAISE_BOUND);
    double most =
        MOST_BYTES_A_CONTAINER * (counts_volumes ? demand->images.count : demand->container_count);
    for (size_t node = 0; scores && node < count; node++) {
        double sum = sums[node] < LEAST_BYTES ? LEAST_BYTES : sums[node] > most ? most : sums[node];
        scores[node] = (int32_t)(100 * (sum - LEAST_BYTES) / (most - LEAST_BYTES));
    }
    return scores;
}

static karl_scoring score(karl_slot *slot) {
    if (!slot->lasting && !(slot->lasting = index_images(slot->state))) {
        return KARL_SCORES_SKIPPED;
    }
    bool is_anywhere = false;
    KARL_EACH (const karl_id, image, slot->cycle->demand.images) {
        is_anywhere = is_anywhere || karl_postings_of(slot->lasting, *image).count > 0;
    }
    if (!is_anywhere) {
        return karl_scores_all(slot->cycle, 0);
    }
    return slot->node_scores || (slot->node_scores = score_nodes(slot)) ? KARL_SCORES_BY_NODE
                                                                        : KARL_SCORES_SKIPPED;
}

const karl_plugin KARL_IMAGE_LOCALITY = {"ImageLocality", karl_has_same_demand, .score = score};
