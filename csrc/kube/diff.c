#include "kube/diff.h"

#include "kube/entries.h"
#include "kube/lift.h"
#include "kube/pairing.h"

// Adds the entries of one list that `own` has and `other` lacks, or has less often where that
// counts.
static void add_surplus(karl_canon *canon, const karl_placement *own, const karl_placement *other,
                        karl_list_id list, karl_placement *surplus) {
    karl_entries entries = karl_effective_entries(canon, own, list);
    karl_entries others = karl_effective_entries(canon, other, list);
    uint32_t *matches = KARL_ZEROS(canon->arena, uint32_t, canon->tuples.strings.count);
    if (!matches || canon->arena->exhausted) {
        return;
    }
    // Required terms are ORed, so all of them are one rule.
    for (uint32_t i = 0; list != KARL_LIST_REQUIRED_NODES && i < others.count; i++) {
        matches[others.items[i].whole]++;
    }
    for (uint32_t i = 0; i < entries.count; i++) {
        uint32_t *left = &matches[entries.items[i].whole];
        if (*left == 0) {
            (void)karl_entries_copy(canon->arena, own, list, i, surplus);
        } else if (karl_list_counts_repeats(list)) {
            --*left;
        }
    }
}

static bool compare_rules(karl_call *call, const karl_placement *before,
                          const karl_placement *after, karl_placement_change *change) {
    karl_arena_mark mark = karl_arena_mark_here(&call->arena);
    karl_canon canon = {.arena = &call->arena};
    karl_placement removed = {0};
    karl_placement added = {0};
    for (karl_list_id list = 0; list < KARL_LIST_COUNT; list++) {
        if (!karl_lists_equivalent(&canon, before, after, list)) {
            add_surplus(&canon, before, after, list, &removed);
            add_surplus(&canon, after, before, list, &added);
        }
    }
    if (karl_placement_is_empty(&removed) && karl_placement_is_empty(&added)) {
        karl_arena_rewind(&call->arena, mark);
    }
    return !call->arena.exhausted && karl_lift(call, &removed, &change->removed) &&
           karl_lift(call, &added, &change->added);
}

static bool is_readable(const karl_site *site) {
    return !site || site->error.code == KARL_NO_ERROR;
}

static bool is_written_alike(const karl_site *before, const karl_site *after) {
    return before && after && before->error.code == after->error.code &&
           karl_value_equal(&before->written, &after->written);
}

// Adds a change if there is one. Either site may be NULL.
static bool compare(karl_call *call, karl_site *before, karl_site *after, bool is_guess,
                    karl_placement_changes *changes) {
    static const karl_placement NONE = {0};
    karl_placement_change change = {.before = before, .after = after};
    if (!compare_rules(call, before ? &before->placement : &NONE, after ? &after->placement : &NONE,
                       &change)) {
        return false;
    }
    if (!(is_readable(before) && is_readable(after)) && !is_written_alike(before, after)) {
        change.action = KARL_CHANGE_UNREADABLE;
    } else if (is_guess) {
        change.action = KARL_CHANGE_MOVE;
    } else if (change.removed.count + change.added.count == 0) {
        return true;
    } else if (before) {
        change.action = after ? KARL_CHANGE_UPDATE : KARL_CHANGE_DELETE;
    } else {
        change.action = KARL_CHANGE_CREATE;
    }
    return KARL_APPEND(&call->arena, changes, change);
}

typedef struct {
    karl_sites sides[KARL_SIDE_COUNT];
    karl_partner *partners[KARL_SIDE_COUNT];
    karl_intern unread_files[KARL_SIDE_COUNT];
    karl_intern hiding_files; // unread, while the other side has placement in them
} comparison;

static bool has_file(const karl_intern *files, const karl_site *site) {
    return karl_intern_find(files, site->relative_file) != KARL_NO_ID;
}

// A workload whose file can't be read on the other side is not known to have come or gone.
static bool is_hidden(const comparison *in, karl_side side, uint32_t index) {
    return !in->partners[side][index].site &&
           has_file(&in->unread_files[!side], &in->sides[side].items[index]);
}

static bool matters(const comparison *in, const karl_site *site) {
    return site && (karl_site_places_pods(site) ||
                    (site->type == KARL_SITE_FILE && has_file(&in->hiding_files, site)));
}

static bool find_unread_files(karl_arena *arena, comparison *in) {
    for (karl_side side = 0; side < KARL_SIDE_COUNT; side++) {
        KARL_EACH (const karl_site, site, in->sides[side]) {
            if (site->type == KARL_SITE_FILE) {
                karl_intern_add(arena, &in->unread_files[side], site->relative_file);
            }
        }
    }
    for (karl_side side = 0; side < KARL_SIDE_COUNT; side++) {
        for (uint32_t i = 0; i < in->sides[side].count; i++) {
            const karl_site *site = &in->sides[side].items[i];
            if (is_hidden(in, side, i) && karl_site_places_pods(site)) {
                karl_intern_add(arena, &in->hiding_files, site->relative_file);
            }
        }
    }
    return !arena->exhausted;
}

static bool compare_site(karl_call *call, const comparison *in, karl_side side, uint32_t index,
                         karl_placement_changes *changes) {
    karl_partner partner = in->partners[side][index];
    karl_site *site = &in->sides[side].items[index];
    karl_site *before = side == KARL_BEFORE ? site : partner.site;
    karl_site *after = side == KARL_BEFORE ? partner.site : site;
    return is_hidden(in, side, index) || !(matters(in, before) || matters(in, after)) ||
           compare(call, before, after, partner.is_guess, changes);
}

bool karl_diff_sites(karl_call *call, karl_sites before, karl_sites after,
                     karl_placement_changes *changes) {
    comparison in = {.sides = {before, after}};
    bool is_done = karl_pair_sites(&call->arena, in.sides, in.partners) &&
                   find_unread_files(&call->arena, &in);
    for (uint32_t i = 0; is_done && i < after.count; i++) {
        is_done = compare_site(call, &in, KARL_AFTER, i, changes);
    }
    for (uint32_t i = 0; is_done && i < before.count; i++) {
        is_done =
            in.partners[KARL_BEFORE][i].site || compare_site(call, &in, KARL_BEFORE, i, changes);
    }
    return is_done;
}
