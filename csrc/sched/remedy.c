#include "sched/remedy.h"

#include "cluster/node_copy.h"
#include "kube/taints.h"

// Each change of a remedy is tried on its own, and nobody would make more than these.
enum { MOST_CHANGES = 32 };

karl_harm karl_amendment_harm(const karl_amendment *change) {
    return change->kind >= KARL_EVICT_POD                             ? KARL_STOPS_PODS
           : change->kind >= KARL_RELAX_SPREAD || change->is_reserved ? KARL_GIVES_UP
           : change->kind >= KARL_ADD_NODE                            ? KARL_HAS_A_COST
                                                                      : KARL_HARMLESS;
}

static bool finds_room(karl_amendment_kind kind) {
    return kind == KARL_ADD_NODE || kind == KARL_MOVE_POD || kind == KARL_RAISE_PRIORITY;
}

bool karl_remedy_finds_room(const karl_remedy *remedy) {
    return finds_room(remedy->changes.items->kind);
}

karl_amendment karl_amendment_kind_of(karl_amendment change) {
    bool is_local = change.kind == KARL_UNCORDON_NODE || change.kind == KARL_EVICT_POD ||
                    finds_room(change.kind);
    return (karl_amendment){change.kind, is_local ? 0 : change.which, .taint = change.taint};
}

bool karl_remedy_has_kind(const karl_remedy *remedy, karl_amendment change) {
    KARL_EACH (const karl_amendment, each, remedy->changes) {
        if (each->kind == change.kind &&
            karl_amendment_kind_of(*each).which == karl_amendment_kind_of(change).which &&
            memcmp(&each->taint, &change.taint, sizeof change.taint) == 0) {
            return true;
        }
    }
    return false;
}

bool karl_remedy_add(karl_remedy *remedy, karl_amendment change) {
    return karl_remedy_has_kind(remedy, change) ||
           (remedy->changes.count < MOST_CHANGES &&
            KARL_APPEND(remedy->arena, &remedy->changes, change));
}

bool karl_mend_by_eviction(karl_remedy *remedy, const karl_objection *objection) {
    remedy->evicts = true;
    return objection->pod != KARL_NO_ID;
}

// A cordon has the remedy of its own.
static bool is_unfit(const karl_cluster *cluster, const karl_taint *taint) {
    return taint && taint->key != KARL_SYMBOL_CORDON &&
           karl_taint_marks_unfit_node(karl_symbol_text(cluster, taint->key));
}

bool karl_remedy_make(karl_remedy *remedy) {
    const karl_cluster *cluster = NULL;
    KARL_EACH (const karl_objection, objection, *remedy->objections) {
        const karl_check_type *type = objection->check->type;
        cluster = objection->check->slot->state->cluster;
        if (is_unfit(cluster, objection->taint) || !type->mend || !type->mend(remedy, objection)) {
            return false;
        }
    }
    KARL_EACH (karl_amendment, change, remedy->changes) {
        change->is_reserved =
            cluster && change->kind == KARL_TOLERATE_TAINT &&
            karl_node_is_control_plane(cluster, &cluster->nodes.items[remedy->target]);
    }
    // The pods are named as the remedy is tried.
    return (!remedy->evicts ||
            karl_remedy_add(remedy, (karl_amendment){KARL_EVICT_POD, .which = KARL_NO_ID})) &&
           remedy->changes.count > 0;
}
