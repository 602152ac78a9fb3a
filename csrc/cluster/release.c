#include "cluster/release.h"

bool karl_release_has(karl_release release, karl_feature feature) {
#define ROW(name, minor, patch, last) {{minor, patch}, last},
    static const struct {
        karl_release first;
        uint16_t last_minor;
    } SPANS[] = {KARL_FEATURES(ROW)};
#undef ROW
    return !karl_release_is_before(release, SPANS[feature].first) &&
           (SPANS[feature].last_minor == 0 || release.minor <= SPANS[feature].last_minor);
}

static bool take(karl_str *rest, karl_str prefix) {
    bool is_there = karl_str_starts_with(*rest, prefix);
    if (is_there) {
        *rest = (karl_str){rest->data + prefix.size, rest->size - prefix.size};
    }
    return is_there;
}

static bool take_number(karl_str *rest, uint16_t *number) {
    enum { MOST_DIGITS = 4 };
    size_t size = 0;
    for (*number = 0; size < rest->size && size < MOST_DIGITS && rest->data[size] >= '0' &&
                      rest->data[size] <= '9';
         size++) {
        *number = (uint16_t)(*number * 10 + rest->data[size] - '0');
    }
    return size > 0 && take(rest, (karl_str){rest->data, size});
}

bool karl_release_parse(karl_str text, karl_release *release) {
    karl_release read = {0, KARL_LATEST_PATCH};
    take(&text, KARL_STR("v"));
    if (!take(&text, KARL_STR("1.")) || !take_number(&text, &read.minor) ||
        (take(&text, KARL_STR(".")) && !take_number(&text, &read.patch)) ||
        (text.size > 0 && *text.data != '-' && *text.data != '+')) {
        return false;
    }
    *release = read;
    return true;
}
