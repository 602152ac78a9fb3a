// Finds the entries whose adding would make no difference to the scheduler. Writing one would still
// restart the pods. Where that can't be shown with a bounded effort, the entry is written.
#include "kube/editor.h"

#include "kube/cover.h"
#include "kube/entries.h"
#include "kube/lower.h"
#include "kube/node_terms.h"
#include "kube/selector_set.h"

enum { MOST_EFFORT = 1000000 };

// The nodes that one of the old required terms lets in.
typedef struct {
    karl_selector selector;
    karl_selector_set set;
} node_group;

typedef struct {
    karl_editor *editor;
    karl_arena *arena;
    KARL_ARRAY(node_group) allowed; // none of them is empty
    size_t effort;
} judge;

// The nodes that match both the selector and one of the terms. Without any, every node matches.
static karl_selector narrowed(karl_arena *arena, const karl_selector *selector,
                              const karl_node_terms *terms, uint32_t index) {
    karl_selector both = {0};
    karl_selector_extend(arena, &both, selector);
    if (terms->count > 0) {
        both.is_none = terms->items[index].selector.is_none;
        karl_selector_extend(arena, &both, &terms->items[index].selector);
    }
    return both;
}

// Adds a group for each old required term, narrowed by `labels`.
static void find_allowed(judge *by, const karl_selector *labels) {
    const karl_node_terms *terms = &by->editor->old.required_nodes;
    for (uint32_t i = 0;
         (i < terms->count || i == 0) && karl_effort_spend(&by->effort, labels->requirements.count);
         i++) {
        node_group group = {.selector = narrowed(by->arena, labels, terms, i)};
        group.set = karl_set_of(by->arena, &group.selector);
        (void)(group.set.is_empty || KARL_APPEND(by->arena, &by->allowed, group));
    }
}

// Whether the edit leaves any node allowed.
static bool leaves_a_node(judge *by) {
    const karl_placement *wanted = &by->editor->wanted;
    const karl_node_terms *terms = &wanted->required_nodes;
    bool is_found = false;
    KARL_EACH (const node_group, group, by->allowed) {
        for (uint32_t i = 0; !is_found && by->effort > 0 && (i < terms->count || i == 0); i++) {
            karl_arena_mark mark = karl_arena_mark_here(by->arena);
            karl_selector nodes = narrowed(by->arena, &group->selector, terms, i);
            karl_selector_extend(by->arena, &nodes, &wanted->node_selector);
            is_found = karl_effort_spend(&by->effort, karl_selector_word_count(&nodes)) &&
                       !karl_set_of(by->arena, &nodes).is_empty;
            karl_arena_rewind(by->arena, mark);
        }
    }
    return is_found;
}

static bool can_negate(const karl_selectors *selectors) {
    KARL_EACH (const karl_selector, selector, *selectors) {
        KARL_EACH (const karl_requirement, test, selector->requirements) {
            if (!karl_requirement_has_opposite(test)) {
                return false;
            }
        }
        if (selector->is_none) {
            return false;
        }
    }
    return true;
}

static bool is_within(judge *by, const node_group *group, const karl_selectors *alternatives) {
    KARL_EACH (const karl_selector, alternative, *alternatives) {
        if (!karl_effort_spend(&by->effort,
                               group->set.size + karl_selector_word_count(alternative))) {
            return false;
        }
        karl_selector_set set = karl_set_of(by->arena, alternative);
        if (karl_set_implies(&group->set, &set)) {
            return true;
        }
    }
    return alternatives->count > 1 && can_negate(alternatives) &&
           karl_selectors_cover(by->arena, *alternatives, &group->selector, &by->effort);
}

// Whether each allowed node matches one of the alternatives.
static bool all_nodes_match(judge *by, const karl_selectors *alternatives) {
    karl_arena_mark mark = karl_arena_mark_here(by->arena);
    bool all_match = by->allowed.count > 0;
    for (uint32_t i = 0; all_match && i < by->allowed.count; i++) {
        all_match = is_within(by, &by->allowed.items[i], alternatives);
    }
    karl_arena_rewind(by->arena, mark);
    return all_match;
}

static bool no_node_matches(judge *by, const karl_selector *selector) {
    karl_selector_set set = karl_set_of(by->arena, selector);
    KARL_EACH (const node_group, group, by->allowed) {
        if (set.is_empty || !karl_effort_spend(&by->effort, set.size + group->set.size) ||
            !karl_sets_clash(&group->set, &set)) {
            return false;
        }
    }
    return by->allowed.count > 0;
}

// A term can be the narrower one only in its selector, or by keys that the other does without.
static bool is_narrower(judge *by, const karl_pod_term *narrow, const karl_pod_term *wide) {
    karl_canon *canon = &by->editor->canon;
    const karl_selector *spaces[] = {narrow->namespace_selector, wide->namespace_selector};
    bool is_everywhere = spaces[1] && spaces[1]->requirements.count == 0 && !spaces[1]->is_none;
    if (!karl_effort_spend(&by->effort, karl_selector_word_count(&narrow->selector) +
                                            karl_selector_word_count(&wide->selector)) ||
        !karl_str_equal(narrow->topology.key.text, wide->topology.key.text) ||
        (wide->match_label_keys.count > 0 &&
         !karl_words_equal(&narrow->match_label_keys, &wide->match_label_keys)) ||
        (wide->mismatch_label_keys.count > 0 &&
         !karl_words_equal(&narrow->mismatch_label_keys, &wide->mismatch_label_keys))) {
        return false;
    }
    if (!is_everywhere &&
        (!karl_words_equal(&narrow->namespaces, &wide->namespaces) || !spaces[0] != !spaces[1] ||
         (spaces[0] &&
          karl_canon_selector(canon, spaces[0]) != karl_canon_selector(canon, spaces[1])))) {
        return false;
    }
    karl_selector_set pods[] = {karl_set_of(by->arena, &narrow->selector),
                                karl_set_of(by->arena, &wide->selector)};
    return !pods[0].is_empty && karl_set_implies(&pods[0], &pods[1]);
}

static bool is_needless_pod_term(judge *by, karl_verb verb, const karl_pod_term *wanted) {
    const karl_pod_terms *old = by->editor->old.pod_terms;
    if (verb == KARL_PREFER) {
        return false; // it counts the matching pods, of which a REQUIRE asks for only one
    }
    const karl_pod_terms *hard = &old[verb == KARL_REQUIRE ? KARL_REQUIRE : KARL_AVOID];
    for (uint32_t i = 0; i < hard->count && by->effort > 0; i++) {
        if (verb == KARL_REQUIRE ? is_narrower(by, &hard->items[i], wanted)
                                 : is_narrower(by, wanted, &hard->items[i])) {
            return true;
        }
    }
    return false;
}

// With a skew of 1, SPREAD leaves only the emptiest domains, so a BALANCE has none to prefer.
static bool is_needless_spread(judge *by, const karl_spread *wanted) {
    karl_editor *editor = by->editor;
    if (wanted->is_hard) {
        return false;
    }
    karl_spread strict = *wanted;
    strict.is_hard = true;
    strict.max_skew.value = 1;
    karl_placement twin = {.spreads = {&strict, 1, 1}};
    return karl_effort_spend(&by->effort,
                             editor->old.spreads.count + editor->wanted.spreads.count) &&
           editor->old.spreads.count > 0 &&
           karl_entries_within(by->arena, &twin, &editor->old).spreads.count > 0 &&
           karl_entries_under(by->arena, &twin, &editor->wanted).spreads.count ==
               karl_entries_within(by->arena, &twin, &editor->wanted).spreads.count;
}

static bool is_needless(judge *by, karl_list_id list, uint32_t index) {
    const karl_placement *wanted = &by->editor->wanted;
    if (list == KARL_LIST_LABELS) {
        karl_selector label = {
            .requirements = {&wanted->node_selector.requirements.items[index], 1, 1}};
        return all_nodes_match(by, &(karl_selectors){&label, 1, 1});
    }
    if (list == KARL_LIST_PREFERRED_NODES) {
        karl_selector *liked = &wanted->preferred_nodes.items[index].selector;
        return all_nodes_match(by, &(karl_selectors){liked, 1, 1}) || no_node_matches(by, liked);
    }
    return list == KARL_LIST_SPREADS
               ? is_needless_spread(by, &wanted->spreads.items[index])
               : is_needless_pod_term(by, (karl_verb)list, &wanted->pod_terms[list].items[index]);
}

// An entry about the same thing as an old one overwrites that, so it is never dropped.
static void keep_needed(judge *by, karl_list_id list, karl_placement *kept) {
    karl_editor *editor = by->editor;
    karl_entries wanted = karl_canon_entries(&editor->canon, &editor->wanted, list);
    karl_id_set old = {0};
    if (wanted.count > 0) {
        karl_entries entries = karl_canon_entries(&editor->canon, &editor->old, list);
        KARL_EACH (const karl_entry, entry, entries) {
            (void)KARL_APPEND(by->arena, &old, entry->identity);
        }
        old.count = karl_ids_sort_distinct(old.items, old.count);
    }
    for (uint32_t i = 0; i < wanted.count; i++) {
        if (karl_id_set_has(&old, wanted.items[i].identity) || !is_needless(by, list, i)) {
            (void)karl_entries_copy(by->arena, &editor->wanted, list, i, kept);
        }
    }
}

static bool keep_needed_node_rules(judge *by, karl_placement *kept) {
    karl_call *call = by->editor->call;
    karl_rules needed = {0};
    KARL_EACH (const karl_rule, rule, by->editor->edit->program->rules) {
        karl_node_terms terms;
        karl_selectors alternatives = {0};
        if (!karl_rule_requires_nodes(rule) || !karl_node_terms_of_rule(call, rule, &terms)) {
            continue;
        }
        KARL_EACH (const karl_node_term, term, terms) {
            (void)KARL_APPEND(by->arena, &alternatives, term->selector);
        }
        (void)(all_nodes_match(by, &alternatives) || KARL_APPEND(by->arena, &needed, *rule));
    }
    karl_placement lowered;
    if (karl_call_failed(call) || !karl_lower(call, &needed, NULL, &lowered)) {
        return false;
    }
    kept->required_nodes = lowered.required_nodes;
    return true;
}

static bool has_effect(const karl_taint_pattern *taint, karl_name effect) {
    return taint->effect == KARL_NO_NAME || taint->effect == effect;
}

// The first old toleration of all the taints with this effect that `wanted` is for, or NULL.
static const karl_toleration *find_broader(judge *by, const karl_taint_pattern *wanted,
                                           karl_name effect) {
    KARL_EACH (const karl_toleration, old, by->editor->old.tolerations) {
        const karl_taint_pattern *taint = &old->taint;
        if (!karl_effort_spend(&by->effort, 0)) {
            break;
        }
        if (has_effect(taint, effect) &&
            (taint->any_key ||
             (!wanted->any_key && karl_str_equal(taint->key.text, wanted->key.text))) &&
            (taint->any_value ||
             (!wanted->any_value && karl_str_equal(taint->value.text, wanted->value.text)))) {
            return old;
        }
    }
    return NULL;
}

// Whether it changes how long some taint is tolerated, which may hide an old toleration.
static bool changes_seconds(judge *by, const karl_toleration *wanted) {
    const karl_toleration *deciding = has_effect(&wanted->taint, KARL_NAME_NO_EXECUTE)
                                          ? find_broader(by, &wanted->taint, KARL_NAME_NO_EXECUTE)
                                          : NULL;
    return deciding && !karl_number_equal(deciding->seconds, wanted->seconds);
}

static void keep_needed_tolerations(judge *by, karl_placement *kept) {
    const karl_tolerations *all = &by->editor->wanted.tolerations;
    bool changes_eviction = false;
    KARL_EACH (const karl_toleration, wanted, *all) {
        changes_eviction = changes_eviction || changes_seconds(by, wanted);
    }
    KARL_EACH (const karl_toleration, wanted, *all) {
        bool is_needed = changes_eviction && has_effect(&wanted->taint, KARL_NAME_NO_EXECUTE);
        for (const karl_name *effect = KARL_EFFECTS; *effect && !is_needed; effect++) {
            is_needed =
                has_effect(&wanted->taint, *effect) && !find_broader(by, &wanted->taint, *effect);
        }
        (void)(!is_needed || KARL_APPEND(by->arena, &kept->tolerations, *wanted));
    }
}

bool karl_drop_needless(karl_editor *editor) {
    if (karl_placement_is_empty(&editor->old)) {
        return true;
    }
    judge by = {.editor = editor, .arena = &editor->call->arena, .effort = MOST_EFFORT};
    const karl_placement *wanted = &editor->wanted;
    karl_placement kept = {0};
    if (wanted->node_selector.requirements.count + wanted->required_nodes.count +
            wanted->preferred_nodes.count >
        0) {
        // An old label that the edit overwrites promises nothing.
        karl_placement labels[] = {{.node_selector = editor->old.node_selector},
                                   {.node_selector = wanted->node_selector}};
        karl_placement changed = karl_entries_without(by.arena, &labels[1], &labels[0]);
        karl_placement lost = karl_entries_under(by.arena, &labels[0], &changed);
        karl_placement lasting = karl_entries_without(by.arena, &labels[0], &lost);
        find_allowed(&by, &lasting.node_selector);
        // Beside rules that no node passes, any would be needless. Those are rather left in sight.
        by.allowed.count = leaves_a_node(&by) ? by.allowed.count : 0;
    }
    for (karl_list_id list = 0; list < KARL_LIST_COUNT; list++) {
        if (list != KARL_LIST_REQUIRED_NODES && list != KARL_LIST_TOLERATIONS) {
            keep_needed(&by, list, &kept);
        }
    }
    keep_needed_tolerations(&by, &kept);
    if (!keep_needed_node_rules(&by, &kept)) {
        return false;
    }
    editor->wanted = kept;
    return true;
}
