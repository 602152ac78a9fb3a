#include "load/origin.h"

#include "base/label.h"
#include "cluster/notes.h"
#include "kube/fields.h"

_Static_assert(KARL_OBJECT_TYPE_COUNT <= 8 * sizeof((karl_cluster){0}.unlisted_types),
               "each type needs a bit");

static bool set_default_namespace(karl_call *call, karl_cluster *cluster, const karl_value *given) {
    karl_word name = {0};
    if (given->kind == KARL_NULL) {
        return true;
    }
    if (!karl_read_word(call, given, "the default namespace", &name) ||
        !karl_check_namespace(call, &name)) {
        return false;
    }
    cluster->default_namespace = karl_symbol(cluster, name.text);
    return true;
}

static bool note_unlisted(karl_call *call, karl_cluster *cluster, const karl_object_kind *kind) {
    uint32_t bit = 1U << kind->type;
    if (cluster->unlisted_types & bit) {
        return true;
    }
    cluster->unlisted_types |= bit;
    karl_buffer message = karl_buffer_in(&call->arena);
    karl_buffer_printf(&message, "%s could not be listed: they are forbidden, or not served",
                       kind->resource);
    return karl_cluster_add_note(cluster, KARL_NOTE_UNLISTED_KIND, karl_buffer_str(&message));
}

// A name that is not in the table is passed over, as objects of that kind would be.
static bool set_unlisted_kinds(karl_call *call, karl_cluster *cluster, const karl_value *names) {
    if (names->kind != KARL_NULL && !karl_value_is_list(names)) {
        return karl_fail_type(call, KARL_INVALID_ARGUMENT, names, "unlisted_kinds", "a list");
    }
    for (size_t type = 0; type < KARL_OBJECT_TYPE_COUNT; type++) {
        const karl_object_kind *kind = KARL_OBJECT_KINDS[type];
        for (uint32_t i = 0; kind->resource && names->kind == KARL_LIST && i < names->count; i++) {
            if (karl_value_is_text(&names->items[i], karl_str_of(kind->kind)) &&
                !note_unlisted(call, cluster, kind)) {
                return false;
            }
        }
    }
    return true;
}

bool karl_cluster_set_origin(karl_call *call, karl_cluster *cluster, const karl_value *options) {
    return set_default_namespace(call, cluster, KARL_GET(options, "default_namespace")) &&
           set_unlisted_kinds(call, cluster, KARL_GET(options, "unlisted_kinds"));
}

bool karl_load_origin(karl_loader *loader, const karl_object *object) {
    karl_call *call = loader->call;
    const karl_value *data = KARL_GET(object->path->value, "data");
    karl_word unlisted = {0};
    karl_values names = {0};
    if (!karl_read_word(call, KARL_GET(data, "unlistedKinds"), "unlistedKinds", &unlisted)) {
        return false;
    }
    for (karl_str rest = unlisted.text; rest.size > 0;) {
        karl_str name = rest;
        rest = karl_str_cut(&name, ',');
        if (!KARL_APPEND(&call->arena, &names, karl_value_of_str(name))) {
            return false;
        }
    }
    karl_member options[] = {
        {karl_value_of_str(KARL_STR("server_version")), *KARL_GET(data, "serverVersion")},
        {karl_value_of_str(KARL_STR("unlisted_kinds")),
         {KARL_LIST, .count = names.count, .items = names.items}},
    };
    karl_value map = {KARL_MAP, .count = KARL_COUNT(options), .members = options};
    return karl_cluster_set_origin(call, loader->cluster, &map);
}
