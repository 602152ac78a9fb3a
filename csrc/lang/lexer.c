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

// Skips spaces of every kind, comments, and line breaks inside brackets.
KARL_NOINLINE static const char *skip_blanks(const karl_lexer *lexer, const char *cursor) {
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

KARL_NOINLINE static karl_token_kind scan_other(karl_lexer *lexer) {
    char first = *lexer->start;
    if (KARL_BYTE_CLASS[(unsigned char)first] || first == '@') {
        lexer->cursor = karl_skip_word(lexer->start + 1, lexer->text_end);
        return first == '@' ? KARL_TOKEN_FIELD : KARL_TOKEN_WORD;
    }
    if (first == '"' || first == '\'') {
        return scan_quoted(lexer);
    }
    karl_utf8_next(&lexer->cursor, lexer->text_end);
    return karl_is_line_break(first) ? KARL_TOKEN_LINE_BREAK : KARL_TOKEN_STRAY;
}

void karl_lexer_scan(karl_lexer *lexer, const char *start) {
    const char *end = lexer->text_end;
    if (start < end && PUNCTUATION[(unsigned char)*start] == KARL_TOKEN_STRAY) {
        start = skip_blanks(lexer, start);
    }
    lexer->start = start;
    lexer->cursor = start;
    if (start == end) {
        lexer->kind = KARL_TOKEN_END;
        return;
    }
    karl_token_kind kind = PUNCTUATION[(unsigned char)*start];
    if (kind == KARL_TOKEN_STRAY) {
        lexer->kind = scan_other(lexer);
        return;
    }
    const char *next = start + 1;
    if (next < end && *next == '=' && (kind == KARL_TOKEN_EQUALS || kind == KARL_TOKEN_BANG)) {
        kind = kind == KARL_TOKEN_BANG ? KARL_TOKEN_NOT_EQUALS : kind;
        next++;
    }
    lexer->kind = kind;
    lexer->cursor = next;
    lexer->depth += DEPTH_CHANGE[kind];
}
