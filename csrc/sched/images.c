#include "sched/images.h"

static void add_holder(karl_pager *pager, karl_image_index *index, karl_id image, karl_id node) {
    if (karl_directory_find(&index->by_image, image) == KARL_NO_ID &&
        !(KARL_APPEND(pager->arena, &index->all, (karl_image_holders){0}) &&
          karl_directory_put(pager, &index->by_image, image, index->all.count - 1))) {
        return;
    }
    karl_image_holders *holders = &index->all.items[karl_directory_find(&index->by_image, image)];
    if ((holders->count > 0 && holders->items[holders->count - 1].chunk == node / 64) ||
        KARL_APPEND(pager->arena, holders, ((karl_image_holder){node / 64, 0}))) {
        karl_bits_put(&holders->items[holders->count - 1].nodes, node % 64, true);
    }
}

void karl_index_images(karl_pager *pager, karl_image_index *index, const karl_cluster *cluster) {
    for (karl_id node = 0; node < cluster->nodes.count; node++) {
        KARL_EACH (const karl_amount, image, cluster->nodes.items[node].images) {
            add_holder(pager, index, image->name, node);
        }
    }
}
