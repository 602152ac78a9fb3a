// What a live cluster knows of itself besides its objects.
#ifndef KARL_LOAD_ORIGIN_H
#define KARL_LOAD_ORIGIN_H

#include "load/kinds.h"

// Takes the options `default_namespace`, for questions that name none, and `unlisted_kinds`, the
// names of the kinds that the server would not list. Each of those gives a note.
bool karl_cluster_set_origin(karl_call *call, karl_cluster *cluster, const karl_value *options);

// A snapshot has the same facts in its first item: a ConfigMap, so that kubectl can read the file.
// Its `data` has `serverVersion`, and `listedKinds` and `unlistedKinds` with commas between them. A
// listed kind without items is known to have none.
static inline bool karl_object_is_origin(const karl_object *object) {
    return karl_str_equal(object->name, KARL_STR("karl-snapshot")) &&
           karl_object_is(object, "", "ConfigMap");
}

bool karl_load_origin(karl_loader *loader, const karl_object *object);

#endif
