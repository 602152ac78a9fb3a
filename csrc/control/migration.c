#include "control/migration.h"

#include "control/claims.h"
#include "control/pods.h"
#include "control/quota.h"
#include "virt/target.h"

typedef struct {
    karl_simulation *sim;
    karl_id id;
    karl_pod source;
    karl_instance instance;
    karl_buffer why;  // it is blocked
    unsigned unknown; // notes of what may keep it from migrating
    karl_vm_eviction *eviction;
} migration;

// One that is shut down instead would start where it migrates to, unless a budget holds it.
static bool must_migrate(const migration *move) {
    const karl_cluster *cluster = move->sim->cluster;
    return move->instance.eviction != KARL_EVICTION_LIVE_MIGRATE_IF_POSSIBLE ||
           move->instance.run_strategy != KARL_RUN_ALWAYS ||
           karl_first_object(cluster, KARL_POD_DISRUPTION_BUDGET,
                             karl_namespace_of(cluster, &move->source)) != KARL_NO_ID;
}

static void find_obstacle(migration *move) {
    const karl_cluster *cluster = move->sim->cluster;
    karl_mounts mounts = karl_mounts_at(cluster, move->source.mounts);
    if (move->instance.obstacle != KARL_SYMBOL_EMPTY) {
        karl_buffer_add_text(&move->why, "the VM can't live-migrate: ");
        karl_buffer_add(&move->why, karl_symbol_text(cluster, move->instance.obstacle));
    }
    move->unknown |= move->instance.may_have_unshared_disk ? KARL_NOTE_VIRTUAL_MACHINE : 0;
    for (uint32_t i = 0; !move->instance.is_judged && move->why.size == 0 && i < mounts.count;
         i++) {
        karl_id name = mounts.items[i].name;
        const karl_claim *claim =
            karl_view_claim(cluster, karl_namespace_of(cluster, &move->source), name).claim;
        if (!claim || claim->access_modes == 0) {
            move->unknown |= claim ? KARL_NOTE_VIRTUAL_MACHINE : KARL_NOTE_VOLUMES;
        } else if (!(claim->access_modes & KARL_READ_WRITE_MANY)) {
            karl_buffer_printf(&move->why,
                               "the VM can't live-migrate: its claim %.*s is not ReadWriteMany",
                               KARL_STR_ARGS(karl_symbol_text(cluster, name)));
        }
    }
}

// The pod becomes the target, and a copy stands in for the source, which runs until the handover.
static bool start_target(migration *move, karl_id *stand_in) {
    karl_simulation *sim = move->sim;
    karl_buffer name = karl_buffer_in(&sim->call->arena);
    karl_buffer_add(&name, karl_pod_full_name(sim->cluster, move->id));
    karl_buffer_add_text(&name, " (source)");
    karl_placement placement = karl_target_placement(&sim->call->arena, sim->cluster, &move->source,
                                                     move->instance.has_host_model);
    karl_id rules = 0;
    if (sim->call->arena.exhausted ||
        !karl_pod_rules_keep(sim->call, sim->cluster, &placement, move->source.identity, true,
                             &rules) ||
        !karl_state_add_pod(sim->call, sim->state, karl_buffer_str(&name), &move->source,
                            stand_in)) {
        return false;
    }
    karl_reset_pod(sim->state, move->id);
    karl_pod target = *karl_state_pod(sim->state, move->id);
    target.rules = rules;
    karl_state_set_pod(sim->state, move->id, &target);
    return karl_schedule_pod(sim, move->id);
}

// The cycle is at the target pod, filtered.
static void find_causes(const migration *move) {
    const karl_state *state = move->sim->state;
    karl_checks checks = karl_cycle_checks(move->sim->cycle);
    karl_bits open = move->sim->cycle->spare[0];
    karl_bits_copy(open, state->present, state->chunks);
    karl_bits_put(open, move->source.node, false);
    for (int is_about_pods = 0; is_about_pods <= 1; is_about_pods++) {
        for (uint32_t i = 0; i < checks.count; i++) {
            karl_cause cause = checks.items[i]->type->cause;
            if (cause != KARL_CAUSE_ROOM && (cause == KARL_CAUSE_POD_RULE ||
                                             cause == KARL_CAUSE_OTHERS_RULE) == is_about_pods) {
                karl_bits_remove(open, checks.items[i]->rejected, state->chunks);
            }
        }
        if (karl_bits_count_common(open, open, state->chunks) == 0) {
            move->eviction->is_held_by_pod_rules = is_about_pods;
            return;
        }
    }
    move->eviction->lacks_only_room = true;
}

static bool explain_failure(migration *move) {
    karl_simulation *sim = move->sim;
    karl_buffer scratch = karl_buffer_in(&sim->call->arena);
    karl_str message = {0};
    karl_doubts before = sim->doubts;
    karl_buffer_add_text(&move->why, "the VM has nowhere to live-migrate to");
    if (karl_state_pod(sim->state, move->id)->node != KARL_NO_ID) {
        karl_doubt_pending(&move->eviction->doubts, 0, 0); // its own node, which has no hostname
        return true;
    }
    sim->doubts = move->eviction->doubts;
    bool is_told = karl_pending_message(sim, NULL, move->id, &scratch, &message);
    move->eviction->doubts = sim->doubts;
    sim->doubts = before;
    karl_buffer_add_text(&move->why, ": ");
    karl_buffer_add(&move->why, message);
    if (is_told) {
        find_causes(move);
    }
    return is_told;
}

static bool migrate(migration *move) {
    karl_simulation *sim = move->sim;
    karl_buffer refusal = karl_buffer_in(&sim->call->arena);
    karl_id stand_in = KARL_NO_ID;
    if (!karl_check_pod_quotas(sim, &move->source, &refusal)) {
        return false;
    }
    if (refusal.size > 0) {
        karl_buffer_add_text(&move->why, "the VM's second pod is refused: ");
        karl_buffer_add(&move->why, karl_buffer_str(&refusal));
        move->eviction->lacks_only_room = true;
        karl_doubt_pending(&move->eviction->doubts, 0, 0);
        return true;
    }
    if (!start_target(move, &stand_in)) {
        return false;
    }
    karl_id node = karl_state_pod(sim->state, move->id)->node;
    if (node == KARL_NO_ID || node == move->source.node) {
        move->eviction->lacks_target = true;
        if (!explain_failure(move)) {
            return false;
        }
        karl_state_set_pod(sim->state, move->id, &move->source);
    }
    karl_state_remove_pod(sim->state, stand_in);
    return true;
}

static void doubt(karl_simulation *sim, unsigned notes) {
    sim->doubts.notes |= notes;
    sim->doubts.against |= notes;
}

// A strategy that is unknown is taken to be LiveMigrate, which asks the most of the cluster.
static void conclude(migration *move) {
    karl_vm_eviction *eviction = move->eviction;
    const karl_instance *instance = &move->instance;
    bool is_guess = instance->eviction == KARL_EVICTION_UNKNOWN;
    if (move->why.size == 0) {
        eviction->outcome = KARL_VM_MIGRATED;
        move->sim->freed_count++;
        bool may_be_lost = is_guess && instance->run_strategy != KARL_RUN_ALWAYS;
        doubt(move->sim, (must_migrate(move) ? move->unknown : 0) |
                             (instance->is_missing || may_be_lost ? KARL_NOTE_VIRTUAL_MACHINE : 0));
        return;
    }
    eviction->outcome = KARL_VM_BLOCKED;
    eviction->message = karl_arena_copy(move->sim->state->arena, karl_buffer_str(&move->why));
    // If it can't migrate after all, it is shut down, and so leaves room for itself.
    unsigned hopes =
        (instance->eviction == KARL_EVICTION_LIVE_MIGRATE_IF_POSSIBLE ? move->unknown : 0) |
        (is_guess || instance->is_missing ? KARL_NOTE_VIRTUAL_MACHINE : 0);
    if (hopes) {
        eviction->doubts.is_surely_no = false;
        karl_doubt_pending(&eviction->doubts, 0, hopes);
    }
}

bool karl_evict_vm(karl_simulation *sim, karl_id pod, karl_vm_eviction *eviction) {
    karl_arena *scratch = &sim->call->arena;
    migration move = {sim,
                      pod,
                      *karl_state_pod(sim->state, pod),
                      karl_instance_of(sim->cluster, pod),
                      karl_buffer_in(scratch),
                      .eviction = eviction};
    karl_eviction_strategy strategy = move.instance.eviction;
    *eviction = (karl_vm_eviction){KARL_VM_SHUT_DOWN, .doubts.assumed = sim->doubts.assumed};
    if (strategy == KARL_EVICTION_EXTERNAL) {
        karl_buffer_add_text(&move.why,
                             "the VM's evictionStrategy is External, so it waits for a controller");
    } else {
        find_obstacle(&move);
    }
    if (strategy == KARL_EVICTION_NONE ||
        (strategy == KARL_EVICTION_LIVE_MIGRATE_IF_POSSIBLE && move.why.size > 0)) {
        return true;
    }
    if (move.why.size > 0) {
        karl_doubt_pending(&eviction->doubts, 0, 0);
    } else if (!migrate(&move)) {
        return false;
    }
    conclude(&move);
    return !scratch->exhausted && !karl_state_exhausted(sim->state);
}

// A guest that shuts down in good order has not failed.
void karl_doubt_restart(karl_simulation *sim, karl_id pod, bool has_crashed) {
    karl_run_strategy strategy = karl_instance_of(sim->cluster, pod).run_strategy;
    if (strategy == KARL_RUN_UNKNOWN || (strategy == KARL_RUN_RERUN_ON_FAILURE && !has_crashed)) {
        doubt(sim, KARL_NOTE_VIRTUAL_MACHINE);
    }
}
