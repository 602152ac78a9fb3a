#include "kube/node_terms.h"

#include "base/intern.h"
#include "base/limits.h"

size_t karl_selector_word_count(const karl_selector *selector) {
    size_t count = selector->requirements.count;
    KARL_EACH (const karl_requirement, requirement, selector->requirements) {
        count += requirement->values.count;
    }
    return count;
}

size_t karl_node_terms_word_count(const karl_node_terms *terms) {
    size_t count = 0;
    KARL_EACH (const karl_node_term, term, *terms) {
        count += karl_selector_word_count(&term->selector);
    }
    return count;
}

bool karl_check_word_count(karl_call *call, size_t word_count, karl_origin origin) {
    return word_count <= KARL_MAX_EXPANDED_WORDS ||
           karl_fail(call, KARL_LIMIT_EXCEEDED, origin,
                     "with this rule, the selectors expand past the limit of 1,000,000 keys and "
                     "values");
}

bool karl_check_node_terms(karl_call *call, size_t term_count, size_t word_count,
                           karl_origin origin) {
    if (term_count > KARL_MAX_NODE_TERMS) {
        karl_error_set(call, KARL_LIMIT_EXCEEDED, origin,
                       "with this rule, the node rules expand past the limit of 1,024 node terms");
        return karl_hint(call, "the alternatives of hard node rules multiply; one label that the "
                               "wanted nodes share needs only one term");
    }
    return karl_check_word_count(call, word_count, origin);
}

bool karl_node_product_add(karl_call *call, karl_node_product *product,
                           const karl_node_terms *factor, karl_origin origin) {
    size_t terms_before = product->factors.count == 0 ? 1 : product->term_count;
    product->term_count = terms_before * factor->count;
    product->word_count =
        product->word_count * factor->count + karl_node_terms_word_count(factor) * terms_before;
    return karl_check_node_terms(call, product->term_count, product->word_count, origin) &&
           KARL_APPEND(&call->arena, &product->factors, *factor);
}

// The product's term at `index`. The last factor varies fastest.
static bool multiply(karl_arena *arena, const karl_node_product *product, size_t index,
                     karl_selector *selector) {
    size_t stride = product->term_count;
    KARL_EACH (const karl_node_terms, factor, product->factors) {
        stride /= factor->count;
        const karl_selector *part = &factor->items[index / stride % factor->count].selector;
        if (part->is_none) {
            *selector = *part;
            return true;
        }
        selector->origin = selector->origin ? selector->origin : part->origin;
        if (!karl_selector_extend(arena, selector, part)) {
            return false;
        }
    }
    return true;
}

bool karl_node_product_expand(karl_call *call, const karl_node_product *product,
                              karl_node_terms *terms) {
    if (product->factors.count == 1 && terms->count == 0) {
        *terms = *product->factors.items;
        return true;
    }
    for (size_t index = 0; index < product->term_count; index++) {
        karl_node_term term = {0};
        if (!multiply(&call->arena, product, index, &term.selector) ||
            !KARL_APPEND(&call->arena, terms, term)) {
            return false;
        }
    }
    return true;
}

// The terms of one rule so far.
typedef struct {
    karl_call *call;
    karl_origin origin;
    karl_node_terms *terms;
    size_t word_count;
} expansion;

// One requirement as ORed terms. `matchFields` holds one name, so a list of names becomes a term
// each (`in`) or a requirement each (`not in`). A name that is repeated must not score twice.
static bool split_requirement(karl_arena *arena, const karl_requirement *requirement,
                              karl_origin origin, karl_node_terms *terms) {
    karl_node_term blank = {.selector.origin = origin};
    karl_intern seen = {0};
    uint32_t parts = requirement->on_name ? requirement->values.count : 1;
    for (uint32_t i = 0; i < parts; i++) {
        karl_requirement part = *requirement;
        if (requirement->on_name) {
            part.values = (karl_words){&requirement->values.items[i], 1, 1};
            karl_id new_id = seen.strings.count;
            if (karl_intern_add(arena, &seen, part.values.items->text) != new_id) {
                continue;
            }
        }
        if ((terms->count == 0 || part.op != KARL_NOT_IN) && !KARL_APPEND(arena, terms, blank)) {
            return false;
        }
        if (!KARL_APPEND(arena, &terms->items[terms->count - 1].selector.requirements, part)) {
            return false;
        }
    }
    return !arena->exhausted;
}

static bool lists_names(const karl_selector *selector) {
    KARL_EACH (const karl_requirement, requirement, selector->requirements) {
        if (requirement->on_name && requirement->values.count > 1) {
            return true;
        }
    }
    return false;
}

static bool add_terms(expansion *out, const karl_selector *selector) {
    karl_call *call = out->call;
    if (!lists_names(selector)) {
        out->word_count += karl_selector_word_count(selector);
        return karl_check_node_terms(call, out->terms->count + 1, out->word_count, out->origin) &&
               KARL_APPEND(&call->arena, out->terms, (karl_node_term){.selector = *selector});
    }
    karl_node_product product = {0};
    KARL_EACH (const karl_requirement, requirement, selector->requirements) {
        karl_node_terms factor = {0};
        if (!split_requirement(&call->arena, requirement, selector->origin, &factor) ||
            !karl_node_product_add(call, &product, &factor, out->origin)) {
            return false;
        }
    }
    out->word_count += product.word_count;
    return karl_check_node_terms(call, out->terms->count + product.term_count, out->word_count,
                                 out->origin) &&
           karl_node_product_expand(call, &product, out->terms);
}

// "not (a and b)" is "not a, or not b". Disjoint, it is "not a, or a and not b".
static bool add_negation(expansion *out, const karl_selector *selector, bool is_disjoint) {
    karl_arena *arena = &out->call->arena;
    for (uint32_t i = 0; i < selector->requirements.count; i++) {
        karl_selector before = *selector;
        before.requirements.count = is_disjoint ? i : 0;
        karl_selector term = {.origin = selector->origin};
        karl_requirement opposite = karl_requirement_negate(&selector->requirements.items[i]);
        if (!karl_selector_extend(arena, &term, &before) ||
            !KARL_APPEND(arena, &term.requirements, opposite) || !add_terms(out, &term)) {
            return false;
        }
    }
    return true;
}

bool karl_node_terms_of_rule(karl_call *call, const karl_rule *rule, karl_node_terms *terms) {
    *terms = (karl_node_terms){0};
    expansion out = {.call = call, .origin = rule->origin, .terms = terms};
    bool is_negated = rule->verb == KARL_AVOID || rule->verb == KARL_REPEL;
    KARL_EACH (const karl_selector, selector, rule->alternatives) {
        if (!(is_negated ? add_negation(&out, selector, rule->verb == KARL_REPEL)
                         : add_terms(&out, selector))) {
            return false;
        }
    }
    return true;
}
