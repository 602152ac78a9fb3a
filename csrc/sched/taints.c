#include "sched/taints.h"

void karl_index_taints(karl_arena *arena, karl_taint_index *index, karl_id id,
                       const karl_node *node, bool are_there) {
    karl_bits_put(index->cordoned, id, are_there && node->is_cordoned);
    KARL_EACH (const karl_taint, taint, node->taints) {
        karl_id key[] = {id / 64, taint->key, taint->value, taint->effect};
        karl_id place =
            karl_intern_keep(arena, &index->keys, arena, (karl_str){(const char *)key, sizeof key});
        if (place < index->all.count ||
            (place == index->all.count &&
             KARL_APPEND(arena, &index->all, ((karl_tainted_nodes){*taint, id / 64, 0})))) {
            karl_bits_put(&index->all.items[place].nodes, id % 64, are_there);
        }
    }
}
