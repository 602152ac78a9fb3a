// Adds hard node rules to the ORed terms of a manifest, and factors them out again.
#include "base/limits.h"
#include "kube/editor.h"

#include "doc/tree.h"
#include "kube/emit.h"
#include "kube/node_terms.h"

// Adds to a term the requirements of `more` that are not among those it `has`.
static void narrow(karl_editor *editor, karl_draft *term, const karl_id_set *has,
                   const karl_selector *more) {
    karl_arena *arena = &editor->call->arena;
    KARL_EACH (const karl_requirement, requirement, more->requirements) {
        if (karl_id_set_has(has, karl_canon_requirement(&editor->canon, requirement))) {
            continue;
        }
        karl_tree_sink tree;
        karl_tree_sink_init(&tree, arena);
        karl_emit_requirement(&tree.sink, requirement);
        karl_name name =
            requirement->on_name ? KARL_NAME_MATCH_FIELDS : KARL_NAME_MATCH_EXPRESSIONS;
        karl_draft_insert(arena, karl_draft_field(arena, term, KARL_NAME_TEXTS[name]),
                          KARL_DRAFT_END, karl_tree_sink_root(&tree));
    }
}

static karl_origin first_hard_node_rule(const karl_editor *editor) {
    KARL_EACH (const karl_rule, rule, editor->edit->program->rules) {
        if (karl_rule_requires_nodes(rule)) {
            return rule->origin;
        }
    }
    return NULL;
}

// Whether the terms stay within the limits when each that needs it is multiplied out.
static bool check_growth(karl_editor *editor, const karl_term_sets *old,
                         const karl_term_sets *wanted) {
    const karl_node_terms *terms = &editor->old.required_nodes;
    size_t term_count = terms->count;
    size_t word_count = karl_node_terms_word_count(terms);
    size_t wanted_words = karl_node_terms_word_count(&editor->wanted.required_nodes);
    KARL_EACH (const karl_term_set, term, *old) {
        if (!karl_find_implied_term(wanted, &term->requirements)) {
            term_count += wanted->count - 1;
            word_count +=
                wanted_words +
                (wanted->count - 1) * karl_selector_word_count(&terms->items[term->index].selector);
        }
    }
    return karl_check_node_terms(editor->call, term_count, word_count,
                                 first_hard_node_rule(editor));
}

// The term itself takes the first alternative, and a copy right after it takes each other one.
static void multiply(karl_editor *editor, karl_draft *list, const karl_term_set *term,
                     const karl_term_sets *wanted) {
    karl_arena *arena = &editor->call->arena;
    karl_draft *original = karl_draft_item(arena, list, term->index);
    for (uint32_t i = 0; original && i < wanted->count; i++) {
        karl_draft *draft = i == 0 ? original : karl_draft_of(arena, original->old);
        narrow(editor, draft, &term->requirements,
               &editor->wanted.required_nodes.items[wanted->items[i].index].selector);
        if (i > 0 && draft && karl_draft_settle(arena, draft)) {
            karl_draft_insert(arena, list, term->index + 1, &draft->value);
        }
    }
}

bool karl_add_required_nodes(karl_editor *editor) {
    if (editor->wanted.required_nodes.count == 0) {
        return true;
    }
    karl_draft *list = karl_editor_list(editor, KARL_LIST_REQUIRED_NODES);
    karl_term_sets old = karl_canon_terms(&editor->canon, &editor->old.required_nodes);
    karl_term_sets wanted = karl_canon_terms(&editor->canon, &editor->wanted.required_nodes);
    // Rules that no node passes leave nothing of the old terms.
    if (editor->old.required_nodes.count == 0 || (wanted.count == 0 && old.count > 0)) {
        karl_draft_set(list, karl_editor_wanted_list(editor, KARL_LIST_REQUIRED_NODES));
        return true;
    }
    if (!check_growth(editor, &old, &wanted)) {
        return false;
    }
    KARL_EACH (const karl_term_set, term, old) {
        if (!karl_find_implied_term(&wanted, &term->requirements)) {
            multiply(editor, list, term, &wanted);
        }
    }
    return true;
}

// Finds the terms that, times one rule's, give the manifest's.
typedef struct {
    karl_editor *editor;
    karl_term_sets terms; // what is left of the manifest's
    karl_term_sets rule;
    size_t comparisons;
} division;

static karl_id_set without(karl_arena *arena, const karl_id_set *set, const karl_id_set *unwanted) {
    karl_id_set rest = {0};
    KARL_EACH (const karl_id, id, *set) {
        (void)(karl_id_set_has(unwanted, *id) || KARL_APPEND(arena, &rest, *id));
    }
    return rest;
}

static bool is_within_both(const karl_id_set *set, const karl_id_set *a, const karl_id_set *b) {
    for (uint32_t left = set->count; left > 0; left--) {
        karl_id id = set->items[left - 1];
        if (!karl_id_set_has(a, id) && !karl_id_set_has(b, id)) {
            return false;
        }
    }
    return true;
}

// Whether `rest`, with any alternative of the rule, lets in no node that the manifest keeps out.
static bool is_quotient(division *divide, const karl_id_set *rest) {
    KARL_EACH (const karl_term_set, alternative, divide->rule) {
        uint32_t i = 0;
        while (i < divide->terms.count && !is_within_both(&divide->terms.items[i].requirements,
                                                          rest, &alternative->requirements)) {
            i++;
        }
        divide->comparisons += i + 1;
        if (i == divide->terms.count || divide->comparisons > KARL_MAX_COMPARISONS) {
            return false;
        }
    }
    return true;
}

// Adds what is left of `term` without an alternative of the rule, if that is a quotient.
static void divide_term(division *divide, const karl_term_set *term, karl_term_sets *quotients) {
    karl_arena *arena = &divide->editor->call->arena;
    KARL_EACH (const karl_term_set, alternative, divide->rule) {
        if (divide->comparisons <= KARL_MAX_COMPARISONS &&
            karl_id_set_includes(&term->requirements, &alternative->requirements)) {
            karl_term_set rest = {without(arena, &term->requirements, &alternative->requirements),
                                  term->index};
            divide->comparisons += term->requirements.count;
            if (is_quotient(divide, &rest.requirements)) {
                (void)KARL_APPEND(arena, quotients, rest);
                return;
            }
        }
    }
}

static bool divide_terms(division *divide, karl_term_sets *quotients) {
    KARL_EACH (const karl_term_set, term, divide->terms) {
        // The copies that adding the rule made have one quotient, which the first of them keeps.
        if (divide->rule.count == 1 || !karl_find_implied_term(quotients, &term->requirements)) {
            divide_term(divide, term, quotients);
        }
    }
    return karl_each_implies_one(&divide->terms, quotients);
}

static bool holds(const division *divide) {
    return karl_each_implies_one(&divide->terms, &divide->rule);
}

// Whether each alternative of the rule stands in some term. If not, the rule isn't there to remove.
static bool is_present(const division *divide) {
    KARL_EACH (const karl_term_set, alternative, divide->rule) {
        uint32_t i = 0;
        while (i < divide->terms.count &&
               !karl_id_set_includes(&divide->terms.items[i].requirements,
                                     &alternative->requirements)) {
            i++;
        }
        if (i == divide->terms.count) {
            return false;
        }
    }
    return divide->rule.count > 0;
}

// Multiplies out those of the hard node rules that are there. They may share requirements, so
// taking one out first could hide the next.
static bool find_divisor(division *divide, karl_origin *origin) {
    karl_editor *editor = divide->editor;
    karl_node_product product = {0};
    KARL_EACH (const karl_rule, rule, editor->edit->program->rules) {
        karl_node_terms terms;
        if (!karl_rule_requires_nodes(rule)) {
            continue;
        }
        if (!karl_node_terms_of_rule(editor->call, rule, &terms)) {
            return false;
        }
        divide->rule = karl_canon_terms(&editor->canon, &terms);
        if (is_present(divide)) {
            *origin = !*origin || !holds(divide) ? rule->origin : *origin;
            if (!karl_node_product_add(editor->call, &product, &terms, rule->origin)) {
                return false;
            }
        }
    }
    karl_node_terms terms = {0};
    bool is_expanded = karl_node_product_expand(editor->call, &product, &terms);
    divide->rule = karl_canon_terms(&editor->canon, &terms);
    return is_expanded;
}

static bool divide_by_rules(division *divide) {
    static const char USE_REPLACE[] =
        "decompile the manifest, and write the rules you want in replace mode";
    karl_call *call = divide->editor->call;
    karl_origin origin = NULL;
    karl_term_sets quotients = {0};
    if (divide->terms.count == 0) {
        // Nothing passes. Rules that say so come out, and leave a term without requirements.
        const karl_node_terms *wanted = &divide->editor->wanted.required_nodes;
        return wanted->count == 0 || karl_canon_terms(&divide->editor->canon, wanted).count > 0 ||
               KARL_APPEND(&call->arena, &divide->terms, (karl_term_set){.index = 0});
    }
    if (!find_divisor(divide, &origin) || !origin) {
        return !karl_call_failed(call);
    }
    if (!holds(divide) || !divide_terms(divide, &quotients)) {
        if (divide->comparisons > KARL_MAX_COMPARISONS) {
            karl_error_set(
                call, KARL_LIMIT_EXCEEDED, origin,
                "taking this out is past the limit of 30,000,000 comparisons of node terms");
            return karl_hint(call, "%s", USE_REPLACE);
        }
        karl_error_set(
            call, KARL_CANNOT_EDIT, origin,
            "this rule is in only some of the manifest's ORed node terms, so it can't be "
            "taken out on its own");
        return karl_hint(call, "%s", USE_REPLACE);
    }
    divide->terms = quotients;
    return true;
}

static void strip_term(karl_editor *editor, karl_draft *list, const karl_term_set *rest) {
    karl_arena *arena = &editor->call->arena;
    karl_draft *term = karl_draft_item(arena, list, rest->index);
    uint32_t next_index[2] = {0}; // in matchExpressions, and in matchFields
    KARL_EACH (const karl_requirement, requirement,
               editor->old.required_nodes.items[rest->index].selector.requirements) {
        uint32_t index = next_index[requirement->on_name]++;
        if (!karl_id_set_has(&rest->requirements,
                             karl_canon_requirement(&editor->canon, requirement))) {
            karl_name name =
                requirement->on_name ? KARL_NAME_MATCH_FIELDS : KARL_NAME_MATCH_EXPRESSIONS;
            karl_draft *requirements =
                karl_draft_pruned(karl_draft_field(arena, term, KARL_NAME_TEXTS[name]));
            karl_draft_remove(karl_draft_item(arena, requirements, index));
        }
    }
}

bool karl_remove_required_nodes(karl_editor *editor) {
    const karl_node_terms *old = &editor->old.required_nodes;
    division divide = {editor, karl_canon_terms(&editor->canon, old), {0}, 0};
    if (old->count > 0 && !divide_by_rules(&divide)) {
        return false;
    }
    // A term without requirements would match no node, where every node is meant.
    bool is_all_gone = karl_find_implied_term(&divide.terms, &(karl_id_set){0}) != NULL;
    karl_draft *list = karl_editor_list(editor, KARL_LIST_REQUIRED_NODES);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < old->count; i++) {
        if (!is_all_gone && kept < divide.terms.count && divide.terms.items[kept].index == i) {
            strip_term(editor, list, &divide.terms.items[kept++]);
        } else if (is_all_gone || !old->items[i].selector.is_none) {
            karl_draft_remove(karl_draft_item(&editor->call->arena, list, i));
        }
    }
    return true;
}
