// Splits rule text into tokens. It never fails: what it can't read becomes a token that the parser
// expects nowhere.
#ifndef KARL_LANG_LEXER_H
#define KARL_LANG_LEXER_H

#include "base/label.h"

typedef enum {
    KARL_TOKEN_STRAY, // one character that has no place in KARL
    KARL_TOKEN_END,
    KARL_TOKEN_LINE_BREAK,
    KARL_TOKEN_SEMICOLON,
    KARL_TOKEN_WORD,
    KARL_TOKEN_QUOTED,
    KARL_TOKEN_UNCLOSED_QUOTE,
    KARL_TOKEN_FIELD, // @word
    KARL_TOKEN_OPEN_PAREN,
    KARL_TOKEN_CLOSE_PAREN,
    KARL_TOKEN_OPEN_BRACKET,
    KARL_TOKEN_CLOSE_BRACKET,
    KARL_TOKEN_COMMA,
    KARL_TOKEN_COLON,
    KARL_TOKEN_STAR,
    KARL_TOKEN_BANG,
    KARL_TOKEN_EQUALS,
    KARL_TOKEN_NOT_EQUALS,
    KARL_TOKEN_GREATER,
    KARL_TOKEN_LESS,
} karl_token_kind;

// Stands on one token. Copy it to look ahead.
typedef struct {
    karl_token_kind kind;
    int depth; // brackets open after this token; inside any, a line break is a space
    const char *start;
    const char *cursor; // the token's end
    const char *previous_end;
    const char *text_end;
} karl_lexer;

static KARL_INLINE const char *karl_skip_word(const char *cursor, const char *end) {
    while (cursor < end && KARL_BYTE_CLASS[(unsigned char)*cursor]) {
        cursor++;
    }
    return cursor;
}

// Moves to the first token from `start` on.
void karl_lexer_scan(karl_lexer *lexer, const char *start);

// Most tokens are words. Scanning those here, without a call, makes compiling a tenth quicker.
static KARL_INLINE void karl_lexer_advance(karl_lexer *lexer) {
    const char *start = lexer->cursor;
    const char *end = lexer->text_end;
    lexer->previous_end = start;
    if (start < end && *start == ' ') {
        start++;
    }
    if (start < end && KARL_BYTE_CLASS[(unsigned char)*start]) {
        lexer->kind = KARL_TOKEN_WORD;
        lexer->start = start;
        lexer->cursor = karl_skip_word(start + 1, end);
    } else {
        karl_lexer_scan(lexer, start);
    }
}

// Puts the lexer on the first token of `text`.
static KARL_INLINE void karl_lexer_start(karl_lexer *lexer, karl_str text) {
    lexer->depth = 0;
    lexer->cursor = text.data;
    lexer->text_end = karl_str_end(text);
    karl_lexer_advance(lexer);
}

static inline karl_lexer karl_lexer_on(karl_str text) {
    karl_lexer lexer;
    karl_lexer_start(&lexer, text);
    return lexer;
}

static KARL_INLINE karl_lexer karl_lexer_peek(const karl_lexer *lexer) {
    karl_lexer ahead = *lexer;
    karl_lexer_advance(&ahead);
    return ahead;
}

static inline karl_str karl_lexer_token(const karl_lexer *lexer) {
    return karl_str_between(lexer->start, lexer->cursor);
}

static KARL_INLINE bool karl_lexer_at_keyword(const karl_lexer *lexer, karl_str keyword) {
    return lexer->kind == KARL_TOKEN_WORD && karl_str_is_keyword(karl_lexer_token(lexer), keyword);
}

// Whether the token is a key or value, bare or quoted.
static inline bool karl_lexer_at_word(const karl_lexer *lexer) {
    return lexer->kind == KARL_TOKEN_WORD || lexer->kind == KARL_TOKEN_QUOTED;
}

static inline bool karl_lexer_at_rule_end(const karl_lexer *lexer) {
    return lexer->kind == KARL_TOKEN_END || lexer->kind == KARL_TOKEN_LINE_BREAK ||
           lexer->kind == KARL_TOKEN_SEMICOLON;
}

static KARL_INLINE bool karl_lexer_accept(karl_lexer *lexer, karl_token_kind kind) {
    if (lexer->kind != kind) {
        return false;
    }
    karl_lexer_advance(lexer);
    return true;
}

// Returns the token without its quotes, and moves on. Escapes stay as they are: no label may hold
// a quote or a backslash, so such a word is only ever shown in an error.
static KARL_INLINE karl_word karl_lexer_take_word(karl_lexer *lexer) {
    size_t quote = lexer->kind == KARL_TOKEN_QUOTED ? 1 : 0;
    karl_word word = {karl_str_between(lexer->start + quote, lexer->cursor - quote), lexer->start};
    karl_lexer_advance(lexer);
    return word;
}

#endif
