#include "base/label.h"

#include "base/utf8.h"

#define A KARL_BYTE_LOWER_OR_DIGIT
#define U KARL_BYTE_UPPER
// clang-format off
const unsigned char KARL_BYTE_CLASS[256] = {
    ['-'] = KARL_BYTE_DASH, ['.'] = KARL_BYTE_DOT, ['/'] = KARL_BYTE_SLASH,
    ['0'] = A, A, A, A, A, A, A, A, A, A,
    ['A'] = U, U, U, U, U, U, U, U, U, U, U, U, U, U, U, U, U, U, U, U, U, U, U, U, U, U,
    ['_'] = KARL_BYTE_UNDERSCORE,
    ['a'] = A, A, A, A, A, A, A, A, A, A, A, A, A, A, A, A, A, A, A, A, A, A, A, A, A, A,
};
// clang-format on
#undef A
#undef U

// Every form begins and ends with a letter or digit.
typedef struct {
    size_t longest;
    unsigned allowed;     // byte classes
    bool dots_join_parts; // so each dot stands between letters or digits
    const char *alphabet;
} name_form;

enum { ALPHANUMERIC = KARL_BYTE_LOWER_OR_DIGIT | KARL_BYTE_UPPER };

static const name_form LABEL = {
    63, ALPHANUMERIC | KARL_BYTE_DASH | KARL_BYTE_DOT | KARL_BYTE_UNDERSCORE, false,
    "letters, digits, \"-\", \"_\" and \".\""};
static const name_form DNS_LABEL = {63, KARL_BYTE_LOWER_OR_DIGIT | KARL_BYTE_DASH, false,
                                    "lower-case letters, digits and \"-\""};
static const name_form DNS_SUBDOMAIN = {253,
                                        KARL_BYTE_LOWER_OR_DIGIT | KARL_BYTE_DASH | KARL_BYTE_DOT,
                                        true, "lower-case letters, digits, \"-\" and \".\""};

typedef enum { NO_FAULT, EMPTY, BAD_CHARACTER, TOO_LONG, BAD_EDGE, BAD_DOT } name_fault;

static unsigned class_of(char byte) {
    return KARL_BYTE_CLASS[(unsigned char)byte];
}

static inline size_t allowed_prefix(karl_str name, const name_form *form) {
    size_t size = 0;
    while (size < name.size && (class_of(name.data[size]) & form->allowed)) {
        size++;
    }
    return size;
}

static inline name_fault find_fault(karl_str name, const name_form *form) {
    if (name.size == 0) {
        return EMPTY;
    }
    if (allowed_prefix(name, form) < name.size) {
        return BAD_CHARACTER;
    }
    if (name.size > form->longest) {
        return TOO_LONG;
    }
    if (!(class_of(name.data[0]) & ALPHANUMERIC) ||
        !(class_of(name.data[name.size - 1]) & ALPHANUMERIC)) {
        return BAD_EDGE;
    }
    for (size_t i = 1; form->dots_join_parts && i + 1 < name.size; i++) {
        if (name.data[i] == '.' &&
            !(class_of(name.data[i - 1]) & class_of(name.data[i + 1]) & KARL_BYTE_LOWER_OR_DIGIT)) {
            return BAD_DOT;
        }
    }
    return NO_FAULT;
}

bool karl_starts_template(karl_str text) {
    static const karl_str OPENINGS[] = {KARL_STR_INIT("{{"), KARL_STR_INIT("{%"),
                                        KARL_STR_INIT("$"), KARL_STR_INIT("<no value>")};
    for (size_t i = 0; i < KARL_COUNT(OPENINGS); i++) {
        if (karl_str_starts_with(text, OPENINGS[i])) {
            return true;
        }
    }
    return false;
}

bool karl_fail_template(karl_call *call, karl_origin origin) {
    karl_error_set(call, KARL_UNRENDERED_TEMPLATE, origin, "a template variable was not filled in");
    return karl_hint(call, "render the template first; a shell fills in $NAME only within double "
                           "quotes");
}

// Explains what is wrong with `part` of `word`, which `subject` names.
KARL_COLD static bool fail_name(karl_call *call, karl_error_code code, const karl_word *word,
                                const char *role, const char *subject, karl_str part,
                                const name_form *form) {
    karl_buffer reason = karl_buffer_in(&call->arena);
    name_fault fault = find_fault(part, form);
    if (fault == BAD_CHARACTER) {
        const char *start = part.data + allowed_prefix(part, form);
        if (karl_starts_template(karl_str_between(start, karl_str_end(part)))) {
            return karl_fail_template(call, word->origin);
        }
        const char *end = start;
        karl_utf8_next(&end, karl_str_end(part));
        karl_buffer_printf(&reason, "holds %s", karl_quote(call, karl_str_between(start, end)));
    } else if (fault == TOO_LONG) {
        karl_buffer_printf(&reason, "has %zu characters, and the most is %zu", part.size,
                           form->longest);
    } else if (fault == BAD_DOT) {
        karl_buffer_add_text(&reason, "needs a letter or digit on both sides of each \".\"");
    } else {
        karl_buffer_add_text(&reason, fault == EMPTY ? "is empty"
                                                     : "must begin and end with a letter or digit");
    }
    karl_error_set(call, code, word->origin, "invalid %s %s: %s %s", role,
                   karl_quote(call, word->text), subject, karl_buffer_text(&reason));
    return fault == BAD_CHARACTER && karl_hint(call, "%s may hold %s", subject, form->alphabet);
}

static inline bool check_part(karl_call *call, karl_error_code code, const karl_word *word,
                              const char *role, const char *subject, karl_str part,
                              const name_form *form) {
    return find_fault(part, form) == NO_FAULT ||
           fail_name(call, code, word, role, subject, part, form);
}

bool karl_check_key(karl_call *call, const karl_word *key, const char *role) {
    karl_str text = key->text;
    if (find_fault(text, &LABEL) == NO_FAULT) {
        return true;
    }
    const char *slash = text.size > 0 ? memchr(text.data, '/', text.size) : NULL;
    if (!slash) {
        return fail_name(call, KARL_INVALID_KEY, key, role, "it", text, &LABEL);
    }
    return check_part(call, KARL_INVALID_KEY, key, role, "the prefix before \"/\"",
                      karl_str_between(text.data, slash), &DNS_SUBDOMAIN) &&
           check_part(call, KARL_INVALID_KEY, key, role, "the name after \"/\"",
                      karl_str_between(slash + 1, karl_str_end(text)), &LABEL);
}

bool karl_check_value(karl_call *call, const karl_word *value, const char *role) {
    return value->text.size == 0 ||
           check_part(call, KARL_INVALID_VALUE, value, role, "it", value->text, &LABEL);
}

bool karl_check_node_name(karl_call *call, const karl_word *name) {
    return check_part(call, KARL_INVALID_NAME, name, "node name", "it", name->text, &DNS_SUBDOMAIN);
}

bool karl_check_object_name(karl_call *call, const karl_word *name) {
    return check_part(call, KARL_INVALID_NAME, name, "name", "it", name->text, &DNS_SUBDOMAIN);
}

bool karl_check_namespace(karl_call *call, const karl_word *name) {
    return check_part(call, KARL_INVALID_NAME, name, "namespace", "it", name->text, &DNS_LABEL);
}
