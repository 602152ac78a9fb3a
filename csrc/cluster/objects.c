#include "cluster/cluster.h"

// Each list begins at a place of its own, which has this for a name and never a record.
#define HEAD KARL_NO_ID

static karl_id find(const karl_cluster *cluster, karl_object_type type, karl_id namespace_name,
                    karl_id name) {
    karl_id key[] = {type, namespace_name, name};
    return cluster->stored_types >> type & 1
               ? karl_paged_find(&cluster->object_keys, (karl_str){(const char *)key, sizeof key})
               : KARL_NO_ID;
}

const void *karl_cluster_get(const karl_cluster *cluster, karl_object_type type,
                             karl_id namespace_name, karl_id name) {
    karl_id found = find(cluster, type, namespace_name, name);
    return found == KARL_NO_ID ? NULL : karl_object_at(cluster, found)->record;
}

static karl_id add(karl_cluster *cluster, karl_stored_object object) {
    karl_id key[] = {object.type, object.namespace_name, object.name};
    cluster->stored_types |= 1ULL << object.type;
    return KARL_PAGED_APPEND(&cluster->tables, &cluster->objects, object)
               ? karl_cluster_intern(cluster, &cluster->object_keys,
                                     (karl_str){(const char *)key, sizeof key})
               : KARL_NO_ID;
}

static karl_stored_object *edit(karl_cluster *cluster, karl_id place) {
    return karl_paged_edit(&cluster->tables, &cluster->objects, place, sizeof(karl_stored_object));
}

void karl_cluster_set_record(karl_cluster *cluster, karl_id place, const void *kept) {
    karl_stored_object *object = edit(cluster, place);
    if (object) {
        object->record = kept;
        cluster->changed_types |= 1ULL << object->type;
    }
}

karl_id karl_cluster_place_for(karl_cluster *cluster, karl_object_type type, karl_id namespace_name,
                               karl_id name) {
    karl_id found = find(cluster, type, namespace_name, name);
    if (found != KARL_NO_ID) {
        return found;
    }
    karl_id head = find(cluster, type, namespace_name, HEAD);
    if (head == KARL_NO_ID) {
        head = add(cluster, (karl_stored_object){type, namespace_name, HEAD, KARL_NO_ID, NULL});
    }
    if (karl_cluster_exhausted(cluster)) {
        return KARL_NO_ID;
    }
    found = add(cluster, (karl_stored_object){type, namespace_name, name,
                                              karl_object_at(cluster, head)->next, NULL});
    karl_stored_object *first = edit(cluster, head);
    if (!first || found == KARL_NO_ID) {
        return KARL_NO_ID;
    }
    return first->next = found;
}

bool karl_cluster_put(karl_cluster *cluster, karl_object_type type, karl_id namespace_name,
                      karl_id name, const void *record, size_t size) {
    karl_id place = karl_cluster_place_for(cluster, type, namespace_name, name);
    if (place != KARL_NO_ID) {
        karl_cluster_set_record(cluster, place, karl_array_copy(cluster->store, record, size));
    }
    return !karl_cluster_exhausted(cluster);
}

karl_id karl_first_object(const karl_cluster *cluster, karl_object_type type,
                          karl_id namespace_name) {
    karl_id head = find(cluster, type, namespace_name, HEAD);
    return head == KARL_NO_ID ? head : karl_next_object(cluster, head);
}

karl_id karl_next_object(const karl_cluster *cluster, karl_id object) {
    do {
        object = karl_object_at(cluster, object)->next;
    } while (object != KARL_NO_ID && !karl_object_at(cluster, object)->record);
    return object;
}
