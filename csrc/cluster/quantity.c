#include "cluster/quantity.h"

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
