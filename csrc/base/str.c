#include "base/str.h"

#include <limits.h>

int karl_str_compare(karl_str a, karl_str b) {
    size_t shared = a.size < b.size ? a.size : b.size;
    int order = shared == 0 ? 0 : memcmp(a.data, b.data, shared);
    return order != 0 ? order : (a.size > b.size) - (a.size < b.size);
}

bool karl_str_contains(karl_str str, karl_str part) {
    for (size_t i = 0; i + part.size <= str.size; i++) {
        if (karl_str_equal((karl_str){str.data + i, part.size}, part)) {
            return true;
        }
    }
    return false;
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
