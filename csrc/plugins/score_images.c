// ImageLocality: nodes that have the pod's images, the more so the more nodes have them.
#include "sched/plugins.h"

#include <math.h>

static const double LEAST_BYTES = 23 << 20;
static const double MOST_BYTES_A_CONTAINER = 1000 << 20;

static void add_image(const karl_state *state, karl_id image, double *sums) {
    uint32_t holders = 0;
    double size = 0;
    KARL_EACH_POSTING(entry, &state->images, image) {
        if (karl_bits_has(state->present, entry->item) && holders++ == 0) {
            size = state->cluster->nodes.items[entry->item].images.items[entry->part].amount;
        }
    }
    double scaled = trunc(size * ((double)holders / state->present_count));
    KARL_EACH_POSTING(entry, &state->images, image) {
        sums[entry->item] += scaled;
    }
}

static int32_t *score_nodes(karl_fit *fit) {
    const karl_state *state = fit->state;
    int32_t *scores = KARL_NEW(fit->arena, int32_t, state->node_count);
    double *sums = memset(fit->raw, 0, state->node_count * sizeof *sums);
    KARL_EACH (const karl_id, image, fit->demand.images) {
        add_image(state, *image, sums);
    }
    double most = MOST_BYTES_A_CONTAINER * fit->demand.images.count;
    for (size_t node = 0; scores && node < state->node_count; node++) {
        double sum = sums[node] < LEAST_BYTES ? LEAST_BYTES : sums[node] > most ? most : sums[node];
        scores[node] = (int32_t)(100 * (sum - LEAST_BYTES) / (most - LEAST_BYTES));
    }
    return scores;
}

static karl_scoring score(karl_fit *fit) {
    bool is_anywhere = false;
    KARL_EACH (const karl_id, image, fit->demand.images) {
        is_anywhere = is_anywhere || karl_postings_of(&fit->state->images, *image).count > 0;
    }
    if (!is_anywhere) {
        return karl_fit_score_all(fit, 0);
    }
    int32_t **scores = &fit->node_scores[KARL_SCORER_IMAGES];
    return *scores || (*scores = score_nodes(fit)) ? KARL_SCORES_BY_NODE : KARL_SCORES_SKIPPED;
}

const karl_scorer KARL_IMAGES_SCORER = {"ImageLocality", 1, score, .is_absolute = true};
