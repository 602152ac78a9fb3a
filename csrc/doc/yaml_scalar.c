#include "doc/yaml_scalar.h"

#include "doc/tree.h"

#include <limits.h>
#include <math.h>

// Whether `text` is one of the space-separated `spellings`.
static bool is_among(karl_str text, const char *spellings) {
    for (const char *word = spellings; *word;) {
        size_t size = strcspn(word, " ");
        if (karl_str_equal(text, (karl_str){word, size})) {
            return true;
        }
        word += size + (word[size] == ' ');
    }
    return false;
}

static bool resolve_word(karl_str text, karl_value *value) {
    if (is_among(text, "y Y yes Yes YES true True TRUE on On ON")) {
        *value = (karl_value){KARL_BOOLEAN, .boolean = true};
    } else if (is_among(text, "n N no No NO false False FALSE off Off OFF")) {
        *value = (karl_value){KARL_BOOLEAN, .boolean = false};
    } else if (is_among(text, "~ null Null NULL")) {
        *value = (karl_value){.kind = KARL_NULL};
    } else if (is_among(text, ".inf .Inf .INF +.inf +.Inf +.INF -.inf -.Inf -.INF")) {
        *value = (karl_value){KARL_FLOAT, .number = text.data[0] == '-' ? -HUGE_VAL : HUGE_VAL};
    } else if (is_among(text, ".nan .NaN .NAN")) {
        *value = (karl_value){KARL_FLOAT, .number = NAN};
    } else {
        return false;
    }
    return true;
}

static bool skip_sign(karl_str *text) {
    bool is_negative = karl_str_starts_with(*text, KARL_STR("-"));
    if (is_negative || karl_str_starts_with(*text, KARL_STR("+"))) {
        *text = karl_str_between(text->data + 1, karl_str_end(*text));
    }
    return is_negative;
}

static unsigned skip_base(karl_str *text) {
    if (text->size < 2 || text->data[0] != '0') {
        return 10;
    }
    char letter = (char)(text->data[1] | 0x20);
    if (letter != 'x' && letter != 'o' && letter != 'b') {
        return 8;
    }
    *text = karl_str_between(text->data + 2, karl_str_end(*text));
    return letter == 'x' ? 16 : letter == 'o' ? 8 : 2;
}

// As Go's ParseInt and ParseUint read it. The YAML library also lets a sign follow "0b".
static bool resolve_integer(karl_str text, karl_value *value) {
    bool allows_late_sign = karl_str_starts_with(text, KARL_STR("0b"));
    bool is_negative = skip_sign(&text);
    unsigned base = skip_base(&text);
    is_negative = allows_late_sign ? skip_sign(&text) : is_negative;
    unsigned long long magnitude = 0;
    for (size_t i = 0; i < text.size; i++) {
        char byte = text.data[i];
        unsigned digit = byte >= '0' && byte <= '9' ? (unsigned)(byte - '0')
                         : byte >= 'A'              ? (unsigned)((byte | 0x20) - 'a' + 10)
                                                    : base;
        if (digit >= base || magnitude > (ULLONG_MAX - digit) / base) {
            return false;
        }
        magnitude = magnitude * base + digit;
    }
    if (magnitude <= (unsigned long long)LLONG_MAX + is_negative) {
        *value = (karl_value){KARL_INTEGER,
                              .integer = (long long)(is_negative ? 0 - magnitude : magnitude)};
        return text.size > 0;
    }
    *value = (karl_value){KARL_FLOAT, .number = (double)magnitude};
    return !is_negative;
}

static bool resolve_number(karl_arena *arena, karl_str text, karl_value *value) {
    if (karl_str_has(text, '_') && text.data[0] != '.') {
        char *digits = karl_arena_alloc(arena, text.size);
        size_t size = 0;
        for (size_t i = 0; digits && i < text.size; i++) {
            digits[size] = text.data[i];
            size += text.data[i] != '_';
        }
        text = digits ? (karl_str){digits, size} : text;
    }
    if (resolve_integer(text, value)) {
        return true;
    }
    *value = (karl_value){.kind = KARL_FLOAT};
    return karl_str_to_float(text, &value->number);
}

karl_value karl_yaml_resolve(karl_arena *arena, karl_str text) {
    karl_value value = {.kind = KARL_NULL};
    if (text.size == 0) {
        return value;
    }
    char first = text.data[0];
    bool is_numeric =
        (first >= '0' && first <= '9') || first == '-' || first == '+' || first == '.';
    bool may_be_word = text.size <= 5 && karl_str_has(KARL_STR("yYnNtTfFoO~+-."), first);
    if ((may_be_word && resolve_word(text, &value)) ||
        (is_numeric && resolve_number(arena, text, &value))) {
        return value;
    }
    return karl_value_of_str(text);
}

bool karl_yaml_key_keeps_text(karl_str text, const karl_value *resolved) {
    if (resolved->kind == KARL_BOOLEAN) {
        return is_among(text, "true false");
    }
    size_t digits = 0;
    for (size_t i = 0; i < text.size; i++) {
        digits += text.data[i] >= '0' && text.data[i] <= '9';
    }
    if (resolved->kind == KARL_INTEGER) {
        return digits == text.size && (text.data[0] != '0' || digits == 1);
    }
    // A float is printed with the six or seven digits of single precision.
    return resolved->kind == KARL_FLOAT && digits <= 6 && digits + 1 == text.size &&
           karl_str_has(text, '.') && resolved->number >= 1e-4 &&
           (text.data[0] > '0' || karl_str_starts_with(text, KARL_STR("0."))) &&
           text.data[text.size - 1] > '0';
}

// libyaml quotes only what would break the syntax, not `true` or `1.10`. Every number, date and
// special value of YAML 1.1 and 1.2 is either one of these keywords or begins with no letter.
bool karl_yaml_reads_as_string(karl_str text) {
    static const karl_str KEYWORDS[] = {
        KARL_STR_INIT("y"),    KARL_STR_INIT("n"),     KARL_STR_INIT("yes"),
        KARL_STR_INIT("no"),   KARL_STR_INIT("on"),    KARL_STR_INIT("off"),
        KARL_STR_INIT("true"), KARL_STR_INIT("false"), KARL_STR_INIT("null"),
    };
    if (text.size == 0 || (text.data[0] | 0x20) < 'a' || (text.data[0] | 0x20) > 'z') {
        return false;
    }
    for (size_t i = 0; i < KARL_COUNT(KEYWORDS); i++) {
        if (karl_str_is_keyword(text, KEYWORDS[i])) {
            return false;
        }
    }
    return true;
}
