#include "lint/input_index.h"

#include <stdlib.h>

// A key is indexed when a rule first tests it, at the cost of one pass. Inputs use only a few.
enum { MOST_KEYS = 64 };

// No label has this key.
#define NAMESPACE_KEY KARL_STR("(namespace)")

typedef struct {
    karl_intern values;
    KARL_ARRAY(karl_ids) inputs_with; // by value
    karl_ids unknown;                 // may have any value
} key_index;

typedef struct karl_input_index {
    karl_ids all;
    karl_intern keys;
    key_index by_key[MOST_KEYS];
} karl_input_index;

static void fill(const karl_survey *survey, karl_str key, key_index *index) {
    karl_arena *arena = survey->lasting;
    for (karl_id input = 0; input < survey->inputs.count && !arena->exhausted; input++) {
        const karl_own_pods *pods = &survey->inputs.items[input].pods;
        karl_str value = pods->namespace_name;
        karl_answer has =
            karl_str_equal(key, NAMESPACE_KEY) ? KARL_YES : karl_own_label(pods, key, &value);
        if (has == KARL_PERHAPS) {
            (void)KARL_APPEND(arena, &index->unknown, input);
        } else if (has == KARL_YES) {
            karl_id id = karl_intern_add(arena, &index->values, value);
            (void)((id < index->inputs_with.count ||
                    (id != KARL_NO_ID && KARL_APPEND(arena, &index->inputs_with, (karl_ids){0}))) &&
                   KARL_APPEND(arena, &index->inputs_with.items[id], input));
        }
    }
}

static karl_input_index *index_of(karl_survey *survey) {
    if (!survey->index && (survey->index = KARL_ZEROS(survey->lasting, karl_input_index, 1))) {
        for (karl_id input = 0; input < survey->inputs.count; input++) {
            (void)KARL_APPEND(survey->lasting, &survey->index->all, input);
        }
    }
    return survey->index;
}

// NULL if there are too many keys, or too little memory.
static const key_index *index_of_key(karl_survey *survey, karl_str key) {
    karl_input_index *index = survey->index;
    karl_id id = karl_intern_find(&index->keys, key);
    if (id == KARL_NO_ID && index->keys.strings.count < MOST_KEYS && !survey->lasting->exhausted) {
        id = karl_intern_keep(survey->lasting, &index->keys, survey->lasting, key);
        if (id != KARL_NO_ID) {
            fill(survey, key, &index->by_key[id]);
        }
    }
    return id == KARL_NO_ID || survey->lasting->exhausted ? NULL : &index->by_key[id];
}

// Lists that share no input, and how many they hold in all.
typedef struct {
    KARL_ARRAY(karl_ids) lists;
    size_t size;
} candidates;

static void add_list(karl_arena *arena, candidates *chosen, karl_ids list) {
    if (list.count > 0 && KARL_APPEND(arena, &chosen->lists, list)) {
        chosen->size += list.count;
    }
}

static void narrow(karl_linter *linter, const karl_range *range, karl_answer least,
                   candidates *best) {
    karl_arena *arena = &linter->call->arena;
    bool needs_value =
        range->is_listed && !range->may_be_absent && !karl_str_equal(range->key, KARL_SELF_KEY);
    const key_index *index = needs_value ? index_of_key(linter->survey, range->key) : NULL;
    if (!index) {
        return;
    }
    candidates chosen = {0};
    KARL_EACH (const karl_str, value, range->values) {
        karl_id id = karl_intern_find(&index->values, *value);
        add_list(arena, &chosen, id == KARL_NO_ID ? (karl_ids){0} : index->inputs_with.items[id]);
    }
    add_list(arena, &chosen, least == KARL_YES ? (karl_ids){0} : index->unknown);
    *best = chosen.size < best->size ? chosen : *best;
}

static karl_ids join(karl_arena *arena, const candidates *chosen) {
    if (chosen->lists.count == 1) {
        return *chosen->lists.items;
    }
    karl_ids joined = {0};
    KARL_EACH (const karl_ids, list, chosen->lists) {
        KARL_EACH (const karl_id, input, *list) {
            (void)KARL_APPEND(arena, &joined, *input);
        }
    }
    if (joined.count > 1) {
        qsort(joined.items, joined.count, sizeof *joined.items, karl_compare_ids);
    }
    return joined;
}

karl_ids karl_inputs_near(karl_linter *linter, const karl_selector_set *set, const karl_str *home,
                          karl_answer least) {
    karl_arena *arena = &linter->call->arena;
    const karl_input_index *index = index_of(linter->survey);
    candidates best = {0};
    if (index) {
        add_list(arena, &best, index->all);
        KARL_EACH (const karl_range, range, set->ranges) {
            narrow(linter, range, least, &best);
        }
    }
    if (index && home) {
        karl_str name = *home;
        narrow(linter, &(karl_range){NAMESPACE_KEY, {&name, 1, 1}, .is_listed = true}, least,
               &best);
    }
    return join(arena, &best);
}
