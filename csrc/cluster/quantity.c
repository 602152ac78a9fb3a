#include "cluster/quantity.h"

#include "base/limits.h"

#include <math.h>

// digits × 10^exponent × 1024^binary_steps
typedef struct {
    uint64_t digits;
    long long exponent;
    int binary_steps;
} quantity;

static bool read_digits(karl_str *rest, quantity *read) {
    bool has_digit = false;
    bool has_point = false;
    bool has_lost_digits = false;
    for (; rest->size > 0; rest->data++, rest->size--) {
        char byte = *rest->data;
        if (byte == '.' && !has_point) {
            has_point = true;
            continue;
        }
        if (byte < '0' || byte > '9') {
            break;
        }
        has_digit = true;
        if (read->digits < INT64_MAX / 10) {
            read->digits = read->digits * 10 + (uint64_t)(byte - '0');
            read->exponent -= has_point;
        } else {
            read->exponent += !has_point;
            has_lost_digits |= byte != '0';
        }
    }
    read->digits += has_lost_digits;
    return has_digit;
}

static bool read_suffix(karl_str suffix, quantity *read) {
    static const char BINARY[] = "KMGTPE";
    static const char DECIMAL[] = "num kMGTPE"; // a thousandfold apart
    if (suffix.size == 0) {
        return true;
    }
    char letter = suffix.data[0];
    if (suffix.size == 1) {
        const char *found = memchr(DECIMAL, letter, sizeof DECIMAL - 1);
        read->exponent += found ? (found - DECIMAL - 3) * 3 : 0;
        return found && letter != ' ';
    }
    if (suffix.size == 2 && suffix.data[1] == 'i') {
        const char *found = memchr(BINARY, letter, sizeof BINARY - 1);
        read->binary_steps = found ? (int)(found - BINARY) + 1 : 0;
        return found != NULL;
    }
    long long exponent = 0;
    size_t skipped = suffix.data[1] == '+' ? 2 : 1;
    if ((letter != 'e' && letter != 'E') ||
        !karl_str_to_integer(karl_str_between(suffix.data + skipped, karl_str_end(suffix)),
                             &exponent) ||
        exponent < INT32_MIN || exponent > INT32_MAX) {
        return false;
    }
    read->exponent += exponent;
    return true;
}

static int64_t to_thousandths(quantity read) {
    uint64_t amount = read.digits;
    long long exponent = read.exponent + 3;
    for (int step = 0; step < read.binary_steps; step++) {
        for (; amount > INT64_MAX / 1024 && exponent < 0; exponent++) {
            amount = (amount + 9) / 10;
        }
        amount = amount > INT64_MAX / 1024 ? INT64_MAX : amount * 1024;
    }
    for (; exponent < 0 && amount > 1; exponent++) {
        amount = (amount + 9) / 10;
    }
    for (; exponent > 0 && amount > 0 && amount < INT64_MAX; exponent--) {
        amount = amount > INT64_MAX / 10 ? INT64_MAX : amount * 10;
    }
    return amount > INT64_MAX ? INT64_MAX : (int64_t)amount;
}

bool karl_read_quantity(karl_call *call, const karl_value *value, int64_t *thousandths) {
    karl_buffer number = karl_buffer_in(&call->arena);
    if (value->kind == KARL_INTEGER) {
        karl_buffer_add_integer(&number, value->integer);
    } else if (value->kind == KARL_FLOAT && isfinite(value->number)) {
        karl_buffer_add_float(&number, value->number);
    } else if (value->kind == KARL_NULL) {
        karl_buffer_add_byte(&number, '0');
    }
    karl_str text = value->kind == KARL_STRING ? karl_value_str(value) : karl_buffer_str(&number);
    if (karl_str_starts_with(text, KARL_STR("+"))) {
        text = (karl_str){text.data + 1, text.size - 1};
    }
    quantity read = {0};
    if (!read_digits(&text, &read) || !read_suffix(text, &read)) {
        karl_error_set_type(call, KARL_INVALID_NUMBER, value, "a quantity",
                            "0 or more, such as 2, 250m or 1.5Gi");
        return false;
    }
    *thousandths = to_thousandths(read);
    return true;
}

void karl_quantities_default(karl_arena *arena, karl_quantities *quantities,
                             const karl_quantities *defaults) {
    KARL_EACH (const karl_quantity, each, *defaults) {
        (void)(karl_quantity_of(quantities, each->name) >= 0 ||
               KARL_APPEND(arena, quantities, *each));
    }
}

static bool check_map(karl_call *call, const karl_value *map, const char *role) {
    return map->kind == KARL_NULL || karl_value_is_map(map) ||
           karl_fail_type(call, KARL_INVALID_FIELD, map, role, "a mapping");
}

static bool read_entry(karl_call *call, karl_cluster *cluster, const karl_member *entry,
                       karl_quantity *read) {
    if (entry->key.kind != KARL_STRING) {
        return karl_fail_type(call, KARL_INVALID_FIELD, &entry->key, "a resource's name",
                              "a string");
    }
    read->name = karl_symbol(cluster, karl_value_str(&entry->key));
    return karl_read_quantity(call, &entry->value, &read->thousandths);
}

bool karl_quantities_read(karl_call *call, karl_cluster *cluster, karl_arena *arena,
                          const karl_value *map, const char *role, karl_quantities *quantities) {
    if (map->kind == KARL_MAP && map->count > KARL_MAX_RESOURCES + 2) {
        return karl_fail(call, KARL_LIMIT_EXCEEDED, map,
                         "%s is past the limit of 256 kinds of resource", role);
    }
    for (uint32_t i = 0; map->kind == KARL_MAP && i < map->count; i++) {
        karl_quantity read = {0};
        if (!read_entry(call, cluster, &map->members[i], &read)) {
            return false;
        }
        uint32_t at = 0;
        while (at < quantities->count && quantities->items[at].name != read.name) {
            at++;
        }
        if (at == quantities->count && !KARL_APPEND(arena, quantities, read)) {
            return false;
        }
        quantities->items[at] = read;
    }
    return check_map(call, map, role);
}

bool karl_amounts_read(karl_call *call, karl_cluster *cluster, const karl_value *map,
                       karl_amounts *amounts) {
    for (uint32_t i = 0; map->kind == KARL_MAP && i < map->count; i++) {
        karl_quantity read = {0};
        if (!read_entry(call, cluster, &map->members[i], &read) ||
            !KARL_APPEND(&call->arena, amounts,
                         ((karl_amount){read.name, karl_in_units(read.name, read.thousandths)}))) {
            return false;
        }
    }
    return check_map(call, map, "resources");
}
