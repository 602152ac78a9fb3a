// Tests on labels, and the other pieces that rules and placements have in common.
#ifndef KARL_LANG_SELECTOR_H
#define KARL_LANG_SELECTOR_H

#include "base/array.h"
#include "doc/names.h"

typedef KARL_ARRAY(karl_word) karl_words;

bool karl_words_have(const karl_words *words, karl_str text);
// The same texts in the same order.
bool karl_words_equal(const karl_words *a, const karl_words *b);

typedef enum {
    KARL_EQUALS, // `In` with one value, which `matchLabels` can hold too
    KARL_IN,
    KARL_NOT_IN,
    KARL_EXISTS,
    KARL_MISSING,
    KARL_GREATER,
    KARL_LESS,
    KARL_SELF, // stands for the workload's own selector; its key is the word "self"
} karl_operator;

typedef struct {
    karl_word key;
    karl_words values;
    karl_operator op;
    bool on_name; // tests no label, but the node's name, or after FOR the field that `key` names
} karl_requirement;

typedef KARL_ARRAY(karl_requirement) karl_requirements;

// All requirements must hold, so without any it matches everything: `*`.
typedef struct {
    karl_requirements requirements;
    karl_origin origin;
    bool is_none; // matches nothing, and has no requirements
} karl_selector;

typedef KARL_ARRAY(karl_selector) karl_selectors;

#define KARL_NODE_NAME_KEY KARL_STR("@name")

// The operator as Kubernetes spells it.
static inline karl_name karl_operator_name(karl_operator op) {
    static const karl_name NAMES[] = {
        [KARL_EQUALS] = KARL_NAME_IN,
        [KARL_IN] = KARL_NAME_IN,
        [KARL_NOT_IN] = KARL_NAME_NOT_IN,
        [KARL_EXISTS] = KARL_NAME_EXISTS,
        [KARL_MISSING] = KARL_NAME_DOES_NOT_EXIST,
        [KARL_GREATER] = KARL_NAME_GT,
        [KARL_LESS] = KARL_NAME_LT,
        [KARL_SELF] = KARL_NO_NAME,
    };
    return NAMES[op];
}

static inline bool karl_operator_compares(karl_operator op) {
    return op == KARL_GREATER || op == KARL_LESS;
}

// Adds a test of `key` that has no values yet. NULL when memory ran out.
static inline karl_requirement *karl_selector_add(karl_arena *arena, karl_selector *selector,
                                                  karl_word key, karl_operator op) {
    karl_requirement *requirement = KARL_PUSH(arena, &selector->requirements);
    if (requirement) {
        *requirement = (karl_requirement){.key = key, .op = op};
    }
    return requirement;
}

// Adds the requirements of `more`, sharing their values.
bool karl_selector_extend(karl_arena *arena, karl_selector *selector, const karl_selector *more);

static inline bool karl_requirement_has_opposite(const karl_requirement *requirement) {
    return requirement->op <= KARL_MISSING;
}

// Whether it passes all but some nodes or pods, those without the label included.
static inline bool karl_requirement_excludes(const karl_requirement *requirement) {
    return requirement->op == KARL_NOT_IN || requirement->op == KARL_MISSING;
}

// The exact opposite of a requirement that has one.
karl_requirement karl_requirement_negate(const karl_requirement *requirement);
// Orders by key. Requirements with the same key keep their order.
bool karl_requirements_sort(karl_arena *arena, karl_requirements *requirements);

// Divides a selector into what `matchLabels` can hold, which is the first equality on each key in
// order of key, and the rest. A lack of memory shows in the arena.
void karl_selector_split_labels(karl_arena *arena, const karl_selector *selector,
                                karl_requirements *labels, karl_requirements *rest);

// A number that may be left out; then its origin is NULL.
typedef struct {
    long long value;
    karl_origin origin;
} karl_number;

typedef struct {
    karl_word key; // with `any_key`, only its origin counts
    karl_word value;
    karl_name effect; // KARL_NO_NAME for every effect
    bool any_key;
    bool any_value;
} karl_taint_pattern;

#endif
