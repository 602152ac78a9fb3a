// Manifests in, rules out.
#include "api/subject.h"
#include "doc/error_report.h"
#include "kube/lift.h"
#include "kube/policy.h"
#include "lang/printer.h"

static bool read_rules(karl_call *call, const karl_workload *workload, karl_rules *rules) {
    karl_placement placement;
    if (!karl_workload_read(call, workload, KARL_SOUND, &placement)) {
        return false;
    }
    if (!karl_lift(call, &placement, rules)) {
        karl_workload_locate(call, workload, &call->error);
        return false;
    }
    return true;
}

static const char *const OPTIONS[] = {"name", "at", NULL};

KARL_FUNCTION(decompile, karl_arg source, karl_arg options) {
    karl_workload workload;
    karl_source objects;
    karl_rules rules = {0};
    if (karl_check_options(call, options, OPTIONS) &&
        karl_read_one_workload(call, source, options, &objects, &workload) &&
        read_rules(call, &workload, &rules)) {
        karl_emit_rule_texts(&call->arena, &rules, KARL_NO_NAME, result);
    }
}

static void emit_unless_empty(karl_sink *sink, karl_name key, karl_str text) {
    if (text.size > 0) {
        karl_sink_string(sink, key, text);
    }
}

// A label that is no string is no label to Kubernetes either.
static void emit_labels(karl_sink *sink, const karl_value *labels) {
    uint32_t count = labels->kind == KARL_MAP ? labels->count : 0;
    karl_sink_open_map(sink, KARL_NAME_LABELS, count);
    for (uint32_t i = 0; i < count; i++) {
        const karl_member *label = &labels->members[i];
        if (label->key.kind == KARL_STRING && label->value.kind == KARL_STRING) {
            karl_sink_key(sink, karl_value_str(&label->key));
            karl_sink_string(sink, KARL_NO_NAME, karl_value_str(&label->value));
        }
    }
    karl_sink_close(sink);
}

static void emit_workload(karl_call *call, const karl_workload *workload,
                          const karl_policy_context *context, karl_buffer *scratch,
                          karl_sink *sink) {
    const karl_object *object = workload->object;
    karl_sink_open_map(sink, KARL_NO_NAME, 9);
    emit_unless_empty(sink, KARL_NAME_KIND, object->kind);
    emit_unless_empty(sink, KARL_NAME_NAME, object->name);
    emit_unless_empty(sink, KARL_NAME_NAMESPACE, object->namespace_name);
    emit_unless_empty(sink, KARL_NAME_FILE, object->text ? object->text->input.file : KARL_STR(""));
    scratch->size = 0;
    karl_workload_add_at(scratch, workload);
    karl_sink_string(sink, KARL_NAME_AT, karl_buffer_str(scratch));
    emit_labels(sink, karl_workload_labels(workload));
    long long replicas = 0;
    if (karl_value_to_integer(karl_policy_replicas(&call->arena, context, workload), &replicas)) {
        karl_sink_integer(sink, KARL_NAME_REPLICAS, replicas);
    }

    // The sink has copied what it needs, so the next workload can use this memory again.
    karl_arena_mark mark = karl_arena_mark_here(&call->arena);
    karl_rules rules = {0};
    karl_error error;
    if (read_rules(call, workload, &rules)) {
        karl_emit_rule_texts(&call->arena, &rules, KARL_NAME_RULES, sink);
    } else if (karl_call_recover(call, &error)) {
        karl_report_error(call, &error, KARL_NAME_ERROR, sink);
    }
    karl_arena_rewind(&call->arena, mark);
    karl_sink_close(sink);
}

KARL_FUNCTION(workloads, karl_arg source, karl_arg options) {
    karl_choice choice;
    karl_source objects = {0};
    karl_workload_list workloads = {0};
    if (!karl_check_options(call, options, OPTIONS) ||
        !karl_read_workload_choice(call, options, &choice) ||
        !karl_source_read(call, source, &objects)) {
        return;
    }
    choice.with_values = true;
    if (!karl_find_workloads(call, &objects, choice, &workloads)) {
        return;
    }
    karl_policy_context context = karl_policy_context_of(&call->arena, &objects, KARL_STR(""));
    karl_buffer scratch = karl_buffer_in(&call->arena);
    karl_sink_open_list(result, KARL_NO_NAME, workloads.count);
    KARL_EACH (const karl_workload, workload, workloads) {
        emit_workload(call, workload, &context, &scratch, result);
    }
    karl_sink_close(result);
}
