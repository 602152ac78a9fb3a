// TaintToleration: an untolerated taint rejects a node, or for PreferNoSchedule lowers its score.
#include "cluster/text.h"
#include "sched/remedy.h"
#include "sched/scaling.h"

// A kubelet minds only NoExecute.
static bool repels(const karl_cycle *cycle, const karl_taint *taint) {
    return karl_taint_repels(cycle->rules, taint) &&
           (!cycle->profile->is_kubelet || taint->effect == KARL_NAME_NO_EXECUTE);
}

static void object(karl_inquiry *ask, karl_id node) {
    KARL_EACH (const karl_taint, taint, ask->cluster->nodes.items[node].taints) {
        karl_objection *known =
            repels(ask->cycle, taint) ? karl_recall_objection(ask, taint, sizeof *taint) : NULL;
        if (known && !known->check) {
            karl_buffer text = karl_buffer_in(&ask->call->arena);
            karl_taint_add_text(&text, ask->cluster, taint);
            *known = karl_objection_of(ask, "the taint %s is not tolerated",
                                       karl_printable(ask->call, karl_buffer_str(&text)));
            known->taint = taint;
        }
        if (known) {
            karl_object_to(ask, node, *known);
        }
    }
}

static bool mend(karl_remedy *remedy, const karl_objection *objection) {
    return karl_remedy_add(remedy,
                           objection->taint->key == KARL_SYMBOL_CORDON
                               ? (karl_amendment){KARL_UNCORDON_NODE, .which = objection->node}
                               : (karl_amendment){KARL_TOLERATE_TAINT, .taint = *objection->taint});
}

static void name_first_taint(karl_buffer *out, const karl_check *check, karl_id node) {
    const karl_cluster *cluster = check->slot->state->cluster;
    KARL_EACH (const karl_taint, taint, cluster->nodes.items[node].taints) {
        if (repels(check->slot->cycle, taint)) {
            karl_buffer_printf(out, "node(s) had untolerated taint {%.*s: %.*s}",
                               KARL_STR_ARGS(karl_symbol_text(cluster, taint->key)),
                               KARL_STR_ARGS(karl_symbol_text(cluster, taint->value)));
            return;
        }
    }
}

static const karl_check_type TAINTED = {
    KARL_FILTER,          KARL_CAUSE_TAINT, "node(s) had untolerated taint(s)",
    .blame_varies = true, .object = object, .mend = mend,
};

static const karl_check_type TAINTED_BY_NAME = {
    KARL_FILTER,           KARL_CAUSE_TAINT,     .add_reason = name_first_taint,
    .reason_varies = true, .blame_varies = true, .object = object,
    .mend = mend,
};

// Its `own` counts the untolerated PreferNoSchedule taints by node, if there are any.
static bool prepare(karl_slot *slot) {
    const karl_state *state = slot->state;
    bool is_unnamed = karl_cluster_has(state->cluster, KARL_TAINTS_UNNAMED);
    const karl_check *check =
        karl_add_check(slot, is_unnamed ? &TAINTED : &TAINTED_BY_NAME, KARL_NO_ID);
    if (!check) {
        return false;
    }
    KARL_EACH (const karl_tainted_nodes, each, state->taints.all) {
        if (repels(slot->cycle, &each->taint)) {
            check->rejected[each->chunk] |= each->nodes;
        } else if (each->taint.effect == KARL_NAME_PREFER_NO_SCHEDULE &&
                   karl_find_toleration(slot->cycle->rules, &each->taint) == KARL_NO_ID) {
            if (!slot->own && !(slot->own = karl_numbers_new(slot->arena, state->chunks))) {
                return false;
            }
            karl_numbers_add(slot->own, each->chunk, each->nodes, 1);
        }
    }
    return true;
}

static void split(karl_slot *slot, karl_node_classes *classes) {
    karl_classes_split_by(classes, slot->own);
}

static karl_scoring score(karl_slot *slot) {
    return slot->own ? karl_scores_scale(slot->cycle, slot->own, true)
                     : karl_scores_all(slot->cycle, 100);
}

const karl_plugin KARL_TAINT_TOLERATION = {"TaintToleration", karl_has_same_rules, prepare,
                                           .split = split, .score = score};
