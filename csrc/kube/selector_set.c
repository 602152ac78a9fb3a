#include "kube/selector_set.h"

#include <limits.h>
#include <stdlib.h>

static bool lists(const karl_range *range, karl_str value) {
    return range->values.count > 0 && bsearch(&value, range->values.items, range->values.count,
                                              sizeof value, karl_compare_strs);
}

bool karl_range_admits(const karl_range *range, karl_str value) {
    long long number = 0;
    return lists(range, value) == range->is_listed &&
           (!range->is_number || (karl_str_to_integer(value, &number) && number >= range->least &&
                                  number <= range->most));
}

static void add_values(karl_arena *arena, karl_range *range, const karl_words *words) {
    KARL_EACH (const karl_word, word, *words) {
        if (!KARL_APPEND(arena, &range->values, word->text)) {
            return;
        }
    }
}

static void sort_values(karl_range *range) {
    karl_str *values = range->values.items;
    if (range->values.count < 2) {
        return;
    }
    qsort(values, range->values.count, sizeof *values, karl_compare_strs);
    uint32_t kept = 1;
    for (uint32_t i = 1; i < range->values.count; i++) {
        if (!karl_str_equal(values[i], values[kept - 1])) {
            values[kept++] = values[i];
        }
    }
    range->values.count = kept;
}

static void keep_admitted(karl_range *listed, const karl_range *filter) {
    uint32_t kept = 0;
    KARL_EACH (const karl_str, value, listed->values) {
        if (karl_range_admits(filter, *value)) {
            listed->values.items[kept++] = *value;
        }
    }
    listed->values.count = kept;
}

static void narrow_to(karl_arena *arena, karl_range *listed, const karl_words *words) {
    karl_range next = {.is_listed = true};
    add_values(arena, &next, words);
    sort_values(&next);
    if (listed->is_listed) {
        keep_admitted(&next, listed);
    }
    *listed = next;
}

// A bound that is no number matches nothing. Neither does one below 0, as no label has a sign.
static void add_bound(karl_range *range, const karl_requirement *test) {
    long long bound = 0;
    range->is_number = true;
    if (!karl_str_to_integer(test->values.items->text, &bound) || bound < 0 ||
        (test->op == KARL_GREATER && bound == LLONG_MAX)) {
        range->most = -1;
    } else if (test->op == KARL_GREATER && bound >= range->least) {
        range->least = bound + 1;
    } else if (test->op == KARL_LESS && bound <= range->most) {
        range->most = bound - 1;
    }
}

// All the tests of one key, in one pass, so that thousands of them stay cheap.
static karl_range range_of(karl_arena *arena, const karl_requirement *test,
                           const karl_requirement *end) {
    if (test + 1 == end && (test->op == KARL_EQUALS || test->op == KARL_IN)) { // as most are
        karl_range only = {test->key.text, .is_listed = true};
        add_values(arena, &only, &test->values);
        sort_values(&only);
        return only;
    }
    karl_range open = {test->key.text, .may_be_absent = !test->on_name, .most = LLONG_MAX};
    karl_range listed = {0};
    for (; test < end; test++) {
        open.may_be_absent &= karl_requirement_excludes(test);
        if (test->op == KARL_NOT_IN) {
            add_values(arena, &open, &test->values);
        } else if (test->op == KARL_GREATER || test->op == KARL_LESS) {
            add_bound(&open, test);
        } else if (test->op != KARL_EXISTS && test->op != KARL_SELF) {
            narrow_to(arena, &listed, &test->values);
        }
    }
    sort_values(&open);
    if (!listed.is_listed && open.least <= open.most) {
        return open;
    }
    keep_admitted(&listed, &open);
    listed.key = open.key;
    listed.is_listed = true;
    listed.may_be_absent = open.may_be_absent;
    return listed;
}

static bool are_in_order(const karl_requirements *tests) {
    KARL_EACH (const karl_requirement, test, *tests) {
        if (test->op == KARL_SELF ||
            (test > tests->items && karl_str_compare(test[-1].key.text, test->key.text) > 0)) {
            return false;
        }
    }
    return true;
}

static karl_requirements sorted_tests(karl_arena *arena, const karl_selector *selector) {
    const karl_requirements *given = &selector->requirements;
    if (are_in_order(given)) {
        return *given;
    }
    karl_selector copy = {0};
    karl_selector_extend(arena, &copy, selector);
    KARL_EACH (karl_requirement, test, copy.requirements) {
        test->key.text = test->op == KARL_SELF ? KARL_SELF_KEY : test->key.text;
    }
    karl_requirements_sort(arena, &copy.requirements);
    return copy.requirements;
}

karl_selector_set karl_set_of(karl_arena *arena, const karl_selector *selector) {
    karl_selector_set set = {.is_empty = selector->is_none};
    karl_requirements tests = sorted_tests(arena, selector);
    for (uint32_t first = 0, end = 0; first < tests.count; first = end) {
        karl_str key = tests.items[first].key.text;
        while (end < tests.count && karl_str_equal(tests.items[end].key.text, key)) {
            end++;
        }
        karl_range range = range_of(arena, &tests.items[first], &tests.items[end]);
        if (!set.is_empty && range.is_listed && range.values.count == 0 && !range.may_be_absent) {
            set.is_empty = true;
            set.clash = key;
        }
        set.size += 1 + range.values.count;
        if (!KARL_APPEND(arena, &set.ranges, range)) {
            break;
        }
    }
    return set;
}

const karl_range *karl_set_range(const karl_selector_set *set, karl_str key) {
    // A range begins with its key.
    return set->ranges.count == 0 ? NULL
                                  : bsearch(&key, set->ranges.items, set->ranges.count,
                                            sizeof(karl_range), karl_compare_strs);
}

static bool ranges_meet(const karl_range *a, const karl_range *b) {
    if (a->may_be_absent && b->may_be_absent) {
        return true;
    }
    if (!a->is_listed && !b->is_listed) {
        // A few excluded values never use up a number, which may be padded with zeros.
        return a->least <= b->most && b->least <= a->most;
    }
    bool walks_a = a->is_listed && (!b->is_listed || a->values.count <= b->values.count);
    KARL_EACH (const karl_str, value, (walks_a ? a : b)->values) {
        if (karl_range_admits(walks_a ? b : a, *value)) {
            return true;
        }
    }
    return false;
}

const karl_range *karl_sets_clash(const karl_selector_set *a, const karl_selector_set *b) {
    bool walks_a = a->ranges.count <= b->ranges.count;
    KARL_EACH (const karl_range, range, (walks_a ? a : b)->ranges) {
        const karl_range *other = karl_set_range(walks_a ? b : a, range->key);
        if (other && !ranges_meet(range, other)) {
            return range;
        }
    }
    return NULL;
}

static bool range_implies(const karl_range *narrow, const karl_range *wide) {
    if (narrow->may_be_absent && !wide->may_be_absent) {
        return false;
    }
    if (narrow->is_listed) {
        KARL_EACH (const karl_str, value, narrow->values) {
            if (!karl_range_admits(wide, *value)) {
                return false;
            }
        }
        return true;
    }
    if (wide->is_listed || (wide->is_number && !narrow->is_number) || narrow->least < wide->least ||
        narrow->most > wide->most) {
        return false;
    }
    KARL_EACH (const karl_str, excluded, wide->values) {
        if (karl_range_admits(narrow, *excluded)) {
            return false;
        }
    }
    return true;
}

bool karl_set_implies(const karl_selector_set *narrow, const karl_selector_set *wide) {
    if (narrow->is_empty || wide->is_empty) {
        return narrow->is_empty;
    }
    KARL_EACH (const karl_range, range, wide->ranges) {
        const karl_range *inner = karl_set_range(narrow, range->key);
        if (!inner || !range_implies(inner, range)) {
            return false;
        }
    }
    return true;
}

bool karl_sets_differ_only_in(const karl_selector_set *a, const karl_selector_set *b,
                              karl_str key) {
    bool agrees = a->ranges.count == b->ranges.count;
    for (uint32_t i = 0; agrees && i < a->ranges.count; i++) {
        const karl_range *first = &a->ranges.items[i];
        const karl_range *second = &b->ranges.items[i];
        agrees = karl_str_equal(first->key, second->key) &&
                 (karl_str_equal(first->key, key) ||
                  (range_implies(first, second) && range_implies(second, first)));
    }
    return agrees;
}

// Keys and values are valid labels here, so they hold none of the separators.
void karl_set_add_identity(karl_buffer *out, const karl_selector_set *set) {
    KARL_EACH (const karl_range, range, set->ranges) {
        karl_buffer_add(out, range->key);
        karl_buffer_add_byte(out, range->is_listed ? '=' : '!');
        karl_buffer_add_byte(out, range->may_be_absent ? '?' : '+');
        if (range->is_number) {
            karl_buffer_printf(out, "%lld~%lld:", range->least, range->most);
        }
        KARL_EACH (const karl_str, value, range->values) {
            karl_buffer_add(out, *value);
            karl_buffer_add_byte(out, ',');
        }
        karl_buffer_add_byte(out, ';');
    }
    karl_buffer_add_byte(out, set->is_empty ? '#' : '|');
}
