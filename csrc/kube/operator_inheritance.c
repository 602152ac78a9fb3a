// The rules that an operand takes from elsewhere, for as long as it has none like them.
#include "kube/entries.h"
#include "kube/operator_rules.h"
#include "kube/read.h"

static bool is_affinity(karl_list_id list) {
    return list != KARL_LIST_LABELS && list != KARL_LIST_TOLERATIONS && list != KARL_LIST_SPREADS;
}

// The field of Rook's placement that holds the list.
static karl_name rook_field_of(karl_list_id list) {
    static const karl_name FIELDS[KARL_LIST_COUNT] = {
        [KARL_REQUIRE] = KARL_NAME_POD_AFFINITY,
        [KARL_PREFER] = KARL_NAME_POD_AFFINITY,
        [KARL_AVOID] = KARL_NAME_POD_ANTI_AFFINITY,
        [KARL_REPEL] = KARL_NAME_POD_ANTI_AFFINITY,
        [KARL_LIST_LABELS] = KARL_NAME_NODE_SELECTOR,
        [KARL_LIST_REQUIRED_NODES] = KARL_NAME_NODE_AFFINITY,
        [KARL_LIST_PREFERRED_NODES] = KARL_NAME_NODE_AFFINITY,
        [KARL_LIST_TOLERATIONS] = KARL_NAME_TOLERATIONS,
        [KARL_LIST_SPREADS] = KARL_NAME_SPREAD_CONSTRAINTS,
    };
    return FIELDS[list];
}

bool karl_displaces(const karl_workload *workload, karl_list_id written, karl_list_id inherited) {
    const karl_operand_kind *kind = workload->operand->kind;
    if (kind->inherits == KARL_INHERITS_ECK_DEFAULT) {
        return is_affinity(written);
    }
    karl_name field = rook_field_of(inherited);
    bool adds_up = field == KARL_NAME_TOLERATIONS ||
                   (field == KARL_NAME_NODE_AFFINITY && kind->inherits == KARL_INHERITS_ROOK_OSD);
    return kind->inherits == KARL_INHERITS_KAFKA || (field == rook_field_of(written) && !adds_up);
}

// The object and the keys of the holder that the workload inherits from; or NULL.
static const karl_object *find_lender(const karl_workload *workload, const char **keys) {
    const karl_operand *operand = workload->operand;
    if (operand->kind->inherits == KARL_INHERITS_KAFKA) {
        *keys = "spec.kafka.template.pod";
        return workload->holder->value->kind == KARL_NULL ? operand->kafka : NULL;
    }
    *keys = "spec.placement.all";
    bool inherits = operand->kind->inherits == KARL_INHERITS_ROOK_ALL ||
                    (operand->kind->inherits == KARL_INHERITS_ROOK_OSD &&
                     !karl_operand_is_set(workload, "/spec.storage.onlyApplyOSDPlacement"));
    return inherits ? workload->object : NULL;
}

bool karl_read_inherited(karl_call *call, const karl_workload *workload, karl_rigour rigour,
                         karl_placement *inherited, const karl_value **lender) {
    const karl_value *own = workload->holder->value;
    *inherited = (karl_placement){0};
    *lender = &KARL_ABSENT;
    if (workload->operand->kind->inherits == KARL_INHERITS_ECK_DEFAULT) {
        return KARL_GET(own, "affinity")->kind != KARL_NULL ||
               karl_add_eck_default(call, workload, inherited);
    }
    const char *keys = NULL;
    karl_workload from = *workload;
    if (!(from.object = find_lender(workload, &keys))) {
        return true;
    }
    karl_placement all;
    if (!(from.holder = karl_path_to_keys(&call->arena, from.object->path, keys)) ||
        !karl_check_shared(call, from.object, from.holder->value) ||
        !karl_workload_read(call, &from, rigour, &all)) {
        return false;
    }
    *lender = from.holder->value;
    for (karl_list_id list = 0; list < KARL_LIST_COUNT; list++) {
        bool is_written =
            karl_value_get(own, KARL_NAME_TEXTS[rook_field_of(list)])->kind != KARL_NULL;
        if (!(is_written && karl_displaces(workload, list, list))) {
            karl_entries_copy_all(&call->arena, &all, list, inherited);
        }
    }
    return !call->arena.exhausted;
}

bool karl_join_inherited(karl_call *call, const karl_workload *workload, karl_rigour rigour,
                         const karl_placement *own, karl_placement *both) {
    karl_arena *arena = &call->arena;
    karl_placement inherited;
    const karl_value *lender = NULL;
    if (!karl_read_inherited(call, workload, rigour, &inherited, &lender)) {
        return false;
    }
    *both = (karl_placement){0};
    for (karl_list_id list = 0; list < KARL_LIST_COUNT; list++) {
        karl_entries_copy_all(arena, own, list, both);
        if (list != KARL_LIST_REQUIRED_NODES || both->required_nodes.count == 0) {
            karl_entries_copy_all(arena, &inherited, list, both);
        } else if (inherited.required_nodes.count > 0) {
            // Rook joins the first term of each, and drops the lender's others.
            karl_selector *first = &both->required_nodes.items->selector;
            KARL_DETACH(arena, &first->requirements);
            karl_selector_extend(arena, first, &inherited.required_nodes.items->selector);
            first->is_none = first->requirements.count == 0;
        }
    }
    return !arena->exhausted;
}

bool karl_add_operator_rules(karl_call *call, const karl_workload *workload, karl_rigour rigour,
                             karl_placement *placement) {
    const karl_operand_kind *kind = workload->operand->kind;
    karl_placement own = *placement;
    if (workload->nature == KARL_PATCH) { // the settings that decide are in its base
        return true;
    }
    if (!karl_join_inherited(call, workload, rigour, &own, placement)) {
        return false;
    }
    if (!kind->add_rules || (kind->add_rules(call, workload, placement) &&
                             karl_validate_placement(call, placement, rigour))) {
        return true;
    }
    karl_workload_locate(call, workload, &call->error);
    return false;
}
