#include "sched/budgets.h"

#include "cluster/policies.h"

// For the budgets that require no label.
static const karl_label ANY_LABEL = {KARL_NO_ID, KARL_NO_ID};

static void list_under(karl_state *state, karl_budget_index *index, karl_id budget,
                       karl_label label) {
    karl_id key[] = {karl_object_at(state->cluster, budget)->namespace_name, label.key,
                     label.value};
    karl_id list = karl_intern_keep(state->arena, &index->labels, state->arena,
                                    (karl_str){(const char *)key, sizeof key});
    if (list != KARL_NO_ID) {
        karl_post(&state->pager, &index->budgets, list, (karl_posting){.item = budget});
    }
}

static void catch_up(karl_state *state, karl_budget_index *index) {
    for (; index->object_count < state->cluster->objects.count; index->object_count++) {
        const karl_stored_object *stored = karl_object_at(state->cluster, index->object_count);
        if (stored->type != KARL_POD_DISRUPTION_BUDGET || !stored->record) {
            continue;
        }
        karl_lookup lookup = karl_narrowest_lookup(
            &state->index, &((const karl_budget *)stored->record)->selector, NULL);
        if (!lookup.values) {
            list_under(state, index, index->object_count, ANY_LABEL);
            continue;
        }
        KARL_EACH (const karl_id, value, *lookup.values) {
            list_under(state, index, index->object_count, (karl_label){lookup.key, *value});
        }
    }
}

static void add_matching(karl_state *state, const karl_budget_index *index, karl_identity identity,
                         karl_label label, karl_ids *budgets) {
    karl_id key[] = {identity.namespace_name, label.key, label.value};
    karl_id list = karl_intern_find(&index->labels, (karl_str){(const char *)key, sizeof key});
    KARL_EACH_POSTING (entry, &index->budgets, list) {
        const karl_budget *budget = karl_object_at(state->cluster, entry->item)->record;
        if (budget && karl_matcher_matches(state->cluster, &budget->selector, &identity.labels)) {
            (void)KARL_APPEND(state->arena, budgets, entry->item);
        }
    }
}

void karl_find_budgets(karl_state *state, karl_budget_index *index, karl_identity identity,
                       karl_ids *budgets) {
    catch_up(state, index);
    budgets->count = 0;
    add_matching(state, index, identity, ANY_LABEL, budgets);
    KARL_EACH (const karl_label, label, identity.labels) {
        add_matching(state, index, identity, *label, budgets);
    }
}
