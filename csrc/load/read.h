// Reads the fields of objects. Unknown ones are passed over, as a later release may add some. An
// absent one leaves its target as it is.
#ifndef KARL_LOAD_READ_H
#define KARL_LOAD_READ_H

#include "cluster/pod_rules.h"
#include "cluster/quantity.h"
#include "doc/tree.h"
#include "load/kinds.h"

// Each reads the field `key` of `map`, which is a mapping or absent. What they make is in the
// store.

bool karl_load_symbol(const karl_loader *loader, const karl_value *map, const char *key,
                      karl_id *symbol);
// In order, and each once.
bool karl_load_symbols(const karl_loader *loader, const karl_value *map, const char *key,
                       karl_ids *symbols);
bool karl_load_flag(const karl_loader *loader, const karl_value *map, const char *key, bool *flag);
bool karl_load_integer(const karl_loader *loader, const karl_value *map, const char *key,
                       int32_t least, int32_t most, int32_t *number);
bool karl_load_bytes(const karl_loader *loader, const karl_value *map, const char *key,
                     double *bytes);
bool karl_load_quantities(const karl_loader *loader, const karl_value *map, const char *key,
                          karl_quantities *quantities);
// One of `choices`, which end with NULL, by its index.
bool karl_load_choice(const karl_loader *loader, const karl_value *map, const char *key,
                      const char *const *choices, int *index);
// An absent selector matches nothing.
bool karl_load_selector(const karl_loader *loader, const karl_value *map, const char *key,
                        karl_matcher *matcher);
// These two are in the call's arena, and an absent one is empty.
bool karl_load_list(const karl_loader *loader, const karl_value *map, const char *key,
                    karl_values *items);
bool karl_load_map(const karl_loader *loader, const karl_value *map, const char *key,
                   const karl_value **found);

// The same as karl_load_choice() for a value itself, which `role` names.
bool karl_match_choice(const karl_loader *loader, const karl_value *value, const char *role,
                       const char *const *choices, int *index);

// Reads `spec` as the placement fields of a pod spec.
bool karl_load_rules(const karl_loader *loader, const karl_value *spec,
                     const karl_pod_rules **rules);
// The same for one that holds only `value`, under the `keys`, which end with NULL.
bool karl_load_rules_at(const karl_loader *loader, const char *const *keys, const karl_value *value,
                        const karl_pod_rules **rules);

// A node's list of taints.
bool karl_load_taints(const karl_loader *loader, const karl_value *list, karl_taints *taints);

// Unix time, from a timestamp of Kubernetes'. KARL_NOW for anything else.
uint32_t karl_time_of(const karl_value *timestamp);

static inline const karl_value *karl_object_field(const karl_object *object, const char *key) {
    return karl_value_get(object->path->value, karl_str_of(key));
}

static inline const karl_value *karl_object_annotations(const karl_object *object) {
    return KARL_GET(karl_object_field(object, "metadata"), "annotations");
}

static inline bool karl_object_is_terminating(const karl_object *object) {
    return KARL_GET(karl_object_field(object, "metadata"), "deletionTimestamp")->kind != KARL_NULL;
}

// Adds the object's record to the cluster: under its name, or its namespace and name.
bool karl_load_put(const karl_loader *loader, const karl_object *object, karl_object_type type,
                   const void *record, size_t size);
bool karl_load_put_namespaced(const karl_loader *loader, const karl_object *object,
                              karl_object_type type, const void *record, size_t size);

// Fails if there are now more than `most` objects of the type in that namespace. `what` is that
// number and what it counts, for the message.
bool karl_load_check_count(const karl_loader *loader, const karl_object *object,
                           karl_object_type type, karl_id namespace_name, size_t most,
                           const char *what);

#endif
