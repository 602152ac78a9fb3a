#include "reports.h"

#include "doc/json_reader.h"
#include "doc/json_sink.h"
#include "doc/yaml_reader.h"

typedef struct {
    karl_json_sink json;
    karl_handle *cluster;
} report_sink;

static void keep_cluster(karl_sink *sink, karl_name key, karl_handle *handle) {
    report_sink *own = (report_sink *)sink;
    own->cluster = karl_handle_hold(own->json.text.arena, handle) ? handle : NULL;
    karl_sink_null(sink, key);
}

static void trace(karl_call *call, const core_function *function, const karl_value *arguments,
                  karl_str result) {
    (void)fputs(function->name, stdout);
    for (const karl_value *each = arguments; each < arguments + function->arity; each++) {
        karl_str text = each->kind == KARL_HANDLE ? KARL_STR("CLUSTER") : json_of(call, each);
        (void)printf("\t%.*s", KARL_STR_ARGS(text));
    }
    (void)printf("\n%.*s\n", KARL_STR_ARGS(result));
    (void)fflush(stdout);
}

report report_of(karl_call *call, const char *function, const karl_value *arguments) {
    report_sink sink = {0};
    karl_json_sink_init(&sink.json, &call->arena, KARL_JSON_COMPACT);
    karl_sink_methods methods = *sink.json.sink.methods;
    methods.handle = keep_cluster;
    sink.json.sink.methods = &methods;

    karl_call inner;
    karl_call_init(&inner, NULL, 0);
    const core_function *called = core_function_named(karl_str_of(function));
    called->run(&inner, &sink.json.sink, arguments);
    report made = {.text = karl_buffer_str(&sink.json.text)};
    LAW(&inner, !inner.arena.exhausted);
    if (is_refused(&inner, !karl_call_failed(&inner))) {
        made.text = karl_str_of(karl_error_code_name(inner.error.code));
    } else {
        karl_json_reader json = {.call = call, .text = made.text, .cursor = made.text.data};
        LAW(call, karl_json_read(&json, &made.fields));
        made.cluster = (karl_value){sink.cluster ? KARL_HANDLE : KARL_NULL, .handle = sink.cluster};
    }
    karl_arena_free(&inner.arena);
    if (getenv("FUZZ_TRACE")) {
        trace(call, called, arguments, made.text);
    }
    return made;
}

// cluster_violations, which has no subject, takes that place for its options.
report report_on(karl_call *call, karl_value cluster, const question *asked) {
    return report_of(call, asked->function,
                     (karl_value[]){cluster, asked->subject, asked->options});
}

report description_of(karl_call *call, karl_value cluster) {
    return report_of(call, "cluster_describe", (karl_value[]){cluster, KARL_ABSENT});
}

static void print_difference(karl_str a, karl_str b) {
    enum { CONTEXT = 150 };
    size_t same = 0;
    while (same < a.size && same < b.size && a.data[same] == b.data[same]) {
        same++;
    }
    size_t skipped = same > CONTEXT ? same - CONTEXT : 0;
    (void)fprintf(stderr, "< %.*s\n> %.*s\n", (int)(a.size - skipped), a.data + skipped,
                  (int)(b.size - skipped), b.data + skipped);
}

bool are_same_reports(karl_call *call, const report *a, const report *b) {
    if (!karl_str_equal(a->text, b->text)) {
        print_difference(a->text, b->text);
        return false;
    }
    if (a->cluster.kind == KARL_NULL) {
        return true;
    }
    report left = description_of(call, a->cluster);
    report right = description_of(call, b->cluster);
    return are_same_reports(call, &left, &right);
}

karl_value yaml(karl_call *call, const char *format, ...) {
    karl_buffer text = karl_buffer_in(&call->arena);
    va_list arguments;
    va_start(arguments, format);
    karl_buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    karl_yaml read = {0};
    LAW(call, karl_yaml_read(call, karl_buffer_str(&text), 1, &read));
    return *read.roots.items;
}

karl_str json_of(karl_call *call, const karl_value *value) {
    karl_json_sink json;
    karl_json_sink_init(&json, &call->arena, KARL_JSON_COMPACT);
    LAW(call, karl_sink_value(call, &json.sink, KARL_NO_NAME, value));
    return karl_buffer_str(&json.text);
}

// An object that no server would list as it is stays whole.
static karl_str cut_down(karl_call *call, const karl_value *object) {
    karl_str whole = json_of(call, object);
    karl_buffer page = karl_buffer_in(&call->arena);
    karl_buffer_printf(&page, "{\"items\": [%.*s]}", KARL_STR_ARGS(whole));
    karl_value arguments[] = {*KARL_GET(object, "kind"), karl_value_of_str(karl_buffer_str(&page))};
    report cut = report_of(call, "cluster_snapshot", arguments);
    bool is_pod_with_domain = karl_value_is_text(KARL_GET(object, "kind"), KARL_STR("Pod")) &&
                              karl_value_find(KARL_GET(object, "spec"), KARL_STR("domain"));
    if (cut.fields.kind == KARL_NULL || karl_value_find(object, KARL_STR("apiVersion")) ||
        is_pod_with_domain) {
        return whole;
    }
    karl_str item = karl_value_str(&cut.fields);
    return karl_str_cut(&item, ',');
}

static karl_value list_text_of(karl_call *call, const karl_value *objects, bool is_cut_down) {
    karl_buffer text = karl_buffer_in(&call->arena);
    karl_buffer_add_text(&text, "{\"items\": [");
    EACH_ITEM (object, objects) {
        karl_buffer_add_text(&text, object == objects->items ? "" : ",");
        karl_buffer_add(&text, is_cut_down ? cut_down(call, object) : json_of(call, object));
    }
    karl_buffer_add_text(&text, "], \"kind\": \"List\"}");
    return karl_value_of_str(karl_buffer_str(&text));
}

static karl_value cluster_info_of(karl_call *call, const karl_value *objects) {
    karl_buffer text = karl_buffer_in(&call->arena);
    EACH_ITEM (object, objects) {
        karl_str kind = karl_value_str_or_empty(KARL_GET(object, "kind"));
        karl_str item = json_of(call, object);
        bool is_typed =
            karl_str_equal(kind, KARL_STR("Pod")) || karl_str_equal(kind, KARL_STR("Node"));
        karl_buffer_printf(
            &text,
            "{\"kind\": \"%.*sList\", \"items\": [%.*s]}\n"
            "==== START logs for c ====\n{\"kind\": \"Pod\"\n==== END logs for c ====\n",
            is_typed ? (int)kind.size : 0, kind.data, KARL_STR_ARGS(item));
    }
    return karl_value_of_str(karl_buffer_str(&text));
}

static karl_value map_of_two(karl_call *call, const char *key, karl_value value,
                             const char *other_key, karl_value other) {
    karl_member members[] = {{karl_value_of_str(karl_str_of(key)), value},
                             {karl_value_of_str(karl_str_of(other_key)), other}};
    return (karl_value){KARL_MAP, .count = 2,
                        .members = karl_array_copy(&call->arena, members, sizeof members)};
}

static karl_value folder_of(karl_call *call, const karl_value *objects) {
    karl_values files = {0};
    EACH_ITEM (object, objects) {
        karl_value file = map_of_two(call, "$file", yaml(call, "dump/%05u.json", files.count),
                                     "$content", karl_value_of_str(json_of(call, object)));
        LAW(call, KARL_APPEND(&call->arena, &files, file));
    }
    return map_of_two(call, "$folder", (karl_value)TEXT("dump"), "$files", list_of(files));
}

karl_value dump_of(karl_call *call, const karl_value *objects, dump_form form) {
    return form == AS_VALUES         ? *objects
           : form == AS_CLUSTER_INFO ? cluster_info_of(call, objects)
           : form == AS_FOLDER       ? folder_of(call, objects)
                                     : list_text_of(call, objects, form == AS_SNAPSHOT);
}

report load(karl_call *call, karl_value dump) {
    return report_of(call, "cluster_add", (karl_value[]){KARL_ABSENT, dump, NO_OPTIONS});
}
