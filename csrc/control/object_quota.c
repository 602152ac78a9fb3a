#include "control/object_quota.h"

#include "control/quota.h"
#include "load/kinds.h"
#include "load/read.h"

#include <strings.h>

// What a quota's items use, or NULL when memory ran out.
static double *use_of(karl_object_tally *tally, karl_id quota) {
    if (!tally->ledger) {
        tally->ledger = karl_quota_ledger_new(tally->arena, tally->cluster);
    }
    return tally->ledger && !tally->arena->exhausted ? tally->ledger->used[quota] : NULL;
}

typedef struct {
    karl_buffer refusal;
    bool has_unseen; // a quota counts some of the kind that the cluster does not show
} verdict;

// With a verdict to fill, this only asks.
static void add_workload(karl_object_tally *tally, karl_id home, karl_id kind, verdict *found) {
    const karl_cluster *cluster = tally->cluster;
    KARL_EACH_OBJECT (object, cluster, KARL_RESOURCE_QUOTA, home) {
        const karl_quota *quota = karl_object_at(cluster, object)->record;
        for (uint32_t i = 0; i < quota->items.count; i++) {
            const karl_quota_item *item = &quota->items.items[i];
            double *used = item->counts == KARL_QUOTA_WORKLOADS && item->of == kind
                               ? use_of(tally, object)
                               : NULL;
            if (used && found) {
                karl_check_object_count(cluster, object, item, used[i], &found->refusal);
                found->has_unseen |= item->unseen > 0;
            } else if (used) {
                used[i]++;
            }
        }
    }
}

static verdict try_adding(karl_object_tally *tally, const karl_template *template, karl_str kind) {
    karl_id home = karl_namespace_of(tally->cluster, &template->pod);
    karl_id symbol = karl_find_symbol(tally->cluster, kind);
    verdict found = {.refusal = karl_buffer_in(tally->arena)};
    add_workload(tally, home, symbol, &found);
    if (found.refusal.size == 0) {
        add_workload(tally, home, symbol, NULL);
    }
    return found;
}

void karl_tally_new_workload(karl_object_tally *tally, karl_template *template) {
    const karl_cluster *cluster = tally->cluster;
    const karl_object *object = template->subject->workload.object;
    if (!karl_has_quotas(cluster) || karl_workload_of(cluster, &template->pod)) {
        return;
    }
    verdict found = try_adding(tally, template, object->kind);
    if (found.refusal.size == 0) {
        return;
    }
    if (found.has_unseen && !karl_cluster_lists(cluster, karl_object_kind_of(object)->type)) {
        template->change.notes |= KARL_NOTE_OBJECT_QUOTA; // it may be one of those
    } else {
        template->change.refusal = karl_buffer_str(&found.refusal);
    }
}

// A Deployment may take up an old ReplicaSet again, and a CronJob's old Jobs may go first.
void karl_tally_owned_workload(karl_object_tally *tally, karl_template *template) {
    const karl_object *object = template->subject->workload.object;
    karl_change_of_workload *change = &template->change;
    if (!karl_has_quotas(tally->cluster) || !object || change->refusal.data ||
        (change->action != KARL_CREATE && change->action != KARL_UPDATE)) {
        return;
    }
    karl_str owned = karl_object_is(object, "apps", "Deployment") ? KARL_STR("ReplicaSet")
                     : karl_object_is(object, "batch", "CronJob") ? KARL_STR("Job")
                                                                  : KARL_STR("");
    if (owned.size > 0 && try_adding(tally, template, owned).refusal.size > 0) {
        change->notes |= KARL_NOTE_OBJECT_QUOTA;
    }
}

// Only a server knows a kind's plural. It may change the last letter, as in "networkpolicies".
static bool may_be_plural(karl_str resource, karl_str kind) {
    return kind.size > 0 && resource.size >= kind.size && resource.size <= kind.size + 2 &&
           strncasecmp(resource.data, kind.data, kind.size - 1) == 0;
}

// `counted` is a resource with its group, as in "ingresses.networking.k8s.io".
static double use_by(const karl_object *object, karl_str counted) {
    karl_str group = karl_str_cut(&counted, '.');
    if (!may_be_plural(counted, object->kind)) {
        return 0;
    }
    if (!karl_object_is(object, "", "Service") || group.size == 0) {
        return !object->has_group || karl_str_equal(group, object->group);
    }
    const karl_value *spec = karl_object_field(object, "spec");
    const karl_value *ports = KARL_GET(spec, "ports");
    bool is_balanced = karl_value_is_text(KARL_GET(spec, "type"), KARL_STR("LoadBalancer"));
    bool has_node_ports =
        is_balanced || karl_value_is_text(KARL_GET(spec, "type"), KARL_STR("NodePort"));
    if (karl_str_equal(group, KARL_STR("nodeports"))) {
        return has_node_ports && ports->kind == KARL_LIST ? ports->count : 0;
    }
    return is_balanced && karl_str_equal(group, KARL_STR("loadbalancers"));
}

static bool may_exceed(karl_object_tally *tally, const karl_object *added, karl_id home) {
    const karl_cluster *cluster = tally->cluster;
    KARL_EACH_OBJECT (object, cluster, KARL_RESOURCE_QUOTA, home) {
        const karl_quota *quota = karl_object_at(cluster, object)->record;
        for (uint32_t i = 0; i < quota->items.count; i++) {
            const karl_quota_item *item = &quota->items.items[i];
            double more = item->counts == KARL_QUOTA_OBJECTS
                              ? use_by(added, karl_symbol_text(cluster, item->of))
                              : 0;
            double *used = more > 0 ? use_of(tally, object) : NULL;
            if (used && (used[i] += more) + item->unseen > item->hard) {
                return true;
            }
        }
    }
    return false;
}

bool karl_others_may_exceed_quota(karl_object_tally *tally, const karl_source *source,
                                  karl_id default_namespace) {
    for (uint32_t i = 0; karl_has_quotas(tally->cluster) && i < source->objects.count; i++) {
        const karl_object *object = &source->objects.items[i];
        karl_id home = object->namespace_name.size > 0
                           ? karl_find_symbol(tally->cluster, object->namespace_name)
                           : default_namespace;
        if (may_exceed(tally, object, home)) {
            return true;
        }
    }
    return false;
}
