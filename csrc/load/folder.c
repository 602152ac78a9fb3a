#include "load/folder.h"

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
    bool is_bundle = false;
    for (uint32_t i = 0; i < streams->count; i++) {
        const karl_value *stream = &streams->items[i];
        karl_str stem = stem_of(name, karl_value_str_or_empty(KARL_GET(stream, "$file")));
        if (stem.size == 0 || !karl_value_is_stream(stream)) {
            continue;
        }
        karl_dump_file file = {stream, kind_in_bundle(stem)};
        is_bundle = is_bundle || karl_str_equal(file.kind, KARL_STR("Node"));
        if (!KARL_APPEND(arena, files, file)) {
            return false;
        }
    }
    uint32_t count = first;
    for (uint32_t i = first; i < files->count; i++) {
        if (!is_bundle || files->items[i].kind.size > 0) {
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
