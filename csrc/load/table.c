#include "load/table.h"

#include "base/label.h"
#include "cluster/change.h"
#include "cluster/demand.h"
#include "cluster/notes.h"

typedef enum { NAMESPACE, NAME, STATUS, NODE, LABELS, READY, ROLES, COLUMN_COUNT } column;

static const char *const TITLES[COLUMN_COUNT] = {"NAMESPACE", "NAME",  "STATUS", "NODE",
                                                 "LABELS",    "READY", "ROLES"};

// Cells may hold spaces, so they are found by where their titles stand.
typedef struct {
    size_t start[COLUMN_COUNT], end[COLUMN_COUNT]; // an end of 0 means no such column
} heading;

static size_t indent_of(karl_str line) {
    size_t indent = 0;
    while (indent < line.size && line.data[indent] == ' ') {
        indent++;
    }
    return indent;
}

static bool is_heading(karl_str line) {
    karl_str text = karl_str_between(line.data + indent_of(line), karl_str_end(line));
    return karl_str_starts_with(text, KARL_STR("NAME ")) ||
           karl_str_starts_with(text, KARL_STR("NAMESPACE "));
}

bool karl_is_table(karl_str text) {
    karl_str line = karl_line_take(&text);
    while (indent_of(line) == line.size && text.size > 0) {
        line = karl_line_take(&text);
    }
    return is_heading(line) && !karl_str_has(line, ':');
}

static heading read_heading(karl_str line) {
    heading read = {{0}, {0}};
    for (size_t start = indent_of(line), next = 0; start < line.size; start = next) {
        size_t end = start;
        // One space may stand within a title, as in NOMINATED NODE.
        while (end < line.size &&
               (line.data[end] != ' ' || (end + 1 < line.size && line.data[end + 1] != ' '))) {
            end++;
        }
        for (next = end; next < line.size && line.data[next] == ' ';) {
            next++;
        }
        for (int i = 0; i < COLUMN_COUNT; i++) {
            if (karl_str_equal((karl_str){line.data + start, end - start},
                               karl_str_of(TITLES[i]))) {
                read.start[i] = start;
                read.end[i] = next < line.size ? next : SIZE_MAX;
            }
        }
    }
    return read;
}

static bool check_heading(karl_call *call, const heading *titles, karl_str line) {
    bool is_of_pods = titles->end[READY] > 0 && titles->end[STATUS] > 0;
    if (!is_of_pods && titles->end[ROLES] == 0) {
        karl_error_set(call, KARL_INVALID_DOCUMENT, line.data,
                       "this table is of neither nodes nor pods");
        return karl_hint(call, "use `kubectl get nodes --show-labels` or `kubectl get pods -A -o "
                               "wide --show-labels`, spaced as it prints them");
    }
    column missing = titles->end[NAME] == 0                 ? NAME
                     : is_of_pods && titles->end[NODE] == 0 ? NODE
                                                            : LABELS;
    if (titles->end[missing] == 0) {
        karl_error_set(call, KARL_MISSING_FIELD, line.data, "the table has no %s column",
                       TITLES[missing]);
        return karl_hint(call, is_of_pods ? "use `kubectl get pods -A -o wide --show-labels`"
                                          : "use `kubectl get nodes --show-labels`");
    }
    return true;
}

static bool read_cells(karl_call *call, const heading *titles, karl_str line, karl_str *cells) {
    for (int i = 0; i < COLUMN_COUNT; i++) {
        size_t start = titles->start[i];
        size_t end = titles->end[i] < line.size ? titles->end[i] : line.size;
        if (titles->end[i] > 0 && (start >= end || line.data[start] == ' ' ||
                                   (start > 0 && line.data[start - 1] != ' '))) {
            karl_error_set(call, KARL_INVALID_DOCUMENT, line.data + (start < end ? start : end),
                           "the row has no cell under %s", TITLES[i]);
            return karl_hint(call, "columns must line up as kubectl prints them");
        }
        while (end > start && line.data[end - 1] == ' ') {
            end--;
        }
        karl_str cell = {line.data + start, end - start};
        cells[i] = karl_str_equal(cell, KARL_STR("<none>")) ? KARL_STR("") : cell;
    }
    // Asked for several kinds, kubectl prints "node/a".
    const char *slash = memchr(cells[NAME].data, '/', cells[NAME].size);
    cells[NAME] = slash ? karl_str_between(slash + 1, karl_str_end(cells[NAME])) : cells[NAME];
    return true;
}

static bool read_labels(karl_loader *loader, karl_str cell, karl_label_set *labels) {
    karl_call *call = loader->call;
    for (const char *start = cell.data, *end = start; end < karl_str_end(cell); start = end + 1) {
        end = memchr(start, ',', (size_t)(karl_str_end(cell) - start));
        end = end ? end : karl_str_end(cell);
        const char *equals = memchr(start, '=', (size_t)(end - start));
        if (!equals) {
            return karl_fail(call, KARL_INVALID_DOCUMENT, start, "expected key=value, found %s",
                             karl_quote(call, karl_str_between(start, end)));
        }
        karl_word key = {karl_str_between(start, equals), start};
        karl_word value = {karl_str_between(equals + 1, end), equals + 1};
        if (!karl_check_key(call, &key, "label key") ||
            !karl_check_value(call, &value, "label value")) {
            return false;
        }
        karl_labels_add(loader->cluster, &call->arena, labels, key.text, value.text);
    }
    return true;
}

static bool load_node(karl_loader *loader, const karl_str *cells) {
    karl_cluster *cluster = loader->cluster;
    karl_node node = {.name = karl_symbol(cluster, cells[NAME]), .has_unknown_capacity = true};
    cluster->notes |= KARL_NOTE_NODE_TABLE;
    if (karl_str_contains(cells[STATUS], KARL_STR("NotReady")) ||
        karl_str_contains(cells[STATUS], KARL_STR("Unknown"))) {
        karl_id key = karl_symbol(cluster, KARL_STR("node.kubernetes.io/not-ready"));
        karl_node_put_taint(cluster, &node,
                            (karl_taint){key, KARL_SYMBOL_EMPTY, KARL_NAME_NO_SCHEDULE});
    }
    karl_node_cordon(cluster, &node,
                     karl_str_contains(cells[STATUS], KARL_STR("SchedulingDisabled")));
    return read_labels(loader, cells[LABELS], &node.labels) &&
           karl_labels_keep(cluster, &loader->call->arena, &node.labels) &&
           karl_cluster_put_node(loader->call, cluster, &node);
}

// A crashed container shows Error too, but only a Job's pod ends by it.
static bool has_finished(const karl_str *cells) {
    static const char *const ENDS[] = {"Completed",       "Succeeded", "Failed",
                                       "Evicted",         "OutOf",     "ContainerStatusUnknown",
                                       "DeadlineExceeded"};
    for (size_t i = 0; i < KARL_COUNT(ENDS); i++) {
        if (karl_str_starts_with(cells[STATUS], karl_str_of(ENDS[i]))) {
            return true;
        }
    }
    return karl_str_equal(cells[STATUS], KARL_STR("Error")) &&
           karl_str_contains(cells[LABELS], KARL_STR("job-name="));
}

static bool load_pod(karl_loader *loader, const karl_str *cells) {
    karl_call *call = loader->call;
    karl_cluster *cluster = loader->cluster;
    karl_str home = cells[NAMESPACE].size > 0
                        ? cells[NAMESPACE]
                        : karl_symbol_text(cluster, loader->default_namespace);
    karl_identity identity = {.namespace_name = karl_symbol(cluster, home)};
    karl_pod pod = KARL_BLANK_POD;
    pod.node_name = cells[NODE].size > 0 ? karl_symbol(cluster, cells[NODE]) : KARL_NO_ID;
    pod.is_terminating = karl_str_equal(cells[STATUS], KARL_STR("Terminating"));
    cluster->notes |= KARL_NOTE_POD_TABLE;
    karl_buffer name = karl_buffer_in(&call->arena);
    karl_buffer_add(&name, home);
    karl_buffer_add_byte(&name, '/');
    karl_buffer_add(&name, cells[NAME]);
    karl_id id = KARL_NO_ID;
    return has_finished(cells) ||
           (read_labels(loader, cells[LABELS], &identity.labels) &&
            karl_identity_keep(cluster, &call->arena, identity, &pod.identity) &&
            karl_demand_of_unknown(call, cluster, KARL_NOTE_POD_TABLE, &pod.demand) &&
            karl_cluster_put_pod(call, cluster, karl_buffer_str(&name), &pod, &id));
}

static bool load_line(karl_loader *loader, heading *titles, karl_str line) {
    if (is_heading(line)) {
        *titles = read_heading(line);
        return check_heading(loader->call, titles, line);
    }
    karl_str cells[COLUMN_COUNT];
    loader->used_count++;
    return read_cells(loader->call, titles, line, cells) &&
           (titles->end[ROLES] > 0 ? load_node : load_pod)(loader, cells) &&
           karl_progress_step(&loader->progress);
}

bool karl_load_table(karl_loader *loader, karl_text *text) {
    karl_call *call = loader->call;
    heading titles = {{0}, {0}};
    for (karl_str rest = text->input.text; rest.size > 0;) {
        karl_str line = karl_line_take(&rest);
        while (line.size > 0 && line.data[line.size - 1] == ' ') {
            line.size--;
        }
        karl_arena_mark mark = karl_arena_mark_here(&call->arena);
        if (line.size > 0 && !load_line(loader, &titles, line)) {
            return karl_text_fail_at(call, text, call->error.origin);
        }
        karl_arena_rewind(&call->arena, mark);
    }
    return true;
}
