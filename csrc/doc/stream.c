#include "doc/stream.h"

#include "base/limits.h"

enum { PEEK_SIZE = 64 };

bool karl_value_is_stream(const karl_value *value) {
    return karl_value_is_input(value) || KARL_GET(value, "$read")->kind == KARL_CALLBACK;
}

size_t karl_stream_size(const karl_value *value) {
    const karl_value *given = KARL_GET(value, "$size");
    return karl_value_str_or_empty(value).size +
           karl_value_str_or_empty(KARL_GET(value, "$content")).size +
           (given->kind == KARL_INTEGER && given->integer > 0 ? (size_t)given->integer : 0);
}

static void show(karl_stream *stream, karl_str text) {
    stream->window.input.text = text;
    stream->window.clean = NULL;
    stream->window.locator = (karl_locator){text, text.data, stream->line, stream->column};
}

static bool fail_in_file(karl_stream *stream) {
    karl_call *call = stream->progress->call;
    if (!call->arena.exhausted) {
        call->error.place.file = karl_input_file(call, &stream->window.input);
    }
    return false;
}

// Adds the file's next piece to `bytes`.
static bool read_piece(karl_stream *stream, karl_buffer *bytes) {
    karl_str piece;
    if (!karl_progress_read(stream->progress, stream->reader, &piece)) {
        return false;
    }
    if (piece.size > KARL_MAX_TEXT_BYTES) {
        return karl_fail_text_size(stream->progress->call);
    }
    karl_buffer_add(bytes, piece);
    stream->bytes_read += piece.size;
    stream->reader = piece.size > 0 ? stream->reader : NULL;
    return !bytes->arena->exhausted;
}

static void drop_start(karl_buffer *buffer, size_t size) {
    if (size > 0) {
        buffer->size -= size;
        memmove(buffer->data, buffer->data + size, buffer->size);
    }
}

static bool decode_into_buffer(karl_stream *stream) {
    karl_str bytes = karl_buffer_str(&stream->undecoded);
    if (!karl_decode_utf16(stream->progress->call, stream->window.input.encoding, &bytes,
                           !stream->reader, &stream->buffer)) {
        return fail_in_file(stream);
    }
    drop_start(&stream->undecoded, stream->undecoded.size - bytes.size);
    return true;
}

// The byte order mark says how to read the rest.
static bool read_start(karl_stream *stream) {
    while (stream->reader && stream->undecoded.size < KARL_LONGEST_BOM) {
        if (!read_piece(stream, &stream->undecoded)) {
            return false;
        }
    }
    karl_str bytes = karl_buffer_str(&stream->undecoded);
    stream->window.input.encoding = karl_take_bom(&bytes);
    drop_start(&stream->undecoded, stream->undecoded.size - bytes.size);
    if (karl_is_utf16(stream->window.input.encoding)) {
        return decode_into_buffer(stream);
    }
    stream->buffer = stream->undecoded;
    stream->undecoded = (karl_buffer){0};
    return true;
}

bool karl_stream_open(karl_progress *progress, karl_arena *arena, const karl_value *value,
                      karl_stream *stream) {
    *stream = (karl_stream){
        .progress = progress,
        .undecoded = karl_buffer_in(arena),
        .buffer = karl_buffer_in(arena),
        .line = 1,
        .column = 1,
        .bytes_read = progress->done,
    };
    karl_input *input = &stream->window.input;
    if (karl_value_is_input(value)) {
        stream->bytes_read += karl_stream_size(value);
        bool is_read = karl_input_read(progress->call, value, input);
        show(stream, input->text);
        return is_read;
    }
    stream->reader = KARL_GET(value, "$read");
    input->file = karl_value_str_or_empty(KARL_GET(value, "$file"));
    bool is_read = read_start(stream);
    show(stream, karl_buffer_str(&stream->buffer));
    return is_read;
}

// How many bytes have these `bits` under the `mask`.
static inline size_t count_bytes(karl_str text, unsigned char mask, unsigned char bits) {
    enum { RUN = 240 }; // a byte can count this many, which lets the compiler use wide vectors
    size_t count = 0;
    for (size_t start = 0; start < text.size; start += RUN) {
        size_t end = text.size - start < RUN ? text.size : start + RUN;
        unsigned char in_run = 0;
        for (size_t i = start; i < end; i++) {
            in_run = (unsigned char)(in_run + ((text.data[i] & mask) == bits));
        }
        count += in_run;
    }
    return count;
}

static void drop_released_text(karl_stream *stream) {
    karl_str text = {karl_buffer_str(&stream->buffer).data, stream->kept};
    size_t lines = count_bytes(text, 0xFF, '\n');
    if (lines == 0 && karl_str_has(text, '\r')) {
        lines = karl_line_breaks(text);
    }
    karl_str last_line = text;
    if (lines > 0) {
        last_line = karl_str_between(karl_line_start(text, karl_str_end(text)), karl_str_end(text));
        stream->line += lines;
        stream->column = 1;
    }
    // A column counts characters, so not the bytes that continue one.
    stream->column += last_line.size - count_bytes(last_line, 0xC0, 0x80);
    drop_start(&stream->buffer, stream->kept);
    stream->at -= stream->kept;
    stream->kept = 0;
}

// At least doubles the kept text, so that reading a long value again and again stays linear.
bool karl_stream_read_more(karl_stream *stream) {
    karl_buffer *buffer = &stream->buffer;
    if (stream->kept > 0) {
        drop_released_text(stream);
    }
    if (buffer->size > KARL_MAX_TEXT_BYTES) {
        karl_fail_text_size(stream->progress->call);
        return fail_in_file(stream);
    }
    size_t wanted = buffer->size < KARL_MAX_TEXT_BYTES / 2 ? buffer->size * 2 : KARL_MAX_TEXT_BYTES;
    while (stream->reader && buffer->size <= wanted) {
        if (karl_is_utf16(stream->window.input.encoding)
                ? !read_piece(stream, &stream->undecoded) || !decode_into_buffer(stream)
                : !read_piece(stream, buffer)) {
            return false;
        }
    }
    show(stream, karl_buffer_str(buffer));
    return true;
}

bool karl_stream_peek(karl_stream *stream, karl_str *text) {
    for (;;) {
        *text = karl_stream_ahead(stream);
        while (text->size > 0 &&
               (*text->data == ' ' || *text->data == '\t' || karl_is_line_break(*text->data))) {
            *text = karl_str_from(*text, 1);
        }
        if (text->size >= PEEK_SIZE || !stream->reader) {
            return true;
        }
        if (!karl_stream_read_more(stream)) {
            return false;
        }
    }
}

bool karl_stream_peek_line(karl_stream *stream, karl_str *line) {
    for (;;) {
        karl_str rest = karl_stream_ahead(stream);
        const char *start = karl_line_take(&rest).data;
        *line = karl_str_between(start, rest.data);
        if (rest.size > 0 || !stream->reader) {
            return true;
        }
        if (!karl_stream_read_more(stream)) {
            return false;
        }
    }
}

bool karl_stream_skip_past(karl_stream *stream, karl_str mark, bool *is_found) {
    for (;;) {
        karl_str text = karl_stream_ahead(stream);
        const char *found = karl_str_find(text, mark);
        *is_found = found != NULL;
        if (found || !stream->reader) {
            stream->at += found ? (size_t)(found - text.data) + mark.size : text.size;
            karl_stream_release(stream);
            return true;
        }
        // The window's end may cut the mark in two.
        stream->at += text.size > mark.size ? text.size - mark.size : 0;
        karl_stream_release(stream);
        if (!karl_stream_read_more(stream)) {
            return false;
        }
    }
}

void karl_stream_release(karl_stream *stream) {
    stream->kept = stream->at;
    size_t ahead = karl_stream_ahead(stream).size;
    stream->progress->done = stream->bytes_read > ahead ? stream->bytes_read - ahead : 0;
}

karl_text karl_stream_text_behind(karl_stream *stream, size_t size) {
    karl_text text = {.input = stream->window.input, .weight = stream->weight};
    karl_str part = {karl_stream_ahead(stream).data - size, size};
    karl_locator *locator = &stream->window.locator;
    karl_locator_move(locator, part.data);
    text.input.text = part;
    text.locator = (karl_locator){part, part.data, locator->line, locator->column};
    return text;
}
