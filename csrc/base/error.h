// One call into the core: its memory, and the error that ended it.
//
// A function that can fail returns false or NULL. It has then either described the fault with
// karl_fail(), or run out of memory, which the arena records.
#ifndef KARL_BASE_ERROR_H
#define KARL_BASE_ERROR_H

#include "base/buffer.h"

// The spellings are public, and never change.
#define KARL_ERROR_CODES(X)                            \
    X(KARL_SYNTAX, "syntax")                           \
    X(KARL_EMPTY_VALUE, "empty-value")                 \
    X(KARL_UNRENDERED_TEMPLATE, "unrendered-template") \
    X(KARL_INVALID_ENCODING, "invalid-encoding")       \
    X(KARL_UNKNOWN_VERB, "unknown-verb")               \
    X(KARL_INVALID_TARGET, "invalid-target")           \
    X(KARL_MISSING_TOPOLOGY, "missing-topology")       \
    X(KARL_UNKNOWN_TOPOLOGY, "unknown-topology")       \
    X(KARL_UNKNOWN_OPTION, "unknown-option")           \
    X(KARL_INVALID_OPTION, "invalid-option")           \
    X(KARL_INVALID_SELECTOR, "invalid-selector")       \
    X(KARL_INVALID_KEY, "invalid-key")                 \
    X(KARL_INVALID_VALUE, "invalid-value")             \
    X(KARL_INVALID_NAME, "invalid-name")               \
    X(KARL_INVALID_NUMBER, "invalid-number")           \
    X(KARL_INVALID_TAINT, "invalid-taint")             \
    X(KARL_NO_NEGATION, "no-negation")                 \
    X(KARL_CONFLICT, "conflict")                       \
    X(KARL_UNRESOLVED_SELF, "unresolved-self")         \
    X(KARL_NOT_AFFINITY, "not-affinity")               \
    X(KARL_UNEXPECTED_POLICY, "unexpected-policy")     \
    X(KARL_INVALID_DOCUMENT, "invalid-document")       \
    X(KARL_NOT_A_MANIFEST, "not-a-manifest")           \
    X(KARL_DUPLICATE_KEY, "duplicate-key")             \
    X(KARL_UNKNOWN_FIELD, "unknown-field")             \
    X(KARL_MISSING_FIELD, "missing-field")             \
    X(KARL_INVALID_FIELD, "invalid-field")             \
    X(KARL_NOT_FOUND, "not-found")                     \
    X(KARL_AMBIGUOUS, "ambiguous")                     \
    X(KARL_UNSUPPORTED_RULE, "unsupported-rule")       \
    X(KARL_CANNOT_EDIT, "cannot-edit")                 \
    X(KARL_INVALID_ARGUMENT, "invalid-argument")       \
    X(KARL_LIMIT_EXCEEDED, "limit-exceeded")           \
    X(KARL_OUT_OF_MEMORY, "out-of-memory")

#define KARL_ENUMERATOR(id, spelling) id,
typedef enum { KARL_NO_ERROR, KARL_ERROR_CODES(KARL_ENUMERATOR) } karl_error_code;

// Where something came from: a byte of rule text, or a value of a document. Only the owner of that
// input can tell which, and it turns an origin into a place when a call fails.
typedef const void *karl_origin;

// A string that knows where it was written.
typedef struct {
    karl_str text;
    karl_origin origin;
} karl_word;

// Where an error is, for a person. What is unknown is NULL or 0.
typedef struct {
    const char *file;
    const char *object; // such as "Deployment/web"
    const char *path;   // within that object
    size_t line;
    size_t column;
    uint32_t more_lines; // that the marked text goes on for
    uint32_t end_column; // just past it, on its last line
    const char *excerpt; // the line, or a window of it, safe to print
    const char *caret;   // what to print under the excerpt
} karl_place;

typedef struct {
    karl_error_code code;
    const char *message;
    const char *hint;
    // The same two as the command shows them, or NULL where they name no KARL_ARGUMENT.
    const char *command_message;
    const char *command_hint;
    karl_origin origin;
    karl_place place;
} karl_error;

typedef struct karl_call {
    karl_arena arena;
    karl_error error;                  // only the code and origin are set until there is one
    const struct karl_host *host;      // see doc/host.h; NULL if there is none
    const struct karl_value *listener; // the `progress` option, for reading long texts; or NULL
} karl_call;

static inline void karl_call_init(karl_call *call, void *space, size_t size) {
    karl_arena_init(&call->arena, space, size);
    call->error.code = KARL_NO_ERROR;
    call->error.origin = NULL;
    call->host = NULL;
    call->listener = NULL;
}

static inline bool karl_call_failed(const karl_call *call) {
    return call->error.code != KARL_NO_ERROR || call->arena.exhausted;
}

// Takes the error out of the call, which can then go on. False if memory ran out.
static inline bool karl_call_recover(karl_call *call, karl_error *error) {
    *error = call->error;
    call->error.code = KARL_NO_ERROR;
    return !call->arena.exhausted;
}

const char *karl_error_code_name(karl_error_code code);

// In the format of a message or a hint, the name of an argument, or "%s" for one. The bindings show
// "max_surge", and the command --max-surge. It means nothing in the text that fills a format.
#define KARL_ARGUMENT(name) "\x0e" name "\x0f"

KARL_COLD KARL_PRINTF(4) void karl_error_set(karl_call *call, karl_error_code code,
                                             karl_origin origin, const char *format, ...);
KARL_COLD KARL_PRINTF(2) void karl_error_set_hint(karl_call *call, const char *format, ...);

// The error with its arguments spelt as the command's options.
karl_error karl_error_for_command(const karl_error *error);

static inline bool karl_false(void) {
    return false;
}

// Both give false, to be returned, in a way that compilers and analysers can see.
#define karl_fail(...) (karl_error_set(__VA_ARGS__), karl_false())
#define karl_hint(...) (karl_error_set_hint(__VA_ARGS__), karl_false())

// The user's text for a message: in quotes, cut short if long, and safe to print.
KARL_COLD const char *karl_quote(karl_call *call, karl_str text);
// Text that is safe to print, at full length and without quotes.
KARL_COLD const char *karl_printable(karl_call *call, karl_str text);

#endif
