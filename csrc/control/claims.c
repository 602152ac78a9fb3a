#include "control/claims.h"

#include "cluster/policies.h"
#include "cluster/text.h"
#include "control/quota.h"
#include "load/volumes.h"
#include "sched/volume_index.h"

static bool add_template(const karl_loader *loader, const karl_value *value, const karl_value *name,
                         bool is_ephemeral, karl_volume_template *volumes) {
    karl_claim_template added = {karl_value_str_or_empty(name), .is_ephemeral = is_ephemeral};
    if (!karl_load_claim(loader, value, &added.claim)) {
        return false;
    }
    added.claim.is_new = true;
    return KARL_APPEND(&loader->call->arena, &volumes->claims, added);
}

static bool has_template(const karl_volume_template *volumes, const karl_value *name) {
    KARL_EACH (const karl_claim_template, each, volumes->claims) {
        if (karl_value_is_text(name, each->volume)) {
            return true;
        }
    }
    return false;
}

static bool check_count(karl_call *call, const karl_value *spec,
                        const karl_volume_template *volumes) {
    return karl_check_mount_count(call, spec,
                                  (size_t)volumes->claims.count + volumes->shared.count);
}

// A claim template takes the place of a volume with its name.
bool karl_volume_template_read(karl_call *call, karl_cluster *cluster, const karl_value *spec,
                               const karl_value *claim_templates, karl_volume_template *volumes,
                               unsigned *notes) {
    karl_loader loader = {call, .cluster = cluster};
    const karl_value *own = KARL_GET(spec, "volumes");
    bool is_read = true;
    for (uint32_t i = 0;
         is_read && claim_templates->kind == KARL_LIST && i < claim_templates->count; i++) {
        const karl_value *value = &claim_templates->items[i];
        is_read = add_template(&loader, value, KARL_GET(KARL_GET(value, "metadata"), "name"), false,
                               volumes);
    }
    for (uint32_t i = 0; is_read && own->kind == KARL_LIST && i < own->count; i++) {
        const karl_value *volume = &own->items[i];
        const karl_value *name = KARL_GET(volume, "name");
        const karl_value *ephemeral =
            KARL_GET(KARL_GET(volume, "ephemeral"), "volumeClaimTemplate");
        is_read = check_count(call, spec, volumes) &&
                  (has_template(volumes, name) ||
                   (ephemeral->kind != KARL_NULL
                        ? add_template(&loader, ephemeral, name, true, volumes)
                        : karl_load_mount(&loader, volume, KARL_STR(""), &volumes->shared, notes)));
    }
    return is_read && check_count(call, spec, volumes);
}

static void check_bound(double bound, bool is_max, double request, karl_buffer *refusal) {
    if (refusal->size > 0 || bound < 0 || (is_max ? request <= bound : request >= bound)) {
        return;
    }
    karl_buffer_printf(refusal, "%s storage usage per PersistentVolumeClaim is ",
                       is_max ? "maximum" : "minimum");
    karl_amount_add_text(refusal, (karl_amount){KARL_SYMBOL_MEMORY, bound});
    karl_buffer_add_text(refusal, ", but request is ");
    karl_amount_add_text(refusal, (karl_amount){KARL_SYMBOL_MEMORY, request});
}

// Stores a claim, as the API server would, unless that adds to `refusal`.
static bool admit(karl_simulation *sim, karl_id namespace_name, karl_id name, karl_claim claim,
                  karl_buffer *refusal) {
    const karl_cluster *cluster = sim->cluster;
    karl_id usual =
        claim.class_name == KARL_NO_ID ? karl_default_storage_class(cluster) : KARL_SYMBOL_EMPTY;
    claim.class_name = usual == KARL_SYMBOL_EMPTY ? claim.class_name : usual;
    claim.is_applied = false;
    KARL_EACH_OBJECT (object, cluster, KARL_LIMIT_RANGE, namespace_name) {
        const karl_limit_range_record *limits = karl_object_at(cluster, object)->record;
        check_bound(limits->least_claim, false, claim.request, refusal);
        check_bound(limits->most_claim, true, claim.request, refusal);
    }
    if (!karl_check_claim_quotas(sim, namespace_name, &claim, refusal)) {
        return false;
    }
    if (refusal->size == 0) {
        karl_state_put(sim->state, KARL_PERSISTENT_VOLUME_CLAIM, namespace_name, name, &claim,
                       sizeof claim);
    }
    return !karl_state_exhausted(sim->state);
}

static void bind_at_once(karl_simulation *sim, karl_id namespace_name, karl_id name) {
    karl_claim_view view = karl_view_claim(sim->cluster, namespace_name, name);
    if (!view.claim || !view.claim->is_new || view.claim->volume_name != KARL_SYMBOL_EMPTY ||
        (view.class && view.class->waits_for_pod)) {
        return;
    }
    karl_id volume = karl_best_volume(sim->state, &view);
    if (volume != KARL_NO_ID) {
        karl_bind_claim(sim->state, &view, volume);
    }
}

bool karl_make_claims(karl_simulation *sim, const karl_volume_template *volumes, karl_str pod_name,
                      karl_pod *pod, karl_buffer *refusal) {
    karl_cluster *cluster = sim->cluster;
    karl_arena *arena = &sim->call->arena;
    karl_id home = karl_namespace_of(cluster, pod);
    karl_mounts mounts = volumes->shared;
    KARL_DETACH(arena, &mounts);
    KARL_EACH (const karl_claim_template, template, volumes->claims) {
        karl_buffer name = karl_buffer_in(arena);
        karl_buffer_add(&name, template->is_ephemeral ? pod_name : template->volume);
        karl_buffer_add_byte(&name, '-');
        karl_buffer_add(&name, template->is_ephemeral ? template->volume : pod_name);
        karl_mount mount = {template->is_ephemeral ? KARL_MOUNT_EPHEMERAL : KARL_MOUNT_CLAIM,
                            .name = karl_symbol(cluster, karl_buffer_str(&name))};
        (void)KARL_APPEND(arena, &mounts, mount);
        if (!karl_cluster_get(cluster, KARL_PERSISTENT_VOLUME_CLAIM, home, mount.name) &&
            !admit(sim, home, mount.name, template->claim, refusal)) {
            return false;
        }
    }
    KARL_EACH (const karl_mount, mount, mounts) {
        const karl_claim *claim =
            karl_cluster_get(cluster, KARL_PERSISTENT_VOLUME_CLAIM, home, mount->name);
        if (claim && claim->is_applied && !admit(sim, home, mount->name, *claim, refusal)) {
            return false;
        }
    }
    if (refusal->size > 0) {
        return true;
    }
    KARL_EACH (const karl_mount, mount, mounts) {
        if (mount->kind != KARL_MOUNT_DISK) {
            bind_at_once(sim, home, mount->name);
        }
    }
    pod->mounts = karl_mounts_keep(cluster, &mounts);
    return !arena->exhausted && !karl_state_exhausted(sim->state);
}
