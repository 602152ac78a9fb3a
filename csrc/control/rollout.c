#include "control/rollout.h"

#include "control/apply.h"
#include "control/compare.h"

static karl_id index_of(const karl_rollout *rollout) {
    return (karl_id)(rollout - rollout->applied->rollouts.items);
}

static void make_due(karl_rollout *rollout) {
    if (!rollout->is_due) {
        rollout->is_due =
            KARL_APPEND(rollout->sim->state->arena, &rollout->applied->due, index_of(rollout));
    }
}

static const karl_member_pod *member_at(const karl_applied *applied, karl_id pod) {
    return karl_paged_at(&applied->members, pod, sizeof(karl_member_pod));
}

// NULL only for a pod that has yet to join, when memory runs out.
static karl_member_pod *edit_member(karl_applied *applied, karl_id pod) {
    return karl_paged_edit(&applied->sim->state->pager, &applied->members, pod,
                           sizeof(karl_member_pod));
}

bool karl_rollouts_have(const karl_applied *applied, karl_id pod) {
    return pod < applied->members.count && member_at(applied, pod)->has_joined;
}

void karl_rollouts_count(void *context, karl_id pod, int sign) {
    karl_applied *applied = context;
    const karl_pod *counted = karl_state_pod(applied->sim->state, pod);
    if (!karl_rollouts_have(applied, pod) || counted->is_terminating || counted->is_deleted) {
        return;
    }
    karl_member_pod *member = edit_member(applied, pod);
    karl_rollout *rollout = &applied->rollouts.items[member->rollout];
    karl_tally *tally = member->is_fresh ? &rollout->fresh : &rollout->old;
    tally->count += (uint32_t)sign;
    if (counted->node_name == KARL_NO_ID) {
        tally->pending += (uint32_t)sign;
    } else if (member->is_ready) {
        tally->ready += (uint32_t)sign;
    } else if (sign > 0 && !member->is_starting && !counted->is_unready) {
        member->is_starting = KARL_APPEND(applied->sim->state->arena, &applied->starting, pod);
    }
    make_due(rollout);
}

void karl_rollouts_make_ready(karl_applied *applied, karl_id pod) {
    karl_member_pod *member = edit_member(applied, pod);
    karl_rollouts_count(applied, pod, -1);
    member->is_ready = karl_state_pod(applied->sim->state, pod)->node_name != KARL_NO_ID;
    member->is_starting = false;
    karl_rollouts_count(applied, pod, 1);
}

void karl_rollouts_remove(karl_applied *applied, karl_id pod) {
    karl_simulation *sim = applied->sim;
    karl_release_claims(sim->state, karl_state_pod(sim->state, pod));
    karl_state_remove_pod(sim->state, pod);
    sim->freed_count++;
    // A quota may have room now.
    while (applied->refused.count > 0) {
        make_due(&applied->rollouts.items[applied->refused.items[--applied->refused.count]]);
    }
}

// A pod that takes the name of one that is gone takes its id too.
static bool join(karl_rollout *rollout, karl_id pod, bool is_fresh, bool is_ready) {
    karl_applied *applied = rollout->applied;
    karl_arena *arena = rollout->sim->state->arena;
    karl_member_pod *member = edit_member(applied, pod);
    if (!member) {
        return false;
    }
    bool is_listed = member->has_joined && member->rollout == index_of(rollout);
    karl_rollouts_count(applied, pod, -1);
    *member = (karl_member_pod){index_of(rollout), true, is_fresh, is_ready, member->is_starting,
                                .is_made = false};
    karl_rollouts_count(applied, pod, 1);
    return is_listed || KARL_APPEND(arena, &rollout->pods, pod);
}

bool karl_rollout_adopt(karl_rollout *rollout) {
    karl_simulation *sim = rollout->sim;
    make_due(rollout);
    KARL_EACH (const karl_id, id, rollout->template.change.pods) {
        const karl_pod *pod = karl_state_pod(sim->state, *id);
        bool is_pending = pod->node_name == KARL_NO_ID;
        bool is_fresh =
            karl_pod_is_up_to_date(sim->state->arena, sim->cluster, &rollout->template, pod);
        rollout->old_model = is_fresh ? rollout->old_model : *pod;
        // Even one that karl can't tell about gets its turn, which then casts doubt on the answer.
        if (!pod->is_deleted && (!join(rollout, *id, is_fresh, !is_pending && !pod->is_unready) ||
                                 (is_pending && !karl_enqueue_again(sim, *id)))) {
            return false;
        }
    }
    return true;
}

// A StatefulSet names such a claim after its template, itself and an ordinal.
static bool is_of_claim_template(const karl_template *template, karl_str claim) {
    KARL_EACH (const karl_claim_template, each, template->volumes.claims) {
        size_t stem = each->volume.size + 1;
        if (!each->is_ephemeral && claim.size > stem && karl_str_starts_with(claim, each->volume) &&
            karl_str_starts_with((karl_str){claim.data + stem, claim.size - stem},
                                 template->name)) {
            return true;
        }
    }
    return false;
}

// What the old pods share. A claim that each has for itself is made as for a new pod.
static bool list_old_mounts(const karl_rollout *rollout, karl_mounts *shared) {
    const karl_cluster *cluster = rollout->sim->cluster;
    karl_mounts all = karl_mounts_at(cluster, rollout->old_model.mounts);
    *shared = (karl_mounts){0};
    KARL_EACH (const karl_mount, mount, all) {
        bool is_own =
            mount->kind == KARL_MOUNT_EPHEMERAL ||
            (mount->kind == KARL_MOUNT_CLAIM &&
             is_of_claim_template(&rollout->template, karl_symbol_text(cluster, mount->name)));
        if (!is_own && !KARL_APPEND(rollout->sim->state->arena, shared, *mount)) {
            return false;
        }
    }
    return true;
}

static bool add_old_pod(karl_rollout *rollout, karl_id *pod) {
    karl_template former = rollout->template;
    if (!list_old_mounts(rollout, &former.volumes.shared)) {
        return false;
    }
    // A dump's pod does not show whether its template gave it its node.
    if (former.pod.wanted_node != rollout->old_model.node_name) {
        former.pod.wanted_node = rollout->old_model.wanted_node;
    }
    former.pod.identity = rollout->old_model.identity;
    former.pod.rules = rollout->old_model.rules;
    former.pod.demand = rollout->old_model.demand;
    former.pod.owner = rollout->old_model.owner;
    former.rules_differ = false;
    former.standing_refusal = (karl_str){0};
    bool has_worked = karl_template_add_pod(rollout->sim, &former, pod);
    rollout->template.ordinal = former.ordinal;
    return has_worked;
}

bool karl_rollout_add(karl_rollout *rollout, bool is_fresh, karl_id *pod) {
    karl_simulation *sim = rollout->sim;
    *pod = KARL_NO_ID;
    if (rollout->template.refusal.data && rollout->refused_at == sim->freed_count) {
        return true;
    }
    if (!(is_fresh ? karl_template_add_pod(sim, &rollout->template, pod)
                   : add_old_pod(rollout, pod))) {
        return false;
    }
    if (*pod == KARL_NO_ID) {
        rollout->refused_at = sim->freed_count;
        return KARL_APPEND(sim->state->arena, &rollout->applied->refused, index_of(rollout));
    }
    if (!join(rollout, *pod, is_fresh, false)) {
        return false;
    }
    edit_member(rollout->applied, *pod)->is_made = true;
    return (is_fresh ? karl_enqueue : karl_enqueue_again)(sim, *pod) &&
           karl_progress_step(&sim->progress);
}

void karl_rollout_delete(karl_rollout *rollout, karl_id pod, bool may_linger) {
    karl_state *state = rollout->sim->state;
    karl_pod leaving = *karl_state_pod(state, pod);
    if (may_linger && rollout->applied->pods_linger && leaving.node != KARL_NO_ID) {
        leaving.is_terminating = true;
        karl_state_set_pod(state, pod, &leaving);
        (void)KARL_APPEND(state->arena, &rollout->applied->terminating, pod);
    } else {
        karl_rollouts_remove(rollout->applied, pod);
    }
}

const karl_member_pod *karl_rollout_member(const karl_rollout *rollout, karl_id pod) {
    const karl_applied *applied = rollout->applied;
    if (!karl_rollouts_have(applied, pod) ||
        member_at(applied, pod)->rollout != index_of(rollout)) {
        return NULL;
    }
    const karl_pod *own = karl_state_pod(rollout->sim->state, pod);
    return own->is_deleted || own->is_terminating ? NULL : member_at(applied, pod);
}

bool karl_rollout_list(const karl_rollout *rollout, bool are_fresh, karl_ids *pods) {
    pods->count = 0;
    KARL_EACH (const karl_id, pod, rollout->pods) {
        const karl_member_pod *member = karl_rollout_member(rollout, *pod);
        if (member && member->is_fresh == are_fresh &&
            !KARL_APPEND(rollout->sim->state->arena, pods, *pod)) {
            return false;
        }
    }
    return true;
}

karl_id karl_rollout_first_pending(const karl_rollout *rollout) {
    bool is_fresh = rollout->fresh.pending > 0;
    for (uint32_t i = 0; (is_fresh || rollout->old.pending > 0) && i < rollout->pods.count; i++) {
        karl_id pod = rollout->pods.items[i];
        const karl_member_pod *member = karl_rollout_member(rollout, pod);
        if (member && member->is_fresh == is_fresh &&
            karl_state_pod(rollout->sim->state, pod)->node_name == KARL_NO_ID) {
            return pod;
        }
    }
    return KARL_NO_ID;
}

bool karl_rollout_is_done(const karl_rollout *rollout) {
    return !rollout->template.change.refusal.data && !rollout->template.refusal.data &&
           rollout->old.pending + rollout->fresh.pending == 0 &&
           rollout->old.count <= rollout->lasting &&
           rollout->old.count + rollout->fresh.count >= rollout->template.count;
}
