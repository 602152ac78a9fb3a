#include "lang/selector.h"

#include "base/intern.h"

#include <stdlib.h>

bool karl_words_have(const karl_words *words, karl_str text) {
    KARL_EACH (const karl_word, word, *words) {
        if (karl_str_equal(word->text, text)) {
            return true;
        }
    }
    return false;
}

bool karl_words_equal(const karl_words *a, const karl_words *b) {
    bool is_same = a->count == b->count;
    for (uint32_t i = 0; is_same && i < a->count; i++) {
        is_same = karl_str_equal(a->items[i].text, b->items[i].text);
    }
    return is_same;
}

bool karl_selector_extend(karl_arena *arena, karl_selector *selector, const karl_selector *more) {
    KARL_EACH (const karl_requirement, requirement, more->requirements) {
        if (!KARL_APPEND(arena, &selector->requirements, *requirement)) {
            return false;
        }
    }
    return true;
}

karl_requirement karl_requirement_negate(const karl_requirement *requirement) {
    static const karl_operator OPPOSITES[] = {
        [KARL_EQUALS] = KARL_NOT_IN,  [KARL_IN] = KARL_NOT_IN,      [KARL_NOT_IN] = KARL_IN,
        [KARL_EXISTS] = KARL_MISSING, [KARL_MISSING] = KARL_EXISTS,
    };
    karl_requirement opposite = *requirement;
    opposite.op = OPPOSITES[requirement->op];
    return opposite;
}

typedef struct {
    karl_requirement requirement;
    uint32_t position;
} numbered_requirement;

static int compare_keys(const void *first, const void *second) {
    const numbered_requirement *a = first;
    const numbered_requirement *b = second;
    int order = karl_str_compare(a->requirement.key.text, b->requirement.key.text);
    return order != 0 ? order : (a->position > b->position) - (a->position < b->position);
}

bool karl_requirements_sort(karl_arena *arena, karl_requirements *requirements) {
    karl_requirement *items = requirements->items;
    uint32_t count = requirements->count;
    uint32_t sorted = 1;
    while (sorted < count &&
           karl_str_compare(items[sorted - 1].key.text, items[sorted].key.text) <= 0) {
        sorted++;
    }
    if (sorted >= count) {
        return true;
    }
    numbered_requirement *numbered = KARL_NEW(arena, numbered_requirement, count);
    if (!numbered) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        numbered[i] = (numbered_requirement){items[i], i};
    }
    qsort(numbered, count, sizeof *numbered, compare_keys);
    for (uint32_t i = 0; i < count; i++) {
        items[i] = numbered[i].requirement;
    }
    return true;
}

void karl_selector_split_labels(karl_arena *arena, const karl_selector *selector,
                                karl_requirements *labels, karl_requirements *rest) {
    *labels = *rest = (karl_requirements){0};
    karl_intern keys = {0};
    KARL_EACH (const karl_requirement, requirement, selector->requirements) {
        bool is_label = requirement->op == KARL_EQUALS &&
                        (selector->requirements.count == 1 ||
                         karl_intern_add(arena, &keys, requirement->key.text) == labels->count);
        if (!KARL_APPEND(arena, is_label ? labels : rest, *requirement)) {
            return;
        }
    }
    karl_requirements_sort(arena, labels);
}
