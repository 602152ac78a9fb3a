// Rules that say again what another says, or that say the opposite, however they are spelt.
#include "base/intern.h"
#include "lint/checks.h"
#include "lint/fix.h"

#include <stdlib.h>

// The rules seen so far, by what they mean.
typedef struct {
    karl_arena *arena;
    karl_intern meanings;
    KARL_ARRAY(const karl_lint_rule *) first_with; // by meaning
} seen_rules;

// The earlier rule with this meaning. If there is none, remembers this one and gives NULL.
static const karl_lint_rule *find_or_remember(seen_rules *seen, const karl_buffer *meaning,
                                              const karl_lint_rule *rule) {
    karl_id id = karl_intern_add(seen->arena, &seen->meanings, karl_buffer_str(meaning));
    if (id < seen->first_with.count) {
        return seen->first_with.items[id];
    }
    (void)KARL_APPEND(seen->arena, &seen->first_with, rule);
    return NULL;
}

static void add_selector(karl_buffer *out, const karl_selector *selector) {
    karl_selector_set set = karl_set_of(out->arena, selector);
    karl_set_add_identity(out, &set);
}

static void add_words(karl_buffer *out, const karl_words *words) {
    karl_requirement one_of = {.key.text = KARL_STR(""), .values = *words, .op = KARL_IN};
    if (words->count > 0) {
        add_selector(out, &(karl_selector){.requirements = {&one_of, 1, 1}});
    }
    karl_buffer_add_byte(out, '/');
}

static void add_term(karl_buffer *out, const karl_lint_rule *rule) {
    const karl_pod_term *term = rule->term;
    karl_set_add_identity(out, &rule->pods);
    add_words(out, &term->namespaces);
    add_words(out, &term->match_label_keys);
    add_words(out, &term->mismatch_label_keys);
    if (term->namespace_selector) {
        add_selector(out, term->namespace_selector);
    }
    karl_buffer_add(out, term->topology.key.text);
}

static void add_alternatives(karl_buffer *out, const karl_selector_sets *sets) {
    karl_str *identities = KARL_NEW(out->arena, karl_str, sets->count);
    if (!identities) {
        return;
    }
    for (uint32_t i = 0; i < sets->count; i++) {
        karl_buffer identity = karl_buffer_in(out->arena);
        karl_set_add_identity(&identity, &sets->items[i]);
        identities[i] = karl_buffer_str(&identity);
    }
    qsort(identities, sets->count, sizeof *identities, karl_compare_strs);
    for (uint32_t i = 0; i < sets->count; i++) {
        karl_buffer_add(out, identities[i]);
    }
}

// The lone test of a preference such as PREFER nodes(a!=1), which is REPEL nodes(a=1). Or NULL.
static const karl_requirement *lone_exclusion(const karl_rule *rule) {
    if (rule->target != KARL_NODES || !karl_verb_has_weight(rule->verb)) {
        return NULL;
    }
    const karl_requirements *tests = &rule->alternatives.items->requirements;
    return tests->count == 1 && karl_requirement_excludes(tests->items) ? tests->items : NULL;
}

static karl_verb verb_meant(const karl_rule *rule) {
    if (!lone_exclusion(rule)) {
        return rule->verb;
    }
    return rule->verb == KARL_PREFER ? KARL_REPEL : KARL_PREFER;
}

// What a rule with this verb and the rule's selectors would mean, whatever its weight.
static karl_buffer meaning_of(karl_arena *arena, const karl_lint_rule *rule, karl_verb verb) {
    karl_buffer out = karl_buffer_in(arena);
    karl_buffer_add_byte(&out, (char)verb);
    karl_buffer_add_byte(&out, (char)rule->rule->target);
    const karl_requirement *exclusion = lone_exclusion(rule->rule);
    if (rule->term) {
        add_term(&out, rule);
    } else if (exclusion) {
        karl_requirement test = karl_requirement_negate(exclusion);
        add_selector(&out, &(karl_selector){.requirements = {&test, 1, 1}});
    } else {
        add_alternatives(&out, &rule->alternatives);
    }
    return out;
}

static void check_taints(karl_linter *linter, seen_rules *seen, const karl_lint_rule *rule) {
    karl_number seconds = karl_rule_number(rule->rule, KARL_OPTION_SECONDS, 0);
    KARL_EACH (const karl_taint_pattern, taint, rule->rule->taints) {
        karl_buffer meaning = karl_buffer_in(seen->arena);
        const char flags[] = {KARL_TOLERATE, (char)taint->effect, (char)taint->any_value,
                              (char)(seconds.origin != NULL)};
        karl_buffer_add(&meaning, (karl_str){flags, sizeof flags});
        karl_buffer_add_integer(&meaning, seconds.value);
        karl_buffer_add_byte(&meaning, ' ');
        karl_buffer_add(&meaning, taint->any_key ? KARL_STR("") : taint->key.text);
        karl_buffer_add_byte(&meaning, '=');
        karl_buffer_add(&meaning, taint->any_value ? KARL_STR("") : taint->value.text);
        const karl_lint_rule *first = find_or_remember(seen, &meaning, rule);
        if (first) {
            karl_lint_report_pair(linter, rule, first,
                                  (karl_finding){KARL_FAULT_REPEATED, .origin = taint->key.origin});
        }
    }
}

static void check_alternatives(karl_linter *linter, const karl_lint_rule *rule) {
    seen_rules seen = {.arena = &linter->call->arena};
    for (uint32_t i = 0; i < rule->alternatives.count; i++) {
        const karl_selector *selector = &rule->rule->alternatives.items[i];
        const karl_selector_set *set = &rule->alternatives.items[i];
        // A manifest's term that tests a key twice is likely the product of sound rules.
        bool is_product =
            !linter->subject->program && set->ranges.count < selector->requirements.count;
        karl_buffer meaning = karl_buffer_in(seen.arena);
        karl_set_add_identity(&meaning, set);
        if (!set->is_empty && !is_product && find_or_remember(&seen, &meaning, rule)) {
            const karl_rule *term = karl_fix_select(seen.arena, rule->rule, selector);
            karl_lint_report(
                linter, rule,
                (karl_finding){KARL_FAULT_REPEATED_TERM, selector->origin, .other = term});
        }
    }
}

// Two spread rules with one identity are refused before lint sees them.
void karl_lint_repeated_rules(karl_linter *linter) {
    uint32_t counts[KARL_VERB_COUNT] = {0};
    KARL_EACH (const karl_lint_rule, rule, linter->rules) {
        counts[verb_meant(rule->rule)] +=
            rule->rule->target == KARL_TAINTS ? rule->rule->taints.count : 1;
    }
    seen_rules seen = {.arena = &linter->call->arena};
    KARL_EACH (const karl_lint_rule, rule, linter->rules) {
        karl_verb verb = verb_meant(rule->rule);
        if (!rule->is_void && rule->alternatives.count > 1) {
            check_alternatives(linter, rule);
        }
        if (rule->is_void || rule->spread || counts[verb] < 2) {
            continue;
        }
        if (verb == KARL_TOLERATE) {
            check_taints(linter, &seen, rule);
            continue;
        }
        karl_buffer meaning = meaning_of(seen.arena, rule, verb);
        const karl_lint_rule *first = find_or_remember(&seen, &meaning, rule);
        if (first) {
            karl_fault fault =
                karl_verb_has_weight(verb) ? KARL_FAULT_REPEATED_WEIGHT : KARL_FAULT_REPEATED;
            karl_lint_report_pair(linter, rule, first, (karl_finding){.fault = fault});
        }
    }
}

void karl_lint_opposed_rules(karl_linter *linter) {
    seen_rules preferred = {.arena = &linter->call->arena};
    KARL_EACH (const karl_lint_rule, rule, linter->rules) {
        if (verb_meant(rule->rule) == KARL_PREFER && !rule->is_void) {
            karl_buffer meaning = meaning_of(preferred.arena, rule, KARL_PREFER);
            find_or_remember(&preferred, &meaning, rule);
        }
    }
    KARL_EACH (const karl_lint_rule, rule, linter->rules) {
        if (verb_meant(rule->rule) == KARL_REPEL && !rule->is_void &&
            preferred.first_with.count > 0) {
            karl_buffer meaning = meaning_of(preferred.arena, rule, KARL_PREFER);
            karl_id id = karl_intern_find(&preferred.meanings, karl_buffer_str(&meaning));
            if (id < preferred.first_with.count) {
                karl_lint_report_pair(linter, rule, preferred.first_with.items[id],
                                      (karl_finding){.fault = KARL_FAULT_OPPOSED});
            }
        }
    }
}
