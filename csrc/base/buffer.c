#include "base/buffer.h"

#include <stdio.h>

enum { FIRST_CAPACITY = 96 };

bool karl_buffer_grow(karl_buffer *buffer, size_t extra) {
    size_t capacity = buffer->capacity == 0 ? FIRST_CAPACITY : buffer->capacity * 2;
    if (capacity <= buffer->size + extra) {
        capacity = buffer->size + extra + 1;
    }
    char *data = karl_arena_grow(buffer->arena, buffer->data, buffer->capacity, capacity);
    if (!data) {
        return false;
    }
    buffer->data = data;
    buffer->capacity = capacity;
    return true;
}

void karl_buffer_repeat(karl_buffer *buffer, char byte, size_t count) {
    char *end = karl_buffer_reserve(buffer, count);
    if (end) {
        memset(end, byte, count);
        buffer->size += count;
    }
}

void karl_buffer_add_hex(karl_buffer *buffer, uint64_t number, size_t width) {
    char digits[2 * sizeof number];
    for (size_t i = width; i-- > 0; number >>= 4) {
        digits[i] = "0123456789abcdef"[number & 15];
    }
    karl_buffer_add(buffer, (karl_str){digits, width});
}

void karl_buffer_add_integer(karl_buffer *buffer, long long integer) {
    char digits[sizeof "-9223372036854775808"];
    char *end = digits + sizeof digits;
    char *start = end;
    unsigned long long rest = (unsigned long long)integer;
    if (integer < 0) {
        rest = 0 - rest;
    }
    do {
        *--start = (char)('0' + rest % 10);
        rest /= 10;
    } while (rest > 0);
    if (integer < 0) {
        *--start = '-';
    }
    karl_buffer_add(buffer, karl_str_between(start, end));
}

void karl_buffer_add_float(karl_buffer *buffer, double number) {
    size_t start = buffer->size;
    for (int precision = 15; precision <= 17; precision++) {
        char digits[48];
        snprintf(digits, sizeof digits, "%.*g", precision, number);
        buffer->size = start;
        // The locale chose the decimal point.
        for (const char *at = digits; *at; at++) {
            if (strchr("0123456789e+-", *at)) {
                karl_buffer_add_byte(buffer, *at);
            } else if (at[1] >= '0' && at[1] <= '9') {
                karl_buffer_add_byte(buffer, '.');
            }
        }
        karl_buffer_add_text(buffer, strspn(digits, "-0123456789") == strlen(digits) ? ".0" : "");
        double read_back = 0;
        if (buffer->arena->exhausted ||
            (karl_str_to_float((karl_str){buffer->data + start, buffer->size - start},
                               &read_back) &&
             read_back == number)) {
            return;
        }
    }
}

void karl_buffer_vprintf(karl_buffer *buffer, const char *format, va_list arguments) {
    va_list measured;
    va_copy(measured, arguments);
    int size = vsnprintf(NULL, 0, format, measured);
    va_end(measured);
    char *end = size < 0 ? NULL : karl_buffer_reserve(buffer, (size_t)size + 1);
    if (end) {
        buffer->size += (size_t)vsnprintf(end, (size_t)size + 1, format, arguments);
    }
}

void karl_buffer_printf(karl_buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    karl_buffer_vprintf(buffer, format, arguments);
    va_end(arguments);
}

const char *karl_buffer_text(karl_buffer *buffer) {
    char *end = karl_buffer_reserve(buffer, 1);
    if (!end) {
        return "";
    }
    *end = '\0';
    return buffer->data;
}
