// A borrowed run of bytes, which need not end in NUL.
#ifndef KARL_BASE_STR_H
#define KARL_BASE_STR_H

#include "base/compiler.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    const char *data;
    size_t size;
} karl_str;

// KARL_STR_INIT is for static tables, KARL_STR for expressions.
#define KARL_STR_INIT(literal) \
    { "" literal, sizeof(literal) - 1 }
#define KARL_STR(literal) ((karl_str)KARL_STR_INIT(literal))
// The arguments of printf's "%.*s".
#define KARL_STR_ARGS(str) (int)(str).size, (str).data

static inline karl_str karl_str_of(const char *text) {
    return (karl_str){text, strlen(text)};
}

static inline karl_str karl_str_between(const char *start, const char *end) {
    return (karl_str){start, (size_t)(end - start)};
}

static inline const char *karl_str_end(karl_str str) {
    return str.data + str.size;
}

// Without its first `offset` bytes.
static inline karl_str karl_str_from(karl_str str, size_t offset) {
    return (karl_str){str.data + offset, str.size - offset};
}

static inline bool karl_str_equal(karl_str a, karl_str b) {
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

static inline bool karl_str_starts_with(karl_str str, karl_str prefix) {
    return str.size >= prefix.size && karl_str_equal((karl_str){str.data, prefix.size}, prefix);
}

static inline bool karl_str_has(karl_str str, char byte) {
    return str.size > 0 && memchr(str.data, byte, str.size) != NULL;
}

// Ends `str` before its first `mark`, and returns what followed that. Without a mark, `str` stays
// whole and the result's data is NULL.
static inline karl_str karl_str_cut(karl_str *str, char mark) {
    const char *found = str->size > 0 ? memchr(str->data, mark, str->size) : NULL;
    if (!found) {
        return (karl_str){0};
    }
    karl_str after = karl_str_between(found + 1, karl_str_end(*str));
    *str = karl_str_between(str->data, found);
    return after;
}

// Returns what follows the last `mark`, and ends `str` before that mark. Without a mark, it returns
// all of `str`, which is left empty.
static inline karl_str karl_str_take_last(karl_str *str, char mark) {
    size_t start = str->size;
    while (start > 0 && str->data[start - 1] != mark) {
        start--;
    }
    karl_str last = karl_str_from(*str, start);
    str->size = start > 0 ? start - 1 : 0;
    return last;
}

// Whether `str` is `keyword` in any case. The keyword must be all ASCII letters.
static KARL_INLINE bool karl_str_is_keyword(karl_str str, karl_str keyword) {
    if (str.size != keyword.size) {
        return false;
    }
    for (size_t i = 0; i < str.size; i++) {
        if ((str.data[i] | 0x20) != (keyword.data[i] | 0x20)) {
            return false;
        }
    }
    return true;
}

static inline bool karl_str_ends_with(karl_str str, karl_str suffix) {
    return str.size >= suffix.size &&
           karl_str_equal((karl_str){karl_str_end(str) - suffix.size, suffix.size}, suffix);
}

// Bytewise, which is how Go orders the keys of a map that it prints.
int karl_str_compare(karl_str a, karl_str b);
// The same for qsort() and bsearch(), of items that begin with a karl_str.
int karl_compare_strs(const void *a, const void *b);
// Where `part` first occurs, or NULL.
const char *karl_str_find(karl_str str, karl_str part);

static inline bool karl_str_contains(karl_str str, karl_str part) {
    return part.size == 0 || karl_str_find(str, part) != NULL;
}

// `parts` ends with NULL.
bool karl_str_contains_any(karl_str str, const char *const *parts);

static inline bool karl_str_is_among(karl_str str, const karl_str *others, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (karl_str_equal(str, others[i])) {
            return true;
        }
    }
    return false;
}

// The same for `words` that end with NULL.
bool karl_str_is_listed(karl_str str, const char *const *words);

// Reads decimal digits with an optional minus. False for anything else, or past 64 bits.
bool karl_str_to_integer(karl_str str, long long *integer);

// Reads a decimal such as -1.5e3, whatever the locale. False for anything else, or past a double.
bool karl_str_to_float(karl_str str, double *number);

#endif
