#include "cluster/text.h"

void karl_taint_add_text(karl_buffer *out, const karl_cluster *cluster, const karl_taint *taint) {
    karl_buffer_add(out, karl_symbol_text(cluster, taint->key));
    karl_buffer_add_text(out, taint->value == KARL_SYMBOL_EMPTY ? "" : "=");
    karl_buffer_add(out, karl_symbol_text(cluster, taint->value));
    karl_buffer_add_byte(out, ':');
    karl_buffer_add(out, KARL_NAME_TEXTS[taint->effect]);
}

karl_taint_pattern karl_taint_as_pattern(const karl_cluster *cluster, const karl_taint *taint) {
    return (karl_taint_pattern){.key.text = karl_symbol_text(cluster, taint->key),
                                .value.text = karl_symbol_text(cluster, taint->value),
                                .effect = taint->effect,
                                .any_value = taint->value == KARL_SYMBOL_EMPTY};
}

void karl_amount_add_text(karl_buffer *out, karl_amount amount) {
    static const char *const SUFFIXES[] = {"", "Ki", "Mi", "Gi", "Ti", "Pi"};
    long long number = amount.amount < 0x1p63 ? (long long)amount.amount : INT64_MAX;
    if (amount.name == KARL_SYMBOL_CPU) {
        bool is_whole = number % 1000 == 0;
        karl_buffer_printf(out, "%lld%s", is_whole ? number / 1000 : number, is_whole ? "" : "m");
        return;
    }
    size_t step = 0;
    for (; amount.name != KARL_SYMBOL_PODS && number > 0 && number % 1024 == 0 &&
           step + 1 < KARL_COUNT(SUFFIXES);
         step++) {
        number /= 1024;
    }
    karl_buffer_printf(out, "%lld%s", number, SUFFIXES[step]);
}

// A quantity's own notation is not kept, so this takes the shorter of the two.
void karl_quantity_add_text(karl_buffer *out, int64_t thousandths) {
    static const char *const DECIMAL[] = {"m", "", "k", "M", "G", "T", "P"};
    static const char *const BINARY[] = {"", "Ki", "Mi", "Gi", "Ti", "Pi"};
    int64_t decimal = thousandths;
    int64_t binary = thousandths / 1000;
    size_t tens = 0;
    size_t twos = 0;
    for (; decimal % 1000 == 0 && (tens == 0 || decimal > 0) && tens + 1 < KARL_COUNT(DECIMAL);
         tens++) {
        decimal /= 1000;
    }
    for (; tens > 0 && binary > 0 && binary % 1024 == 0 && twos + 1 < KARL_COUNT(BINARY); twos++) {
        binary /= 1024;
    }
    bool is_binary = twos > 0 && binary < decimal;
    karl_buffer_add_integer(out, is_binary ? binary : decimal);
    karl_buffer_add_text(out, is_binary ? BINARY[twos] : DECIMAL[tens]);
}
