// Text that grows in an arena. A failed allocation shows in the arena's `exhausted`, so writers
// check once, at the end.
#ifndef KARL_BASE_BUFFER_H
#define KARL_BASE_BUFFER_H

#include "base/arena.h"
#include "base/compiler.h"

#include <stdarg.h>

typedef struct {
    karl_arena *arena;
    char *data;
    size_t size;
    size_t capacity;
} karl_buffer;

static inline karl_buffer karl_buffer_in(karl_arena *arena) {
    return (karl_buffer){.arena = arena};
}

KARL_NOINLINE bool karl_buffer_grow(karl_buffer *buffer, size_t extra);

// One that starts large enough for the placement of a few rules. Others start with room for a line.
static inline karl_buffer karl_buffer_for_document(karl_arena *arena) {
    karl_buffer buffer = karl_buffer_in(arena);
    karl_buffer_grow(&buffer, 511);
    return buffer;
}

// Room for `extra` bytes at the end, or NULL. The caller adds what it wrote to `size`.
static KARL_INLINE char *karl_buffer_reserve(karl_buffer *buffer, size_t extra) {
    bool has_room = extra < buffer->capacity - buffer->size || karl_buffer_grow(buffer, extra);
    return has_room ? buffer->data + buffer->size : NULL;
}

static KARL_INLINE void karl_buffer_add(karl_buffer *buffer, karl_str str) {
    char *end = karl_buffer_reserve(buffer, str.size);
    if (end && str.size > 0) {
        memcpy(end, str.data, str.size);
        buffer->size += str.size;
    }
}

static KARL_INLINE void karl_buffer_add_byte(karl_buffer *buffer, char byte) {
    char *end = karl_buffer_reserve(buffer, 1);
    if (end) {
        *end = byte;
        buffer->size++;
    }
}

static inline void karl_buffer_add_text(karl_buffer *buffer, const char *text) {
    karl_buffer_add(buffer, karl_str_of(text));
}

static inline karl_str karl_buffer_str(const karl_buffer *buffer) {
    return (karl_str){buffer->data ? buffer->data : "", buffer->size};
}

void karl_buffer_repeat(karl_buffer *buffer, char byte, size_t count);
void karl_buffer_add_integer(karl_buffer *buffer, long long integer);
// Its last `width` digits, of 16 at most.
void karl_buffer_add_hex(karl_buffer *buffer, uint64_t number, size_t width);
// The shortest decimal that reads back as `number`, which is finite.
void karl_buffer_add_float(karl_buffer *buffer, double number);
void karl_buffer_vprintf(karl_buffer *buffer, const char *format, va_list arguments);
KARL_PRINTF(2) void karl_buffer_printf(karl_buffer *buffer, const char *format, ...);
// The text with a NUL after it; "" when memory ran out.
const char *karl_buffer_text(karl_buffer *buffer);

#endif
