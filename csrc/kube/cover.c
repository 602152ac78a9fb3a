#include "kube/cover.h"

#include "kube/node_terms.h"
#include "kube/selector_set.h"

static bool covers(karl_arena *arena, karl_selectors wide, const karl_selector *narrow,
                   size_t *effort, unsigned depth);

// Whether `rest` covers the pods of `narrow` that fail `first`: those that fail its first test,
// those that pass that and fail its second, and so on.
static bool covers_remainder(karl_arena *arena, const karl_selector *first, karl_selectors rest,
                             const karl_selector *narrow, size_t *effort, unsigned depth) {
    bool is_covered = true;
    for (uint32_t i = 0; is_covered && i < first->requirements.count; i++) {
        const karl_requirement *test = &first->requirements.items[i];
        if (test->op == KARL_SELF) {
            continue;
        }
        karl_arena_mark mark = karl_arena_mark_here(arena);
        karl_selector passed = *first;
        passed.requirements.count = i;
        karl_selector part = {0};
        is_covered = karl_selector_extend(arena, &part, narrow) &&
                     karl_selector_extend(arena, &part, &passed) &&
                     KARL_APPEND(arena, &part.requirements, karl_requirement_negate(test)) &&
                     covers(arena, rest, &part, effort, depth + 1);
        karl_arena_rewind(arena, mark);
    }
    return is_covered;
}

static bool covers(karl_arena *arena, karl_selectors wide, const karl_selector *narrow,
                   size_t *effort, unsigned depth) {
    enum { DEEPEST = 32 };
    if (depth > DEEPEST || !karl_effort_spend(effort, karl_selector_word_count(narrow))) {
        return false;
    }
    karl_selector_set pods = karl_set_of(arena, narrow);
    while (!pods.is_empty && wide.count > 0 &&
           karl_effort_spend(effort, karl_selector_word_count(wide.items))) {
        const karl_selector *first = wide.items++;
        wide.count--;
        karl_arena_mark mark = karl_arena_mark_here(arena);
        karl_selector_set set = karl_set_of(arena, first);
        // An unresolved `self` has no opposite, so it counts only against another.
        bool helps = !set.is_empty && !karl_sets_clash(&pods, &set) &&
                     (!karl_set_range(&set, KARL_SELF_KEY) || karl_set_range(&pods, KARL_SELF_KEY));
        karl_arena_rewind(arena, mark);
        if (helps) {
            return covers_remainder(arena, first, wide, narrow, effort, depth);
        }
    }
    return pods.is_empty;
}

bool karl_selectors_cover(karl_arena *arena, karl_selectors wide, const karl_selector *narrow,
                          size_t *effort) {
    return covers(arena, wide, narrow, effort, 0);
}
