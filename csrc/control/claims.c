#include "control/claims.h"

#include "control/quota.h"
#include "load/volumes.h"
#include "sched/volumes.h"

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
        is_read = has_template(volumes, name) ||
                  (ephemeral->kind != KARL_NULL
                       ? add_template(&loader, ephemeral, name, true, volumes)
                       : karl_load_mount(&loader, volume, KARL_STR(""), &volumes->shared, notes));
    }
    return is_read;
}

static bool bind_at_once(karl_simulation *sim, karl_id namespace_name, karl_id name) {
    karl_claim_view view = karl_view_claim(sim->cluster, namespace_name, name);
    karl_ids volumes = {0};
    if (!view.claim || !view.claim->is_new || view.claim->volume_name != KARL_SYMBOL_EMPTY ||
        (view.class && view.class->waits_for_pod)) {
        return true;
    }
    if (!karl_find_volumes(sim->state, &sim->call->arena, &view, &volumes)) {
        return false;
    }
    if (volumes.count > 0) {
        karl_bind_claim(sim->state, &view, *volumes.items);
    }
    return true;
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
        if (karl_cluster_get(cluster, KARL_PERSISTENT_VOLUME_CLAIM, home, mount.name)) {
            continue;
        }
        karl_claim claim = template->claim;
        karl_id usual = claim.class_name == KARL_NO_ID ? karl_default_storage_class(cluster)
                                                       : KARL_SYMBOL_EMPTY;
        claim.class_name = usual == KARL_SYMBOL_EMPTY ? claim.class_name : usual;
        karl_check_claim_quotas(cluster, home, &claim, refusal);
        if (refusal->size > 0) {
            return true;
        }
        karl_state_put(sim->state, KARL_PERSISTENT_VOLUME_CLAIM, home, mount.name, &claim,
                       sizeof claim);
    }
    KARL_EACH (const karl_mount, mount, mounts) {
        if (mount->kind != KARL_MOUNT_DISK && !bind_at_once(sim, home, mount->name)) {
            return false;
        }
    }
    pod->mounts = karl_mounts_keep(cluster, &mounts);
    return !arena->exhausted;
}

void karl_release_claims(karl_state *state, const karl_pod *pod) {
    const karl_cluster *cluster = state->cluster;
    karl_mounts mounts = karl_mounts_at(cluster, pod->mounts);
    KARL_EACH (const karl_mount, mount, mounts) {
        karl_claim_view view =
            karl_view_claim(cluster, karl_namespace_of(cluster, pod), mount->name);
        if (!view.claim || pod->node_name == KARL_NO_ID) {
            continue;
        }
        karl_claim claim = *view.claim;
        if (karl_cluster_get(cluster, KARL_VOLUME_ATTACHMENT, pod->node_name, claim.volume_name)) {
            karl_state_put(state, KARL_VOLUME_ATTACHMENT, pod->node_name, claim.volume_name, NULL,
                           0);
        }
        if (mount->kind == KARL_MOUNT_EPHEMERAL) {
            claim.volume_name = claim.selected_node = KARL_SYMBOL_EMPTY;
            claim.is_bound = claim.is_lost = claim.is_terminating = false;
            claim.is_new = true;
            karl_state_put(state, KARL_PERSISTENT_VOLUME_CLAIM, view.namespace_name, view.name,
                           &claim, sizeof claim);
        }
    }
}
