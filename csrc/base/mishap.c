#include "base/mishap.h"

#include "base/lines.h"
#include "base/utf8.h"

static const char SAVE_AS_UTF8[] = "save the file as UTF-8, or as UTF-16 with a byte order mark";

typedef struct {
    karl_str sign;
    const char *message, *hint;
    bool is_of_encoding;
} mishap;

// No text that karl reads has a line that begins with one of these.
static const mishap LINE_STARTS[] = {
    {KARL_STR_INIT("<<<<<<< "), "the text has a merge conflict", "resolve it", false},
    {KARL_STR_INIT(">>>>>>> "), "the text has the marker of a merge conflict", "remove it", false},
    {KARL_STR_INIT("```"), "the text has a Markdown fence", "remove it", false},
    {KARL_STR_INIT("$ "), "the text has a shell's prompt", "keep only the command's output", false},
};

// Nor does it hold one of these anywhere.
static const mishap BYTES[] = {
    {KARL_STR_INIT("\x1B"), "the text has a terminal's colour codes",
     "save it from a command that prints no colour", false},
    {KARL_STR_INIT("\x1A"), "the text has a Ctrl-Z, which marks the end of a DOS file",
     "remove it; \"copy\" adds one unless it is given /b", false},
    {KARL_STR_INIT("\0"), "the text has a NUL byte, like UTF-32 or unmarked UTF-16", SAVE_AS_UTF8,
     true},
    {KARL_STR_INIT("\xFF\xFE"), "the text changes to UTF-16 here",
     "Windows PowerShell's \">>\" appends UTF-16; save the whole file in one encoding", true},
};

// These are fine in a comment or a string, so they are only a likely cause.
static const struct {
    int32_t first, last;
    const char *name, *cure;
} LOOK_ALIKES[] = {
    {0xA0, 0xA0, "a no-break space", "type a plain one"},
    {KARL_BOM, KARL_BOM, "a byte order mark", "joining files leaves these, so remove it"},
    {0x200B, 0x200F, "an invisible character", "remove it"},
    {0x2010, 0x2015, "a typographic dash", "type a plain \"-\""},
    {0x2018, 0x201F, "a curly quote", "type straight ones"},
    {'\t', '\t', "a tab", "indent and align with spaces"},
};

static bool name_mishap(karl_call *call, karl_error_code code, const char *at,
                        const mishap *found) {
    karl_error_set(call, found->is_of_encoding ? KARL_INVALID_ENCODING : code, at, "%s",
                   found->message);
    karl_error_set_hint(call, "%s", found->hint);
    return true;
}

static bool name_line(karl_call *call, karl_error_code code, karl_str line) {
    for (size_t i = 0; i < KARL_COUNT(LINE_STARTS); i++) {
        if (karl_str_starts_with(line, LINE_STARTS[i].sign)) {
            return name_mishap(call, code, line.data, &LINE_STARTS[i]);
        }
    }
    return false;
}

static bool name_character(karl_call *call, karl_error_code code, karl_str rest) {
    for (size_t i = 0; i < KARL_COUNT(BYTES); i++) {
        if (karl_str_starts_with(rest, BYTES[i].sign)) {
            return name_mishap(call, code, rest.data, &BYTES[i]);
        }
    }
    const char *cursor = rest.data;
    if (rest.size == 0 || karl_utf8_next(&cursor, karl_str_end(rest)) != KARL_NOT_A_CHARACTER) {
        return false;
    }
    karl_error_set(call, KARL_INVALID_ENCODING, rest.data, "the byte 0x%02X is not UTF-8 text",
                   (unsigned char)*rest.data);
    karl_error_set_hint(call, "%s", SAVE_AS_UTF8);
    return true;
}

// A parser may stumble long before or after a stray line, so all of them are looked at.
static bool name_stray_line(karl_call *call, karl_error_code code, karl_str text) {
    while (text.size > 0) {
        if (name_line(call, code, karl_line_take(&text))) {
            return true;
        }
    }
    return false;
}

static bool may_blame(const karl_call *call, karl_str text) {
    return !call->arena.exhausted && call->error.code != KARL_LIMIT_EXCEEDED &&
           call->error.origin && (uintptr_t)call->error.origin - (uintptr_t)text.data <= text.size;
}

bool karl_blame_mishap(karl_call *call, karl_str text) {
    if (may_blame(call, text) &&
        !name_character(call, KARL_SYNTAX,
                        karl_str_between(call->error.origin, karl_str_end(text)))) {
        name_stray_line(call, KARL_SYNTAX, text);
    }
    return false;
}

static bool hint_at_look_alike(karl_call *call, karl_str line, const char *where) {
    for (const char *cursor = line.data; cursor < karl_str_end(line);) {
        int32_t character = karl_utf8_next(&cursor, karl_str_end(line));
        for (size_t i = 0; i < KARL_COUNT(LOOK_ALIKES); i++) {
            if (character >= LOOK_ALIKES[i].first && character <= LOOK_ALIKES[i].last) {
                karl_error_set_hint(call, "%s has %s; %s", where, LOOK_ALIKES[i].name,
                                    LOOK_ALIKES[i].cure);
                return true;
            }
        }
    }
    return false;
}

bool karl_blame_document_mishap(karl_call *call, karl_str text) {
    if (!may_blame(call, text)) {
        return false;
    }
    karl_str line = karl_line_around(text, call->error.origin);
    for (const char *cursor = line.data, *end = karl_str_end(line); cursor < end;
         karl_utf8_next(&cursor, end)) {
        if (name_character(call, KARL_INVALID_DOCUMENT, karl_str_between(cursor, end))) {
            return false;
        }
    }
    if (name_stray_line(call, KARL_INVALID_DOCUMENT, text)) {
        return false;
    }
    if (karl_str_starts_with(text, KARL_STR("//"))) {
        return karl_hint(call, "neither JSON nor YAML has comments that begin with \"//\"");
    }
    if (karl_str_starts_with(text, KARL_STR("Warning: "))) {
        return karl_hint(call, "the first line is a warning of kubectl's; remove it");
    }
    // libyaml often notices a slip one line late.
    const char *before = line.data;
    while (before > text.data && karl_is_line_break(before[-1])) {
        before--;
    }
    (void)(hint_at_look_alike(call, line, "this line") ||
           hint_at_look_alike(call, karl_line_around(text, before), "the line before"));
    return false;
}
