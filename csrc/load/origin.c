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

// The bit of the kind with this name. One that is not in the table is passed over, as its objects
// would be.
static uint64_t bit_of(karl_str name) {
    const karl_object_kind *kind = karl_object_kind_of(&(karl_object){.kind = name});
    return kind && kind->resource ? 1ULL << kind->type : 0;
}

static bool note_unlisted(karl_call *call, karl_cluster *cluster, uint64_t types) {
    types &= ~cluster->unlisted_types;
    cluster->unlisted_types |= types;
    for (size_t type = 0; type < KARL_OBJECT_TYPE_COUNT; type++) {
        if (types >> type & 1 && !KARL_OBJECT_KINDS[type]->is_custom) {
            karl_buffer message = karl_buffer_in(&call->arena);
            karl_buffer_printf(&message,
                               "%s could not be listed: they are forbidden, or not served",
                               KARL_OBJECT_KINDS[type]->resource);
            if (!karl_cluster_add_note(cluster, KARL_NOTE_UNLISTED_KIND,
                                       karl_buffer_str(&message))) {
                return false;
            }
        }
    }
    return true;
}

static bool set_unlisted_kinds(karl_call *call, karl_cluster *cluster, const karl_value *names) {
    if (names->kind != KARL_NULL && !karl_value_is_list(names)) {
        return karl_fail_type(call, KARL_INVALID_ARGUMENT, names, "unlisted_kinds", "a list");
    }
    uint64_t types = 0;
    for (uint32_t i = 0; names->kind == KARL_LIST && i < names->count; i++) {
        types |= bit_of(karl_value_str_or_empty(&names->items[i]));
    }
    return note_unlisted(call, cluster, types);
}

static bool set_release(karl_call *call, karl_cluster *cluster, const karl_value *given) {
    karl_release release = {0};
    if (given->kind == KARL_NULL) {
        return true;
    }
    if (!karl_release_parse(karl_value_str_or_empty(given), &release) ||
        release.minor < KARL_OLDEST_MINOR || release.minor > KARL_NEWEST_MINOR) {
        return karl_fail(
            call, KARL_INVALID_ARGUMENT, given,
            KARL_ARGUMENT("kubernetes") " must be text from \"1.31\" to \"1.37\", not %s",
            karl_value_describe(call, given));
    }
    cluster->given_release = release;
    return true;
}

bool karl_cluster_set_origin(karl_call *call, karl_cluster *cluster, const karl_value *options) {
    karl_release_parse(karl_value_str_or_empty(KARL_GET(options, "server_version")),
                       &cluster->server_release);
    return set_release(call, cluster, KARL_GET(options, "kubernetes")) &&
           set_default_namespace(call, cluster, KARL_GET(options, "default_namespace")) &&
           set_unlisted_kinds(call, cluster, KARL_GET(options, "unlisted_kinds"));
}

// Adds the bits of the kinds that are named under `key`.
static bool read_types(karl_call *call, const karl_value *data, const char *key, uint64_t *types) {
    karl_word names = {0};
    if (!karl_read_word(call, karl_value_get(data, karl_str_of(key)), key, &names)) {
        return false;
    }
    for (karl_str rest = names.text; rest.size > 0;) {
        karl_str name = rest;
        rest = karl_str_cut(&name, ',');
        *types |= bit_of(name);
    }
    return true;
}

bool karl_load_origin(karl_loader *loader, const karl_object *object) {
    karl_call *call = loader->call;
    karl_cluster *cluster = loader->cluster;
    const karl_value *data = KARL_GET(object->path->value, "data");
    karl_member version = {karl_value_of_str(KARL_STR("server_version")),
                           *KARL_GET(data, "serverVersion")};
    karl_value options = {KARL_MAP, .count = 1, .members = &version};
    uint64_t unlisted = 0;
    return karl_cluster_set_origin(call, cluster, &options) &&
           read_types(call, data, "listedKinds", &cluster->listed_types) &&
           read_types(call, data, "unlistedKinds", &unlisted) &&
           note_unlisted(call, cluster, unlisted);
}
