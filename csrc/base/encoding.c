#include "base/encoding.h"

#include <errno.h>
#include <iconv.h>

static const struct {
    const char *name;
    karl_str bom;
} ENCODINGS[] = {
    [KARL_UTF8] = {"UTF-8", KARL_STR_INIT("")},
    [KARL_UTF8_BOM] = {"UTF-8", KARL_STR_INIT("\xEF\xBB\xBF")},
    [KARL_UTF16_LE] = {"UTF-16LE", KARL_STR_INIT("\xFF\xFE")},
    [KARL_UTF16_BE] = {"UTF-16BE", KARL_STR_INIT("\xFE\xFF")},
};

// Appends `input` to `output`, and leaves in `input` what it could not convert.
static bool convert(karl_call *call, karl_encoding from, karl_encoding to, karl_str *input,
                    bool is_last, karl_buffer *output) {
    size_t room = input->size * 2; // either way, no character grows by more
    char *end = karl_buffer_reserve(output, room);
    if (!end) {
        return false;
    }
    iconv_t converter = iconv_open(ENCODINGS[to].name, ENCODINGS[from].name);
    if ((intptr_t)converter == -1) {
        return karl_fail(call, KARL_INVALID_ENCODING, NULL, "iconv can't convert %s to %s here",
                         ENCODINGS[from].name, ENCODINGS[to].name);
    }
    char *next = (char *)input->data;
    bool is_converted = iconv(converter, &next, &input->size, &end, &room) != (size_t)-1 ||
                        (errno == EINVAL && !is_last);
    iconv_close(converter);
    input->data = next;
    output->size = (size_t)(end - output->data);
    return is_converted || karl_fail(call, KARL_INVALID_ENCODING, NULL,
                                     "the text starts as %s, but is damaged", ENCODINGS[from].name);
}

karl_encoding karl_take_bom(karl_str *bytes) {
    for (karl_encoding encoding = KARL_UTF8_BOM; encoding <= KARL_UTF16_BE; encoding++) {
        if (karl_str_starts_with(*bytes, ENCODINGS[encoding].bom)) {
            *bytes = karl_str_from(*bytes, ENCODINGS[encoding].bom.size);
            return encoding;
        }
    }
    return KARL_UTF8;
}

bool karl_decode_utf16(karl_call *call, karl_encoding encoding, karl_str *bytes, bool is_last,
                       karl_buffer *text) {
    return convert(call, encoding, KARL_UTF8, bytes, is_last, text);
}

bool karl_decode(karl_call *call, karl_str *text, karl_encoding *encoding) {
    *encoding = karl_take_bom(text);
    if (!karl_is_utf16(*encoding)) {
        return true;
    }
    karl_buffer decoded = karl_buffer_in(&call->arena);
    bool is_decoded = karl_decode_utf16(call, *encoding, text, true, &decoded);
    *text = karl_buffer_str(&decoded);
    return is_decoded;
}

bool karl_encode(karl_call *call, karl_encoding encoding, karl_str *text) {
    if (encoding == KARL_UTF8) {
        return !call->arena.exhausted;
    }
    karl_buffer bytes = karl_buffer_in(&call->arena);
    karl_buffer_add(&bytes, ENCODINGS[encoding].bom);
    if (!karl_is_utf16(encoding)) {
        karl_buffer_add(&bytes, *text);
    } else if (!convert(call, KARL_UTF8, encoding, text, true, &bytes)) {
        return false;
    }
    *text = karl_buffer_str(&bytes);
    return !call->arena.exhausted;
}
