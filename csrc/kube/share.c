#include "kube/share.h"

bool karl_share_read(const karl_value *value, karl_share *share) {
    karl_str text = karl_value_str_or_empty(value);
    *share = (karl_share){25, value->kind == KARL_NULL || karl_str_ends_with(text, KARL_STR("%"))};
    bool is_read =
        share->is_percentage
            ? value->kind == KARL_NULL ||
                  karl_str_to_integer((karl_str){text.data, text.size - 1}, &share->number)
            : karl_value_to_integer(value, &share->number);
    return is_read && share->number >= 0 && share->number <= INT32_MAX;
}

uint32_t karl_share_in_pods(karl_share share, uint32_t replicas, bool rounds_up) {
    long long pods =
        share.is_percentage ? (share.number * replicas + (rounds_up ? 99 : 0)) / 100 : share.number;
    return pods < INT32_MAX ? (uint32_t)pods : INT32_MAX;
}
