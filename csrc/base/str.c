#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for memmem()
#include "base/str.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

int karl_str_compare(karl_str a, karl_str b) {
    size_t shared = a.size < b.size ? a.size : b.size;
    int order = shared == 0 ? 0 : memcmp(a.data, b.data, shared);
    return order != 0 ? order : (a.size > b.size) - (a.size < b.size);
}

int karl_compare_strs(const void *a, const void *b) {
    return karl_str_compare(*(const karl_str *)a, *(const karl_str *)b);
}

const char *karl_str_find(karl_str str, karl_str part) {
    return str.size > 0 ? memmem(str.data, str.size, part.data, part.size) : NULL;
}

bool karl_str_is_listed(karl_str str, const char *const *words) {
    while (*words && !karl_str_equal(str, karl_str_of(*words))) {
        words++;
    }
    return *words != NULL;
}

bool karl_str_contains_any(karl_str str, const char *const *parts) {
    while (*parts && !karl_str_contains(str, karl_str_of(*parts))) {
        parts++;
    }
    return *parts != NULL;
}

bool karl_str_to_integer(karl_str str, long long *integer) {
    bool negative = str.size > 0 && str.data[0] == '-';
    size_t first = negative ? 1 : 0;
    if (first == str.size) {
        return false;
    }
    // Counts downwards, because the negative range is the larger one.
    long long sum = 0;
    for (size_t i = first; i < str.size; i++) {
        int digit = str.data[i] - '0';
        if (digit < 0 || digit > 9 || sum < (LLONG_MIN + digit) / 10) {
            return false;
        }
        sum = sum * 10 - digit;
    }
    if (!negative && sum == LLONG_MIN) {
        return false;
    }
    *integer = negative ? sum : -sum;
    return true;
}

static bool is_digit_at(karl_str str, size_t at) {
    return at < str.size && str.data[at] >= '0' && str.data[at] <= '9';
}

static bool accept_any(karl_str str, size_t *at, const char *bytes) {
    bool is_there = *at < str.size && str.data[*at] != '\0' && strchr(bytes, str.data[*at]);
    *at += is_there;
    return is_there;
}

// Rewrites the number without its point, which is all that strtod() takes from the locale.
bool karl_str_to_float(karl_str str, double *number) {
    enum { KEPT_DIGITS = 40, HUGE_EXPONENT = 1 << 30 };
    char digits[KEPT_DIGITS + sizeof "0e-9223372036854775808"] = "0";
    size_t kept = 1;
    size_t at = 0;
    bool is_negative = accept_any(str, &at, "+-") && str.data[0] == '-';
    bool has_digit = false;
    bool has_point = false;
    long long scale = 0;
    for (;; at++) {
        has_point = has_point || accept_any(str, &at, ".");
        if (!is_digit_at(str, at)) {
            break;
        }
        has_digit = true;
        scale += (kept == KEPT_DIGITS) - has_point;
        if (kept < KEPT_DIGITS && (kept > 1 || str.data[at] != '0')) {
            digits[kept++] = str.data[at];
        }
    }
    if (accept_any(str, &at, "eE")) {
        int sign = accept_any(str, &at, "+-") && str.data[at - 1] == '-' ? -1 : 1;
        has_digit = has_digit && is_digit_at(str, at);
        long long exponent = 0;
        for (; is_digit_at(str, at); at++) {
            exponent = exponent < HUGE_EXPONENT ? exponent * 10 + (str.data[at] - '0') : exponent;
        }
        scale += sign * exponent;
    }
    snprintf(digits + kept, sizeof digits - kept, "e%lld", scale);
    *number = is_negative ? -strtod(digits, NULL) : strtod(digits, NULL);
    return has_digit && at == str.size && isfinite(*number);
}
