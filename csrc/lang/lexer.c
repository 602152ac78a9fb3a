#include "lang/lexer.h"

#include "base/lines.h"
#include "base/utf8.h"

// The tokens of one byte.
static const unsigned char PUNCTUATION[256] = {
    [';'] = KARL_TOKEN_SEMICOLON,    [','] = KARL_TOKEN_COMMA,
    ['('] = KARL_TOKEN_OPEN_PAREN,   [')'] = KARL_TOKEN_CLOSE_PAREN,
    ['['] = KARL_TOKEN_OPEN_BRACKET, [']'] = KARL_TOKEN_CLOSE_BRACKET,
    [':'] = KARL_TOKEN_COLON,        ['*'] = KARL_TOKEN_STAR,
    ['!'] = KARL_TOKEN_BANG,         ['='] = KARL_TOKEN_EQUALS,
    ['>'] = KARL_TOKEN_GREATER,      ['<'] = KARL_TOKEN_LESS,
};

static const int DEPTH_CHANGE[KARL_TOKEN_LESS + 1] = {
    [KARL_TOKEN_OPEN_PAREN] = 1,
    [KARL_TOKEN_OPEN_BRACKET] = 1,
    [KARL_TOKEN_CLOSE_PAREN] = -1,
    [KARL_TOKEN_CLOSE_BRACKET] = -1,
};

static inline const char *skip_word(const char *cursor, const char *end) {
    while (cursor < end && KARL_BYTE_CLASS[(unsigned char)*cursor]) {
        cursor++;
    }
    return cursor;
}

// Skips spaces of every kind, comments, and line breaks inside brackets.
static const char *skip_blanks(const karl_lexer *lexer, const char *cursor) {
    const char *end = lexer->text_end;
    while (cursor < end) {
        const char *next = cursor;
        int32_t character = karl_utf8_next(&next, end);
        if (character == '#') {
            // A NUL ends it too: UTF-16 without a byte order mark must not pass for a comment.
            while (next < end && !karl_is_line_break(*next) && *next != '\0') {
                next++;
            }
        } else if (!karl_character_is_space(character) &&
                   !(karl_is_line_break(*cursor) && lexer->depth > 0)) {
            break;
        }
        cursor = next;
    }
    return cursor;
}

static karl_token_kind scan_quoted(karl_lexer *lexer) {
    const char *cursor = lexer->start + 1;
    bool is_escaped = false;
    for (; cursor < lexer->text_end && !karl_is_line_break(*cursor); cursor++) {
        if (*cursor == *lexer->start && !is_escaped) {
            lexer->cursor = cursor + 1;
            return KARL_TOKEN_QUOTED;
        }
        is_escaped = *cursor == '\\' && !is_escaped;
    }
    lexer->cursor = lexer->start + 1;
    return KARL_TOKEN_UNCLOSED_QUOTE;
}

// Scans the word or punctuation at `start`, if that is what stands there.
static inline bool scan_common(karl_lexer *lexer, const char *start) {
    const char *end = lexer->text_end;
    lexer->start = start;
    lexer->cursor = start;
    if (start == end) {
        lexer->kind = KARL_TOKEN_END;
        return true;
    }
    if (KARL_BYTE_CLASS[(unsigned char)*start]) {
        lexer->kind = KARL_TOKEN_WORD;
        lexer->cursor = skip_word(start + 1, end);
        return true;
    }
    karl_token_kind kind = PUNCTUATION[(unsigned char)*start];
    const char *next = start + 1;
    if (next < end && *next == '=' && (kind == KARL_TOKEN_EQUALS || kind == KARL_TOKEN_BANG)) {
        kind = kind == KARL_TOKEN_BANG ? KARL_TOKEN_NOT_EQUALS : kind;
        next++;
    }
    lexer->kind = kind;
    lexer->cursor = next;
    lexer->depth += DEPTH_CHANGE[kind];
    return kind != KARL_TOKEN_STRAY;
}

static void scan_rare(karl_lexer *lexer) {
    const char *start = skip_blanks(lexer, lexer->start);
    if (scan_common(lexer, start)) {
        return;
    }
    if (karl_is_line_break(*start)) {
        lexer->kind = KARL_TOKEN_LINE_BREAK;
    } else if (*start == '"' || *start == '\'') {
        lexer->kind = scan_quoted(lexer);
    } else if (*start == '@') {
        lexer->kind = KARL_TOKEN_FIELD;
        lexer->cursor = skip_word(start + 1, lexer->text_end);
    } else {
        lexer->cursor = start;
        karl_utf8_next(&lexer->cursor, lexer->text_end);
    }
}

void karl_lexer_advance(karl_lexer *lexer) {
    const char *cursor = lexer->cursor;
    lexer->previous_end = cursor;
    if (cursor < lexer->text_end && *cursor == ' ') {
        cursor++;
    }
    if (!scan_common(lexer, cursor)) {
        scan_rare(lexer);
    }
}
