// The fields of an object that karl reads, as a tree. Lists in the object are looked through.
#ifndef KARL_LOAD_FIELDS_H
#define KARL_LOAD_FIELDS_H

#include "base/str.h"

typedef struct karl_kept_field {
    karl_str key;
    const struct karl_kept_field *inner; // NULL if all that it holds is kept
    const char *only_type;               // or NULL
} karl_kept_field;

// clang-format off
#define KARL_END_OF_FIELDS {{NULL, 0}, NULL, NULL}

#define KARL_KEEP(key) {KARL_STR_INIT(key), NULL, NULL}
#define KARL_KEEP_IN(key, ...) \
    {KARL_STR_INIT(key), (const karl_kept_field[]){__VA_ARGS__, KARL_END_OF_FIELDS}, NULL}
// Only that it is there.
#define KARL_KEEP_EMPTY(key) KARL_KEEP_IN(key, KARL_END_OF_FIELDS)
// Only in a mapping of this `type`.
#define KARL_KEEP_BESIDE(key, type) {KARL_STR_INIT(key), NULL, type}
// clang-format on

#endif
