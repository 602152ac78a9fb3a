#include "sched/remedy.h"

// Each change of a remedy is tried on its own, and nobody would make more than these.
enum { MOST_CHANGES = 32 };

karl_amendment karl_amendment_kind_of(karl_amendment change) {
    bool is_local = change.kind == KARL_UNCORDON_NODE || change.kind == KARL_EVICT_POD;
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

bool karl_remedy_make(karl_remedy *remedy) {
    KARL_EACH (const karl_objection, objection, *remedy->objections) {
        const karl_check_type *type = objection->check->type;
        if (!type->mend || !type->mend(remedy, objection)) {
            return false;
        }
    }
    // The pods are named as the remedy is tried.
    return (!remedy->evicts ||
            karl_remedy_add(remedy, (karl_amendment){KARL_EVICT_POD, .which = KARL_NO_ID})) &&
           remedy->changes.count > 0;
}
