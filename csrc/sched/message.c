#include "sched/message.h"

#include <stdlib.h>

void karl_check_add_reason(karl_buffer *out, const karl_check *check, karl_id node) {
    if (check->type->reason) {
        karl_buffer_add_text(out, check->type->reason);
    } else {
        check->type->add_reason(out, check, node);
    }
}

// How many nodes have each reason.
typedef struct {
    karl_arena *arena;
    karl_intern reasons;
    karl_ids counts; // by reason
    karl_buffer text;
} histogram;

static void count_reason(histogram *all, const karl_check *check, karl_id node, uint32_t count) {
    all->text.size = 0;
    karl_check_add_reason(&all->text, check, node);
    karl_id id =
        karl_intern_keep(all->arena, &all->reasons, all->arena, karl_buffer_str(&all->text));
    if (id < all->counts.count ||
        (id == all->counts.count && KARL_APPEND(all->arena, &all->counts, 0))) {
        all->counts.items[id] += count;
    }
}

// Counts each node of `left` under its first failure, and takes it out.
static void count_nodes(histogram *all, karl_cycle *cycle, karl_bits left) {
    uint32_t chunks = cycle->state->chunks;
    karl_checks checks = karl_cycle_checks(cycle);
    karl_bits counted = cycle->spare[0];
    for (uint32_t i = 0; i < checks.count; i++) {
        const karl_check *check = checks.items[i];
        if (i == 0 || !check->type->adds_up || check->slot != checks.items[i - 1]->slot) {
            karl_bits_copy(counted, left, chunks);
        }
        karl_bits_remove(left, check->rejected, chunks);
        if (check->type->stage == KARL_PREFILTER_NAMES &&
            !karl_cluster_has(cycle->state->cluster, KARL_UNNAMED_NODES_COUNTED)) {
            continue;
        }
        KARL_EACH_COMMON (node, counted, check->rejected, chunks) {
            if (!check->type->reason_varies) {
                count_reason(all, check, node,
                             karl_bits_count_common(counted, check->rejected, chunks));
                break;
            }
            count_reason(all, check, node, 1);
        }
    }
}

static void count_all(histogram *all, karl_cycle *cycle) {
    karl_state *state = cycle->state;
    karl_bits contested = KARL_NEW(all->arena, uint64_t, state->chunks);
    karl_bits left = cycle->spare[1];
    if (!contested) {
        return;
    }
    karl_cycle_find_contested(cycle, contested);
    karl_bits_copy(left, state->present, state->chunks);
    karl_bits_remove(left, contested, state->chunks);
    count_nodes(all, cycle, left);
    KARL_EACH_COMMON (node, contested, state->present, state->chunks) {
        karl_state_mark mark;
        karl_cycle_judge(cycle, node, &mark);
        karl_bits_fill(left, false, state->chunks);
        karl_bits_put(left, node, true);
        count_nodes(all, cycle, left);
        karl_state_roll_back(state, mark);
    }
}

// The scheduler sorts them as text, counts and all.
static void add_reasons(karl_buffer *out, karl_cycle *cycle) {
    _Alignas(8) char space[4096];
    karl_arena arena;
    karl_arena_init(&arena, space, sizeof space);
    arena.served = out->arena;
    histogram all = {&arena, .text = karl_buffer_in(&arena)};
    count_all(&all, cycle);
    karl_str *parts = KARL_NEW(&arena, karl_str, all.counts.count);
    for (uint32_t i = 0; parts && i < all.counts.count; i++) {
        karl_buffer part = karl_buffer_in(&arena);
        karl_buffer_add_integer(&part, all.counts.items[i]);
        karl_buffer_add_byte(&part, ' ');
        karl_buffer_add(&part, all.reasons.strings.items[i]);
        parts[i] = karl_buffer_str(&part);
    }
    if (parts) {
        qsort(parts, all.counts.count, sizeof *parts, karl_compare_strs);
    }
    for (uint32_t i = 0; parts && i < all.counts.count; i++) {
        karl_buffer_add_text(out, i == 0 ? " " : ", ");
        karl_buffer_add(out, parts[i]);
        karl_buffer_add_text(out, i + 1 == all.counts.count ? "." : "");
    }
    karl_arena_free(&arena);
}

static void add_kubelet_message(karl_buffer *out, karl_cycle *cycle) {
    const karl_cluster *cluster = cycle->state->cluster;
    karl_id node = karl_directory_find(&cluster->node_directory, cycle->pod.wanted_node);
    const karl_check *failure = node != KARL_NO_ID && karl_bits_has(cycle->state->present, node)
                                    ? karl_cycle_first_failure(cycle, node)
                                    : NULL;
    // A kubelet admits a pod whose volumes are not ready, and then waits for them.
    bool fails = failure && failure->type->cause != KARL_CAUSE_VOLUME;
    karl_buffer_add_text(out, fails ? "the pod fails, as the kubelet of "
                                    : "nodeName skips the scheduler, and ");
    karl_buffer_add(out, karl_symbol_text(cluster, cycle->pod.wanted_node));
    karl_buffer_add_text(out, fails     ? " rejects it: "
                              : failure ? " can't run the pod: "
                                        : " is no node of the cluster");
    if (failure) {
        karl_check_add_reason(out, failure, node);
    }
}

// It is kept for the like pods that follow, until anything changes.
static karl_str word_failure(karl_cycle *cycle) {
    karl_buffer *text = &cycle->message;
    karl_checks checks = karl_cycle_checks(cycle);
    if (text->size > 0 && cycle->message_changes == cycle->state->change_count &&
        cycle->rivals.count == 0) {
        return karl_buffer_str(text);
    }
    cycle->message_changes = cycle->rivals.count == 0 ? cycle->state->change_count : SIZE_MAX;
    text->size = 0;
    karl_buffer_printf(text, "0/%u nodes are available:", (unsigned)cycle->state->present_count);
    if (checks.count > 0 && checks.items[0]->type->stage == KARL_PREFILTER) {
        karl_buffer_add_byte(text, ' ');
        karl_check_add_reason(text, checks.items[0], 0);
        karl_buffer_add_byte(text, '.');
    } else {
        add_reasons(text, cycle);
    }
    return karl_buffer_str(text);
}

bool karl_cycle_add_message(karl_buffer *out, karl_cycle *cycle) {
    const char *fault = karl_cycle_fault(cycle);
    if (fault) {
        karl_buffer_add_text(out, fault);
    } else if (cycle->feasible_count > 0) {
        return false;
    } else if (cycle->profile->is_kubelet) {
        add_kubelet_message(out, cycle);
    } else if (cycle->state->present_count == 0) {
        karl_buffer_add_text(out, "no nodes available to schedule pods");
    } else {
        karl_buffer_add(out, word_failure(cycle));
    }
    return true;
}
