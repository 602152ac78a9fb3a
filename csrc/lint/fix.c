#include "lint/fix.h"

static karl_rule *copy_without_selectors(karl_arena *arena, const karl_rule *rule) {
    karl_rule *copy = rule ? KARL_NEW(arena, karl_rule, 1) : NULL;
    if (!copy) {
        return NULL;
    }
    *copy = (karl_rule){rule->verb, rule->target, rule->origin, .topology = rule->topology};
    KARL_EACH (const karl_option, option, rule->options) {
        if (!KARL_APPEND(arena, &copy->options, *option)) {
            return NULL;
        }
    }
    return copy;
}

static karl_rule *add_selector(karl_arena *arena, karl_rule *copy, const karl_selector *selector) {
    karl_selector own = {.origin = selector->origin, .is_none = selector->is_none};
    return copy && karl_selector_extend(arena, &own, selector) &&
                   KARL_APPEND(arena, &copy->alternatives, own)
               ? copy
               : NULL;
}

karl_rule *karl_fix_copy(karl_arena *arena, const karl_rule *rule) {
    karl_rule *copy = copy_without_selectors(arena, rule);
    for (uint32_t i = 0; copy && i < rule->alternatives.count; i++) {
        copy = add_selector(arena, copy, &rule->alternatives.items[i]);
    }
    return copy;
}

karl_rule *karl_fix_select(karl_arena *arena, const karl_rule *rule,
                           const karl_selector *selector) {
    return add_selector(arena, copy_without_selectors(arena, rule), selector);
}

karl_rule *karl_fix_select_self(karl_arena *arena, const karl_rule *rule) {
    karl_requirement self = {.key.text = KARL_STR("self"), .op = KARL_SELF};
    return karl_fix_select(arena, rule, &(karl_selector){.requirements = {&self, 1, 1}});
}

karl_rule *karl_fix_rename(karl_arena *arena, const karl_rule *rule, karl_str written,
                           karl_str meant) {
    karl_rule *copy = karl_fix_copy(arena, rule);
    if (copy && copy->target == KARL_PODS) {
        copy->topology = karl_topology_of_key((karl_word){meant, copy->topology.key.origin});
    }
    for (uint32_t i = 0; copy && copy->target == KARL_NODES && i < copy->alternatives.count; i++) {
        KARL_EACH (karl_requirement, test, copy->alternatives.items[i].requirements) {
            test->key.text = karl_str_equal(test->key.text, written) ? meant : test->key.text;
        }
    }
    return copy;
}

static void drop_option(karl_rule *copy, karl_option_id id) {
    for (uint32_t i = 0; copy && i < copy->options.count; i++) {
        if (copy->options.items[i].id == id) {
            copy->options.items[i] = copy->options.items[--copy->options.count];
        }
    }
}

karl_rule *karl_fix_set_option(karl_arena *arena, karl_rule *copy, karl_option option) {
    drop_option(copy, option.id);
    return copy && KARL_APPEND(arena, &copy->options, option) ? copy : NULL;
}

karl_rule *karl_fix_add_word(karl_arena *arena, karl_rule *copy, karl_option_id id, karl_str text) {
    const karl_option *old = copy ? karl_rule_option(copy, id) : NULL;
    karl_option option = {.id = id, .words = {0}};
    for (uint32_t i = 0; old && i < old->words.count; i++) {
        if (!KARL_APPEND(arena, &option.words, old->words.items[i])) {
            return NULL;
        }
    }
    return KARL_APPEND(arena, &option.words, (karl_word){.text = text})
               ? karl_fix_set_option(arena, copy, option)
               : NULL;
}

karl_rule *karl_fix_set_verb(karl_rule *copy, karl_verb verb) {
    if (copy) {
        copy->verb = verb;
    }
    for (karl_option_id id = 0; copy && id < KARL_OPTION_COUNT; id++) {
        if (!karl_rule_takes(copy, id)) {
            drop_option(copy, id);
        }
    }
    return copy;
}
