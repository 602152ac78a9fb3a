#include "load/load.h"

#include "cluster/quota.h"
#include "doc/stream.h"
#include "load/dump.h"
#include "load/folder.h"
#include "load/join.h"

// Lists the dumps of a source in order. They are streams, or values that the host has made.
static bool list_dumps(karl_loader *loader, const karl_value *source, bool is_top,
                       karl_dump_files *dumps) {
    if (karl_value_is_folder(source)) {
        return karl_folder_choose(loader->call, loader->lasting, source, dumps);
    }
    if (!karl_value_is_list(source)) {
        return KARL_APPEND(loader->lasting, dumps,
                           ((karl_dump_file){source, .kind = KARL_STR("")}));
    }
    for (uint32_t i = 0; i < source->count; i++) {
        // An empty document is a null in the list that a YAML library made.
        bool is_empty = source->items[i].kind == KARL_NULL && !is_top;
        if (!is_empty && !list_dumps(loader, &source->items[i], false, dumps)) {
            return false;
        }
    }
    return true;
}

// An empty StorageClassList shows that the cluster has none, which a dump without one does not.
static void note_listed_types(karl_cluster *cluster, const karl_pages *pages) {
    KARL_EACH (const karl_str, list_kind, pages->kinds.strings) {
        karl_object item = {.kind = karl_kind_of_items(*list_kind)};
        const karl_object_kind *kind = karl_object_kind_of(&item);
        cluster->listed_types |= kind ? 1ULL << kind->type : 0;
    }
}

static bool load_dump(karl_loader *loader, karl_pages *pages, const karl_dump_file *dump) {
    if (dump->source->kind == KARL_HANDLE) {
        return karl_join_generated(loader, dump->source);
    }
    return karl_value_is_stream(dump->source)
               ? karl_load_dump(loader, pages, dump->source, dump->kind)
               : karl_load_dump_value(loader, pages, dump->source);
}

static bool load_dumps(karl_loader *loader, const karl_dump_files *dumps) {
    karl_arena *scratch = &loader->call->arena;
    karl_pages pages = {.arena = loader->lasting};
    KARL_EACH (const karl_dump_file, dump, *dumps) {
        loader->progress.total += karl_stream_size(dump->source);
    }
    KARL_EACH (const karl_dump_file, dump, *dumps) {
        karl_arena_mark mark = karl_arena_mark_here(scratch);
        if (!load_dump(loader, &pages, dump)) {
            return false;
        }
        karl_arena_rewind(scratch, mark);
    }
    note_listed_types(loader->cluster, &pages);
    return !loader->lasting->exhausted && karl_pages_check(loader->call, &pages);
}

bool karl_cluster_load(karl_call *call, karl_cluster *cluster, const karl_value *sources,
                       const karl_value *progress) {
    karl_loader loader = {call, cluster, karl_arena_child(&call->arena),
                          .default_namespace = cluster->default_namespace};
    karl_dump_files dumps = {0};
    if (!loader.lasting || !karl_progress_begin(call, progress, "load", &loader.progress) ||
        !list_dumps(&loader, sources, true, &dumps) || !load_dumps(&loader, &dumps)) {
        return false;
    }
    if (loader.used_count == 0 && loader.skipped_count > 0) {
        karl_error_set(call, KARL_NOT_FOUND, NULL,
                       "found no Node, Pod, Namespace or Service for the cluster");
        return karl_hint(call, "`kubectl get nodes,pods,namespaces -A -o json` prints them; to run "
                               "a workload, use place");
    }
    if (!karl_cluster_seal(cluster) || !karl_reconcile_quotas(loader.lasting, cluster) ||
        !karl_note_partial_bundle(loader.lasting, cluster, &dumps)) {
        return false;
    }
    if (sources->count > 0) {
        cluster->lacks_nodes = cluster->nodes.count == 0;
    }
    return karl_progress_end(&loader.progress);
}

bool karl_check_has_nodes(karl_call *call, const karl_cluster *cluster) {
    if (!cluster->lacks_nodes) {
        return true;
    }
    karl_error_set(call, KARL_NOT_FOUND, NULL, "the cluster's dump has no node");
    return karl_hint_at_dump(call);
}
