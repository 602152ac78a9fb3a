// Explaining and placing.
#include "api/cluster.h"

#include "base/limits.h"
#include "cluster/notes.h"
#include "sched/place.h"
#include "whatif/report.h"

bool karl_read_seed(karl_call *call, karl_arg options, karl_state *state) {
    karl_arg seed = KARL_GET(options, "seed");
    long long number = 0;
    if (!karl_read_integer(call, seed, "seed", INT64_MIN, INT64_MAX, &number)) {
        return false;
    }
    if (seed->kind != KARL_NULL) {
        karl_state_seed(state, number);
    }
    return true;
}

static bool explain(karl_call *call, karl_sink *result, karl_cluster *copy, karl_arg subject,
                    karl_arg options) {
    karl_state *state = NULL;
    karl_template *template = NULL;
    karl_id pod = KARL_NO_ID;
    if (!karl_read_one_pod(call, copy, subject, options, &state, &template, &pod)) {
        return false;
    }
    karl_sink_open_map(result, KARL_NO_NAME, 7);
    if (!karl_emit_explanation_fields(call, result, state, pod)) {
        return false;
    }
    karl_emit_notes(&call->arena, copy, karl_notes_of_pod(copy, karl_state_pod(state, pod)),
                    result);
    karl_sink_close(result);
    return true;
}

KARL_FUNCTION(cluster_explain, karl_arg cluster, karl_arg subject, karl_arg options) {
    karl_cluster *copy = karl_read_cluster_copy(call, cluster);
    karl_check_memory(call, copy && explain(call, result, copy, subject, options));
}

typedef struct {
    karl_call *call;
    karl_state *state;
    karl_progress progress;
    karl_ids waiting;      // the cluster's own Pending pods, and then all new ones
    uint32_t former_count; // of the cluster's own
    unsigned notes;
} run;

// A pod that is held back by something unmodelled is left alone.
static bool list_former(run *placing) {
    const karl_cluster *cluster = placing->state->cluster;
    for (karl_id id = 0; id < cluster->pods.count; id++) {
        const karl_pod *pod = &cluster->pods.items[id];
        if (pod->node_name == KARL_NO_ID && !pod->is_deleted && !pod->is_terminating &&
            !(cluster->demands.items[pod->demand].notes & KARL_NOTES_THAT_HOLD_BACK) &&
            !KARL_APPEND(placing->state->arena, &placing->waiting, id)) {
            return false;
        }
    }
    placing->former_count = placing->waiting.count;
    return true;
}

static bool count_pods(run *placing, karl_templates *templates) {
    size_t total = 0;
    KARL_EACH (karl_template, template, *templates) {
        if (!karl_template_count(placing->state, template)) {
            return false;
        }
        total += template->count;
        placing->notes |= karl_notes_of_pod(placing->state->cluster, &template->pod);
    }
    placing->progress.total = total;
    if (total > KARL_MAX_REPLICAS) {
        return karl_fail(placing->call, KARL_LIMIT_EXCEEDED, NULL,
                         "%zu replicas are past the limit of 1,000,000", total);
    }
    return total + placing->state->cluster->pod_count <= KARL_MAX_PODS ||
           karl_fail(placing->call, KARL_LIMIT_EXCEEDED, NULL,
                     "the cluster would be past the limit of 2,000,000 pods");
}

static bool place_all(run *placing, karl_templates *templates) {
    karl_state *state = placing->state;
    KARL_EACH (karl_template, template, *templates) {
        while (template->made < template->count) {
            karl_id pod = KARL_NO_ID;
            placing->progress.done++;
            if (!karl_template_add_pod(placing->call, state, template, &pod) ||
                !karl_schedule_pod(state, pod) ||
                !KARL_APPEND(state->arena, &placing->waiting, pod) ||
                !karl_progress_step(&placing->progress)) {
                return false;
            }
        }
    }
    return karl_schedule_again(state, &placing->waiting, &placing->progress) &&
           karl_progress_end(&placing->progress);
}

// Of the cluster's own pods only those that now run; of the new ones all that were not replaced.
static bool is_listed(const run *placing, uint32_t index) {
    const karl_pod *pod = karl_state_pod(placing->state, placing->waiting.items[index]);
    return index < placing->former_count ? pod->node != KARL_NO_ID : !pod->is_deleted;
}

static bool emit_pods(const run *placing, karl_sink *sink, karl_name key, uint32_t first,
                      uint32_t end) {
    karl_buffer scratch = karl_buffer_in(&placing->call->arena);
    size_t count = 0;
    for (uint32_t i = first; i < end; i++) {
        count += is_listed(placing, i);
    }
    karl_sink_open_list(sink, key, count);
    for (uint32_t i = first; i < end; i++) {
        karl_id pod = placing->waiting.items[i];
        karl_str message = {0};
        if (!is_listed(placing, i)) {
            continue;
        }
        if (karl_state_pod(placing->state, pod)->node == KARL_NO_ID &&
            !karl_pending_message(placing->state, pod, &scratch, &message)) {
            return false;
        }
        karl_sink_open_map(sink, KARL_NO_NAME, 5);
        karl_emit_pod_fields(sink, placing->state->cluster, pod);
        karl_sink_string_or_null(sink, KARL_NAME_MESSAGE, message);
        karl_sink_close(sink);
    }
    karl_sink_close(sink);
    return true;
}

static bool place(karl_call *call, karl_sink *result, karl_cluster *copy, karl_arg subject,
                  karl_arg options) {
    run placing = {.call = call};
    karl_templates templates = {0};
    if (!karl_progress_begin(call, KARL_GET(options, "progress"), "place", &placing.progress) ||
        !karl_read_templates(call, copy, subject, options, &templates) ||
        !(placing.state = karl_state_new(call, copy)) ||
        !karl_read_seed(call, options, placing.state)) {
        return false;
    }
    if (!list_former(&placing) || !count_pods(&placing, &templates) ||
        !place_all(&placing, &templates)) {
        return false;
    }
    karl_sink_open_map(result, KARL_NO_NAME, 4);
    if (!emit_pods(&placing, result, KARL_NAME_PODS, placing.former_count, placing.waiting.count) ||
        !emit_pods(&placing, result, KARL_NAME_FREED, 0, placing.former_count)) {
        return false;
    }
    karl_emit_notes(&call->arena, copy, placing.notes, result);
    karl_sink_handle(result, KARL_NAME_CLUSTER, &copy->handle);
    karl_sink_close(result);
    return true;
}

KARL_FUNCTION(cluster_place, karl_arg cluster, karl_arg subject, karl_arg options) {
    karl_cluster *copy = karl_read_cluster_copy(call, cluster);
    karl_check_memory(call, copy && place(call, result, copy, subject, options));
}
