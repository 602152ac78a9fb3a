#include "load/folder.h"

#include "cluster/notes.h"
#include "cluster/storage.h"
#include "doc/stream.h"

// A bundle holds much besides objects, and some of that looks like them, such as the manifests of
// static pods. So only these files of it are read. Each is the end of a path without its extension,
// in which R is a resource's name, * is any name, and = is the name of the folder before it.
static const char *const BUNDLE_PATHS[] = {
    // A support bundle of troubleshoot.sh.
    "cluster-resources/R",
    "cluster-resources/R/*",
    "cluster-resources/custom-resources/R",
    "cluster-resources/custom-resources/R/*",
    // OpenShift's must-gather. The name before the resource's is its API group.
    "cluster-scoped-resources/*/R",
    "cluster-scoped-resources/*/R/*",
    "namespaces/*/*/R",
    "namespaces/*/*/R/*",
    "namespaces/*/R/*/=",
};

// What support bundles call the resources whose names they don't just spell with dashes.
static const char *const BUNDLE_NAMES[][2] = {
    {"pvs", "persistentvolumes"},
    {"pvcs", "persistentvolumeclaims"},
    {"resource-quota", "resourcequotas"},
};

bool karl_value_is_folder(const karl_value *value) {
    return KARL_GET(value, "$folder")->kind == KARL_STRING &&
           karl_value_is_list(KARL_GET(value, "$files"));
}

static bool names_resource(karl_str name, const char *resource) {
    karl_str_cut(&name, '.'); // a custom resource is followed by its group
    for (size_t i = 0; i < KARL_COUNT(BUNDLE_NAMES); i++) {
        if (karl_str_equal(name, karl_str_of(BUNDLE_NAMES[i][0]))) {
            name = karl_str_of(BUNDLE_NAMES[i][1]);
        }
    }
    for (size_t i = 0; i < name.size; i++) {
        if (name.data[i] != '-' && (*resource == '\0' || name.data[i] != *resource++)) {
            return false;
        }
    }
    return *resource == '\0';
}

static bool ends_like(karl_str path, karl_str pattern, const char *resource) {
    while (pattern.size > 0) {
        karl_str wanted = karl_str_take_last(&pattern, '/');
        karl_str name = karl_str_take_last(&path, '/');
        karl_str parents = path;
        if (*wanted.data == 'R'   ? !names_resource(name, resource)
            : *wanted.data == '=' ? !karl_str_equal(name, karl_str_take_last(&parents, '/'))
                                  : *wanted.data != '*' && !karl_str_equal(name, wanted)) {
            return false;
        }
    }
    return true;
}

// The kind of the objects that a bundle keeps at this path, if it is one that a cluster loads.
static karl_str kind_in_bundle(karl_str stem) {
    for (size_t type = 0; type < KARL_OBJECT_TYPE_COUNT; type++) {
        const karl_object_kind *kind = KARL_OBJECT_KINDS[type];
        for (size_t i = 0; kind->resource && i < KARL_COUNT(BUNDLE_PATHS); i++) {
            if (ends_like(stem, karl_str_of(BUNDLE_PATHS[i]), kind->resource)) {
                return karl_str_of(kind->kind);
            }
        }
    }
    // A must-gather keeps each Namespace in that namespace's folder.
    return ends_like(stem, KARL_STR("namespaces/*/="), "") ? KARL_STR("Namespace") : KARL_STR("");
}

// The path without its extension, for a file of JSON or YAML that is not hidden. Else empty.
static karl_str stem_of(karl_str folder, karl_str path) {
    karl_str stem = path;
    karl_str extension = karl_str_take_last(&stem, '.');
    bool is_read = karl_str_is_keyword(extension, KARL_STR("json")) ||
                   karl_str_is_keyword(extension, KARL_STR("yaml")) ||
                   karl_str_is_keyword(extension, KARL_STR("yml"));
    while (is_read && path.size > folder.size) {
        is_read = !karl_str_starts_with(karl_str_take_last(&path, '/'), KARL_STR("."));
    }
    return is_read ? stem : KARL_STR("");
}

bool karl_folder_choose(karl_call *call, karl_arena *arena, const karl_value *folder,
                        karl_dump_files *files) {
    karl_str name = karl_value_str(KARL_GET(folder, "$folder"));
    const karl_value *streams = KARL_GET(folder, "$files");
    uint32_t first = files->count;
    karl_bundle_type bundle = KARL_NO_BUNDLE;
    for (uint32_t i = 0; i < streams->count; i++) {
        const karl_value *stream = &streams->items[i];
        karl_str stem = stem_of(name, karl_value_str_or_empty(KARL_GET(stream, "$file")));
        if (stem.size == 0 || !karl_value_is_stream(stream)) {
            continue;
        }
        karl_dump_file file = {stream, .kind = kind_in_bundle(stem)};
        if (karl_str_equal(file.kind, KARL_STR("Node"))) {
            bundle = karl_str_contains(stem, KARL_STR("cluster-scoped-resources/"))
                         ? KARL_MUST_GATHER
                         : KARL_SUPPORT_BUNDLE;
        }
        if (!KARL_APPEND(arena, files, file)) {
            return false;
        }
    }
    uint32_t count = first;
    for (uint32_t i = first; i < files->count; i++) {
        files->items[i].bundle = bundle;
        if (bundle == KARL_NO_BUNDLE || files->items[i].kind.size > 0) {
            files->items[count++] = files->items[i];
        }
    }
    files->count = count;
    if (count == first) {
        karl_error_set(call, KARL_NOT_FOUND, NULL, "the folder has no .json, .yaml or .yml file");
        call->error.place.file = karl_printable(call, name);
    }
    return count > first;
}

// The namespace whose pods a bundle's file lists, even if there are none. Else empty.
static karl_str namespace_of_pods(const karl_dump_file *file) {
    karl_str path = karl_value_str_or_empty(KARL_GET(file->source, "$file"));
    karl_str_take_last(&path, '.');
    if (ends_like(path, KARL_STR("namespaces/*/*/R"), "pods")) {
        karl_str_take_last(&path, '/');
        karl_str_take_last(&path, '/');
    } else if (!ends_like(path, KARL_STR("cluster-resources/R/*"), "pods")) {
        return KARL_STR("");
    }
    return karl_str_take_last(&path, '/');
}

// A must-gather has only these, unless it was asked for more.
static bool is_platform_namespace(karl_str name) {
    return karl_str_starts_with(name, KARL_STR("openshift")) ||
           karl_str_starts_with(name, KARL_STR("kube-")) ||
           karl_str_equal(name, KARL_STR("default"));
}

// Whether the cluster knows of a namespace that is not among these.
static bool has_other_namespace(const karl_cluster *cluster, const karl_intern *gathered) {
    for (karl_id at = 0; at < cluster->namespaces.count; at++) {
        const karl_identity *home = karl_namespace_at(cluster, at);
        if (karl_intern_find(gathered, karl_symbol_text(cluster, home->namespace_name)) ==
            KARL_NO_ID) {
            return true;
        }
    }
    KARL_EACH_OBJECT (object, cluster, KARL_PERSISTENT_VOLUME, KARL_SYMBOL_EMPTY) {
        const karl_volume *volume = karl_object_at(cluster, object)->record;
        if (volume->is_bound &&
            karl_intern_find(gathered, karl_symbol_text(cluster, volume->claim_namespace)) ==
                KARL_NO_ID) {
            return true;
        }
    }
    return false;
}

bool karl_note_partial_bundle(karl_arena *scratch, karl_cluster *cluster,
                              const karl_dump_files *files) {
    karl_bundle_type bundle = KARL_NO_BUNDLE;
    karl_intern gathered = {0}; // the namespaces whose pods are there
    KARL_EACH (const karl_dump_file, file, *files) {
        bundle = file->bundle == KARL_NO_BUNDLE ? bundle : file->bundle;
        if (file->bundle != KARL_NO_BUNDLE && namespace_of_pods(file).size > 0) {
            karl_intern_add(scratch, &gathered, namespace_of_pods(file));
        }
    }
    if (bundle == KARL_NO_BUNDLE) {
        return true;
    }
    for (karl_id at = 0; at < cluster->pods.count; at++) {
        const karl_pod *pod = karl_pod_at(cluster, at);
        karl_intern_add(scratch, &gathered,
                        karl_symbol_text(cluster, karl_namespace_of(cluster, pod)));
    }
    bool has_applications = false;
    KARL_EACH (const karl_str, name, gathered.strings) {
        has_applications |= bundle != KARL_MUST_GATHER || !is_platform_namespace(*name);
    }
    if (!has_applications || has_other_namespace(cluster, &gathered)) {
        cluster->notes |= KARL_NOTE_PARTIAL_BUNDLE;
    }
    return !scratch->exhausted;
}
