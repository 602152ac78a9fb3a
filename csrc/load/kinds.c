#include "load/kinds.h"

#define DECLARE(type) extern const karl_object_kind type##_KIND;
KARL_OBJECT_TYPES(DECLARE)

#define ROW(type) &type##_KIND,
const karl_object_kind *const KARL_OBJECT_KINDS[KARL_OBJECT_TYPE_COUNT] = {KARL_OBJECT_TYPES(ROW)};

const karl_object_kind *karl_object_kind_of(const karl_object *object) {
    for (size_t i = 0; i < KARL_OBJECT_TYPE_COUNT; i++) {
        if (karl_object_is(object, KARL_OBJECT_KINDS[i]->group, KARL_OBJECT_KINDS[i]->kind)) {
            return KARL_OBJECT_KINDS[i];
        }
    }
    return NULL;
}

bool karl_require_name(karl_call *call, const karl_object *object) {
    const karl_value *name = KARL_GET(KARL_GET(object->path->value, "metadata"), "name");
    if (name->kind != KARL_NULL && name->kind != KARL_STRING) {
        return karl_fail_type(call, KARL_INVALID_NAME, name, "a name", "a string");
    }
    return object->name.size > 0 ||
           karl_fail(call, KARL_MISSING_FIELD, object->path->value, "a %s needs a metadata.name",
                     karl_printable(call, object->kind));
}

bool karl_load_object(karl_loader *loader, const karl_object *object) {
    if (object->kind.size == 0) {
        return karl_fail(loader->call, KARL_MISSING_FIELD, object->path->value,
                         "an object of a cluster needs a kind");
    }
    const karl_object_kind *kind = karl_object_kind_of(object);
    // Workloads alone are more likely a manifest in the wrong place than a cluster.
    ++*(kind && !kind->template_of ? &loader->used_count : &loader->skipped_count);
    loader->cluster->listed_types |= kind ? 1ULL << kind->type : 0;
    loader->cluster->changed_types |= kind ? 1ULL << kind->type : 0;
    return !kind || kind->load(loader, object);
}

bool karl_load_beside_workloads(karl_call *call, karl_cluster *cluster, const karl_source *source,
                                karl_id default_namespace) {
    karl_loader loader = {call, cluster, &call->arena, default_namespace, .is_manifest = true};
    KARL_EACH (const karl_object, object, source->objects) {
        const karl_object_kind *kind = karl_object_kind_of(object);
        if (kind && kind->joins_with_workloads && !kind->load(&loader, object)) {
            karl_object_locate(call, object, object->path, &call->error);
            return false;
        }
    }
    return true;
}
