// Joins the sections of a policy that match a workload into one placement.
#include "kube/lower.h"

#include "kube/entries.h"
#include "lang/program.h"

typedef KARL_ARRAY(karl_placement) placements;

// Copies the entries of each part that no later part has one about.
static void join_list(karl_canon *canon, const placements *parts, karl_list_id list, bool keeps_all,
                      karl_placement *joined) {
    karl_arena *arena = canon->arena;
    karl_entries *entries = KARL_NEW(arena, karl_entries, parts->count);
    for (uint32_t i = 0; entries && i < parts->count; i++) {
        entries[i] = karl_canon_entries(canon, &parts->items[i], list);
    }
    uint32_t *last_part =
        KARL_NEW(arena, uint32_t, (size_t)canon->tuples.strings.count + canon->words.strings.count);
    if (!entries || !last_part) {
        return;
    }
    for (uint32_t i = 0; i < parts->count; i++) {
        KARL_EACH (const karl_entry, entry, entries[i]) {
            last_part[entry->identity] = i;
        }
    }
    for (uint32_t i = 0; i < parts->count; i++) {
        for (uint32_t j = 0; j < entries[i].count; j++) {
            if (keeps_all || last_part[entries[i].items[j].identity] == i) {
                (void)karl_entries_copy(arena, &parts->items[i], list, j, joined);
            }
        }
    }
}

static bool join(karl_arena *arena, const placements *parts, bool keeps_all,
                 karl_placement *joined) {
    karl_canon canon = {.arena = arena};
    for (karl_list_id list = 0; list < KARL_LIST_COUNT; list++) {
        uint32_t filled = 0;
        KARL_EACH (const karl_placement, part, *parts) {
            filled += karl_list_length(part, list) > 0;
        }
        if (filled > 0 && list != KARL_LIST_REQUIRED_NODES) {
            join_list(&canon, parts, list, keeps_all, joined);
        }
    }
    return !arena->exhausted && karl_requirements_sort(arena, &joined->node_selector.requirements);
}

bool karl_lower_sections(karl_call *call, const karl_rules *rules, const karl_selector *self,
                         bool keeps_all, karl_placement *placement) {
    if (rules->count == 0 || rules->items->section == rules->items[rules->count - 1].section) {
        return karl_lower(call, rules, self, placement);
    }
    // Hard node rules overwrite nothing: all of them hold, so they are multiplied out together.
    karl_rules required = {0};
    KARL_EACH (const karl_rule, rule, *rules) {
        if (karl_rule_requires_nodes(rule) && !KARL_APPEND(&call->arena, &required, *rule)) {
            return false;
        }
    }
    placements parts = {0};
    for (karl_rules rest = *rules; rest.count > 0;) {
        karl_rules section = karl_rules_take_section(&rest);
        karl_placement *part = KARL_PUSH(&call->arena, &parts);
        if (!part || !karl_lower(call, &section, self, part)) {
            return false;
        }
    }
    return karl_lower(call, &required, self, placement) &&
           join(&call->arena, &parts, keeps_all, placement);
}
