#include "control/quota.h"

#include "cluster/text.h"

#include <stdlib.h>

// Adds "cpu for: a,b", if any containers lack what the item counts. `lead` comes before it.
static bool add_lacking(const karl_cluster *cluster, const karl_quota_item *item,
                        const karl_pod_spec *spec, const char *lead, karl_buffer *out) {
    KARL_ARRAY(karl_str) names = {0};
    KARL_EACH (const karl_container, container, spec->containers) {
        const karl_resources *own = &container->resources;
        (void)(karl_quantity_of(item->counts == KARL_QUOTA_LIMITS ? &own->limits : &own->requests,
                                item->of) < 0 &&
               KARL_APPEND(out->arena, &names, container->name));
    }
    if (names.count == 0) {
        return false;
    }
    qsort(names.items, names.count, sizeof *names.items, karl_compare_strs);
    karl_buffer_printf(out, "%s%.*s for: ", lead,
                       KARL_STR_ARGS(karl_symbol_text(cluster, item->name)));
    KARL_EACH (const karl_str, name, names) {
        karl_buffer_add_text(out, name == names.items ? "" : ",");
        karl_buffer_add(out, *name);
    }
    return true;
}

void karl_check_quota_needs(const karl_cluster *cluster, const karl_pod *pod,
                            const karl_pod_spec *spec, karl_buffer *refusal) {
    KARL_EACH_OBJECT (object, cluster, KARL_RESOURCE_QUOTA, karl_namespace_of(cluster, pod)) {
        const karl_quota *quota = karl_object_at(cluster, object)->record;
        if (refusal->size > 0 || karl_has_pod_level_resources(spec) ||
            !karl_quota_covers(cluster, quota, pod)) {
            continue;
        }
        karl_buffer opening = karl_buffer_in(refusal->arena);
        karl_buffer_printf(
            &opening, "failed quota: %.*s: must specify ",
            KARL_STR_ARGS(karl_symbol_text(cluster, karl_object_at(cluster, object)->name)));
        const char *lead = karl_buffer_text(&opening);
        KARL_EACH (const karl_quota_item, item, quota->items) {
            if ((item->counts == KARL_QUOTA_REQUESTS || item->counts == KARL_QUOTA_LIMITS) &&
                (item->of == KARL_SYMBOL_CPU || item->of == KARL_SYMBOL_MEMORY) &&
                add_lacking(cluster, item, spec, lead, refusal)) {
                lead = "; ";
            }
        }
    }
}

// The three lists of a refusal.
typedef struct {
    karl_buffer lists[3];
} excess;

static excess no_excess(karl_arena *arena) {
    return (excess){{karl_buffer_in(arena), karl_buffer_in(arena), karl_buffer_in(arena)}};
}

static void check_item(const karl_cluster *cluster, const karl_quota_item *item, double requested,
                       double used, excess *found) {
    double amounts[] = {requested, used + item->unseen, item->hard};
    for (size_t i = 0;
         requested > 0 && amounts[0] + amounts[1] > amounts[2] && i < KARL_COUNT(amounts); i++) {
        double thousandths = amounts[i] * (item->of == KARL_SYMBOL_CPU ? 1 : 1000);
        karl_buffer *list = &found->lists[i];
        karl_buffer_printf(list, "%s%.*s=", list->size > 0 ? "," : "",
                           KARL_STR_ARGS(karl_symbol_text(cluster, item->name)));
        karl_quantity_add_text(list, thousandths < 0x1p63 ? (int64_t)thousandths : INT64_MAX);
    }
}

static void refuse_for(const karl_cluster *cluster, karl_id quota, excess *found,
                       karl_buffer *refusal) {
    if (found->lists[0].size > 0 && refusal->size == 0) {
        karl_buffer_printf(
            refusal, "exceeded quota: %.*s, requested: %s, used: %s, limited: %s",
            KARL_STR_ARGS(karl_symbol_text(cluster, karl_object_at(cluster, quota)->name)),
            karl_buffer_text(&found->lists[0]), karl_buffer_text(&found->lists[1]),
            karl_buffer_text(&found->lists[2]));
    }
}

void karl_check_object_count(const karl_cluster *cluster, karl_id quota,
                             const karl_quota_item *item, double used, karl_buffer *refusal) {
    excess found = no_excess(refusal->arena);
    check_item(cluster, item, 1, used, &found);
    refuse_for(cluster, quota, &found, refusal);
}

// Most clusters have no quota, and so never need one.
static bool open_ledger(karl_simulation *sim) {
    karl_state *state = sim->state;
    return sim->quotas ||
           ((sim->quotas = karl_quota_ledger_new(state->arena, sim->cluster)) &&
            karl_state_observe(state,
                               (karl_observer){karl_quota_ledger_count, .context = sim->quotas}) &&
            karl_state_observe_objects(
                state, (karl_object_observer){karl_quota_ledger_count_object, sim->quotas}));
}

bool karl_check_pod_quotas(karl_simulation *sim, const karl_pod *pod, karl_buffer *refusal) {
    const karl_cluster *cluster = sim->cluster;
    KARL_EACH_OBJECT (object, cluster, KARL_RESOURCE_QUOTA, karl_namespace_of(cluster, pod)) {
        const karl_quota *quota = karl_object_at(cluster, object)->record;
        if (!open_ledger(sim)) {
            return false;
        }
        excess found = no_excess(refusal->arena);
        uint32_t count = karl_quota_covers(cluster, quota, pod) ? quota->items.count : 0;
        for (uint32_t i = 0; i < count; i++) {
            const karl_quota_item *item = &quota->items.items[i];
            check_item(cluster, item, karl_quota_use_of_pod(cluster, item, pod),
                       sim->quotas->used[object][i], &found);
        }
        refuse_for(cluster, object, &found, refusal);
    }
    return true;
}

bool karl_check_claim_quotas(karl_simulation *sim, karl_id namespace_name, const karl_claim *claim,
                             karl_buffer *refusal) {
    const karl_cluster *cluster = sim->cluster;
    KARL_EACH_OBJECT (object, cluster, KARL_RESOURCE_QUOTA, namespace_name) {
        const karl_quota *quota = karl_object_at(cluster, object)->record;
        if (!open_ledger(sim)) {
            return false;
        }
        excess found = no_excess(refusal->arena);
        for (uint32_t i = 0; i < quota->items.count; i++) {
            const karl_quota_item *item = &quota->items.items[i];
            check_item(cluster, item, karl_quota_use_of_claim(quota, item, claim),
                       sim->quotas->used[object][i], &found);
        }
        refuse_for(cluster, object, &found, refusal);
    }
    return true;
}
