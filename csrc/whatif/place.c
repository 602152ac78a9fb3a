// Where the pods of some workloads go.
#include "base/limits.h"
#include "whatif/moves.h"

static bool count_pods(karl_simulation *sim, karl_templates *templates) {
    size_t total = 0;
    KARL_EACH (karl_template, template, *templates) {
        if (!karl_template_count(sim, template)) {
            return false;
        }
        total += template->count;
        sim->doubts.notes |= karl_notes_of_pod(sim->cluster, &template->pod);
    }
    sim->progress.total = total;
    if (total > KARL_MAX_REPLICAS) {
        return karl_fail(sim->call, KARL_LIMIT_EXCEEDED, NULL,
                         "%zu replicas are past the limit of 1,000,000", total);
    }
    return total + sim->cluster->pod_count <= KARL_MAX_PODS ||
           karl_fail(sim->call, KARL_LIMIT_EXCEEDED, NULL,
                     "the cluster would be past the limit of 2,000,000 pods");
}

// A Pod replaces the one that has its name, and takes its id. Only the last of those is listed, and
// of the cluster's own pods only those that now run.
static bool drop_unlisted(const karl_simulation *sim, karl_ids *made, karl_ids *freed) {
    karl_bits seen =
        KARL_ZEROS(&sim->call->arena, uint64_t, karl_bits_chunks(sim->cluster->pods.count));
    if (!seen) {
        return false;
    }
    uint32_t first = made->count;
    for (uint32_t i = made->count; i-- > 0;) {
        karl_id pod = made->items[i];
        if (!karl_bits_has(seen, pod)) {
            made->items[--first] = pod;
        }
        karl_bits_put(seen, pod, true);
    }
    if (first > 0) {
        made->items += first;
        made->count -= first;
    }
    uint32_t kept = 0;
    KARL_EACH (const karl_id, pod, *freed) {
        if (karl_state_pod(sim->state, *pod)->node != KARL_NO_ID && !karl_bits_has(seen, *pod)) {
            freed->items[kept++] = *pod;
        }
    }
    freed->count = kept;
    return true;
}

static bool emit_pods(const karl_whatif *ask, karl_name key, const karl_ids *pods) {
    karl_simulation *sim = ask->sim;
    karl_buffer scratch = karl_buffer_in(&ask->call->arena);
    karl_sink_open_list(ask->sink, key, pods->count);
    KARL_EACH (const karl_id, pod, *pods) {
        karl_str message = {0};
        if (karl_state_pod(sim->state, *pod)->node == KARL_NO_ID &&
            !karl_pending_message(sim, NULL, *pod, &scratch, &message)) {
            return false;
        }
        karl_sink_open_map(ask->sink, KARL_NO_NAME, 5);
        karl_emit_pod_fields(ask->sink, sim->cluster, *pod);
        karl_sink_string_or_null(ask->sink, KARL_NAME_MESSAGE, message);
        karl_sink_close(ask->sink);
    }
    karl_sink_close(ask->sink);
    return true;
}

static void emit_refusals(const karl_whatif *ask, const karl_templates *templates) {
    const karl_cluster *cluster = ask->sim->cluster;
    size_t count = 0;
    KARL_EACH (const karl_template, template, *templates) {
        count += template->refusal.data != NULL;
    }
    karl_sink_open_list(ask->sink, KARL_NAME_REFUSED, count);
    KARL_EACH (const karl_template, template, *templates) {
        if (template->refusal.data) {
            karl_sink_open_map(ask->sink, KARL_NO_NAME, 4);
            karl_emit_symbol(ask->sink, KARL_NAME_WORKLOAD, cluster, template->pod.workload);
            karl_emit_symbol(ask->sink, KARL_NAME_NAMESPACE, cluster,
                             karl_namespace_of(cluster, &template->pod));
            karl_sink_integer(ask->sink, KARL_NAME_COUNT_OF, template->count - template->made);
            karl_sink_string(ask->sink, KARL_NAME_MESSAGE, template->refusal);
            karl_sink_close(ask->sink);
            karl_doubt_refusal(ask->sim, template);
        }
    }
    karl_sink_close(ask->sink);
}

bool karl_whatif_place(karl_whatif *ask, karl_templates *templates) {
    karl_simulation *sim = ask->sim;
    karl_ids made = {0};
    karl_ids freed = {0};
    if (!count_pods(sim, templates) || !karl_enqueue_pending(sim, &freed)) {
        return false;
    }
    KARL_EACH (karl_template, template, *templates) {
        if (!karl_template_add_pods(sim, template, &made)) {
            return false;
        }
    }
    if (!karl_run_queue(sim) || !karl_progress_end(&sim->progress) ||
        !drop_unlisted(sim, &made, &freed) || !emit_pods(ask, KARL_NAME_PODS, &made) ||
        !emit_pods(ask, KARL_NAME_FREED, &freed)) {
        return false;
    }
    bool is_ok = true;
    emit_refusals(ask, templates);
    if (!karl_emit_preempted(ask, &is_ok)) {
        return false;
    }
    KARL_EACH (const karl_id, pod, made) {
        is_ok = is_ok && karl_state_pod(sim->state, *pod)->node != KARL_NO_ID;
    }
    karl_sink_boolean(ask->sink, KARL_NAME_OK,
                      is_ok && !sim->doubts.is_surely_no && karl_is_certain(sim));
    karl_emit_certainty(ask);
    return true;
}
