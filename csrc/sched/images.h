// The nodes that have each image.
#ifndef KARL_SCHED_IMAGES_H
#define KARL_SCHED_IMAGES_H

#include "cluster/bits.h"
#include "cluster/cluster.h"

// Those of one chunk.
typedef struct {
    uint32_t chunk;
    uint64_t nodes;
} karl_image_holder;

typedef KARL_ARRAY(karl_image_holder) karl_image_holders;

// It never changes, so states may share one.
typedef struct {
    KARL_ARRAY(karl_image_holders) all;
    karl_directory by_image;
} karl_image_index;

// A lack of memory shows in the pager's arena.
void karl_index_images(karl_pager *pager, karl_image_index *index, const karl_cluster *cluster);

static inline karl_image_holders karl_holders_of(const karl_image_index *index, karl_id image) {
    karl_id place = karl_directory_find(&index->by_image, image);
    return place == KARL_NO_ID ? (karl_image_holders){0} : index->all.items[place];
}

#endif
