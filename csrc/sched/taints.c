#include "sched/taints.h"

// NULL when memory ran out. Neighbours tend to have the same taint.
static karl_tainted_nodes *entry_for(karl_pager *pager, karl_taint_index *index, uint32_t chunk,
                                     const karl_taint *taint) {
    karl_tainted_nodes *latest =
        index->latest < index->all.count ? &index->all.items[index->latest] : NULL;
    if (latest && latest->chunk == chunk && memcmp(&latest->taint, taint, sizeof *taint) == 0) {
        return latest;
    }
    karl_id key[] = {chunk, taint->key, taint->value, taint->effect};
    index->latest = karl_paged_keep(pager, &index->keys, pager->arena,
                                    (karl_str){(const char *)key, sizeof key});
    (void)(index->latest == index->all.count &&
           KARL_APPEND(pager->arena, &index->all, ((karl_tainted_nodes){*taint, chunk, 0})));
    return index->latest < index->all.count ? &index->all.items[index->latest] : NULL;
}

void karl_index_taints(karl_pager *pager, karl_taint_index *index, karl_id id,
                       const karl_node *node, bool are_there) {
    karl_bits_put(index->cordoned, id, are_there && node->is_cordoned);
    KARL_EACH (const karl_taint, taint, node->taints) {
        karl_tainted_nodes *entry = entry_for(pager, index, id / 64, taint);
        if (entry) {
            karl_bits_put(&entry->nodes, id % 64, are_there);
        }
    }
}

void karl_fork_taints(karl_pager *pager, karl_taint_index *index, const karl_taint_index *older,
                      uint32_t chunks) {
    karl_bits_copy(index->cordoned, older->cordoned, chunks);
    index->all = older->all;
    index->keys = older->keys;
    KARL_DETACH(pager->arena, &index->all);
    karl_paged_fork_intern(pager, &index->keys);
}
