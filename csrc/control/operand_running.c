#include "control/operand_running.h"

#include "cluster/notes.h"
#include "kube/equivalent.h"
#include "kube/operator_pods.h"

typedef struct {
    karl_template *template;
    karl_label_set labels; // that its pods have
    karl_id next;          // that is listed under the same label
} sought;

typedef struct {
    karl_id home;
    karl_label label;
} label_key;

typedef struct {
    karl_arena *arena;
    KARL_ARRAY(sought) operands;
    karl_intern keys; // the first label of each
    karl_ids first;   // by key: an index in `operands`
} operand_index;

static karl_str bytes_of(const label_key *key) {
    return (karl_str){(const char *)key, sizeof *key};
}

static bool add_operand(karl_call *call, karl_cluster *cluster, karl_template *template,
                        operand_index *index) {
    const karl_workload *workload = &template->subject->workload;
    const karl_operand_kind *kind = workload->operand->kind;
    karl_id home = karl_namespace_of(cluster, &template->pod);
    karl_draft *labels = karl_draft_of(index->arena, NULL);
    sought operand = {template, .next = KARL_NO_ID};
    if (!karl_operand_set_pairs(index->arena, workload, kind->self ? kind->self : kind->labels,
                                karl_symbol_text(cluster, home), labels)) {
        return true;
    }
    if (!labels || !karl_draft_settle(index->arena, labels) ||
        !karl_labels_read(call, cluster, &labels->value, &operand.labels)) {
        return false;
    }
    if (operand.labels.count == 0) {
        return true;
    }
    label_key key = {home, *operand.labels.items};
    karl_id id = karl_intern_keep(index->arena, &index->keys, index->arena, bytes_of(&key));
    if (id == KARL_NO_ID ||
        (id == index->first.count && !KARL_APPEND(index->arena, &index->first, KARL_NO_ID))) {
        return false;
    }
    operand.next = index->first.items[id];
    index->first.items[id] = index->operands.count;
    return KARL_APPEND(index->arena, &index->operands, operand);
}

static bool has_labels(const karl_label_set *labels, const karl_label_set *wanted) {
    KARL_EACH (const karl_label, label, *wanted) {
        if (karl_label_value(labels, label->key) != label->value) {
            return false;
        }
    }
    return true;
}

// NULL if it is of none.
static karl_template *template_of(const operand_index *index, karl_identity pod) {
    KARL_EACH (const karl_label, label, pod.labels) {
        karl_id id =
            karl_intern_find(&index->keys, bytes_of(&(label_key){pod.namespace_name, *label}));
        for (karl_id at = id == KARL_NO_ID ? id : index->first.items[id]; at != KARL_NO_ID;
             at = index->operands.items[at].next) {
            if (has_labels(&pod.labels, &index->operands.items[at].labels)) {
                return index->operands.items[at].template;
            }
        }
    }
    return NULL;
}

static bool asks_at_least(const karl_demand *demand, const karl_demand *least) {
    KARL_EACH (const karl_amount, each, least->requests) {
        if (karl_amount_of(&demand->requests, each->name) < each->amount) {
            return false;
        }
    }
    return true;
}

bool karl_operand_pod_is_alike(karl_arena *scratch, const karl_cluster *cluster,
                               const karl_template *template, const karl_pod *pod) {
    karl_placement own = karl_rules_at(cluster, pod->rules)->placement;
    const karl_placement *asked = &karl_rules_at(cluster, template->pod.rules)->placement;
    if (template->is_daemon_set) {
        own.required_nodes = asked->required_nodes; // the controller puts a node's name there
    }
    karl_arena_mark mark = karl_arena_mark_here(scratch);
    const karl_demand *has = karl_demand_of(cluster, pod);
    const karl_demand *wants = karl_demand_of(cluster, &template->pod);
    bool is_alike = asks_at_least(has, wants) && asks_at_least(wants, has) &&
                    karl_placements_equivalent(scratch, &own, asked);
    karl_arena_rewind(scratch, mark);
    return is_alike;
}

static void settle_change(karl_arena *arena, const karl_cluster *cluster, karl_template *template) {
    karl_change_of_workload *change = &template->change;
    if (change->pods.count == 0) {
        return;
    }
    // Without a `self`, those pods may be another's, and stay.
    if (!template->subject->workload.operand->kind->self) {
        change->pods = (karl_ids){0};
        change->notes = KARL_NOTE_OPERATOR;
        return;
    }
    bool is_scaled = !template->is_daemon_set && change->pods.count != template->count;
    change->action = is_scaled ? KARL_SCALE : KARL_UNCHANGED;
    KARL_EACH (const karl_id, id, change->pods) {
        const karl_pod *pod = karl_pod_at(cluster, *id);
        if (!karl_operand_pod_is_alike(arena, cluster, template, pod)) {
            change->action = KARL_UPDATE;
        }
    }
    change->is_assumed = change->action == KARL_UPDATE;
    change->notes = KARL_NOTE_OPERATOR_UPDATE;
    if (change->action == KARL_UPDATE) {
        template->volumes.claims.count = 0; // the new pods get those of the old
    }
}

bool karl_compare_operands(karl_call *call, karl_cluster *cluster, karl_templates *templates) {
    operand_index index = {.arena = &call->arena};
    KARL_EACH (karl_template, template, *templates) {
        if (template->subject && template->subject->workload.operand &&
            !add_operand(call, cluster, template, &index)) {
            return false;
        }
    }
    for (karl_id id = 0; index.operands.count > 0 && id < cluster->pods.count; id++) {
        const karl_pod *pod = karl_pod_at(cluster, id);
        karl_template *template =
            pod->is_deleted || pod->is_terminating
                ? NULL
                : template_of(&index, karl_identity_at(cluster, pod->identity));
        if (template && !KARL_APPEND(index.arena, &template->change.pods, id)) {
            return false;
        }
    }
    KARL_EACH (const sought, operand, index.operands) {
        settle_change(index.arena, cluster, operand->template);
    }
    return !call->arena.exhausted;
}
