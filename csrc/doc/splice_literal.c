// Edits a string under "|" by its lines, so that it keeps that style.
#include "doc/splicer.h"

static size_t indentation_of(karl_str written, karl_str content) {
    while (content.size > 0) {
        karl_str outer = karl_line_take(&written);
        karl_str line = karl_line_take(&content);
        if (line.size > 0) {
            return outer.size > line.size ? outer.size - line.size : 0;
        }
    }
    return 0;
}

static bool ends_with_lines(karl_str text, size_t size) {
    return size == text.size || text.data[text.size - size - 1] == '\n';
}

static void drop_common_ends(karl_str *written, karl_str *old, karl_str *wanted) {
    for (karl_str a = *old, b = *wanted;
         a.size > 0 && b.size > 0 && karl_str_equal(karl_line_take(&a), karl_line_take(&b));) {
        karl_line_take(written);
        *old = a;
        *wanted = b;
    }
    size_t common = 0;
    for (size_t size = 1; size <= old->size && size <= wanted->size &&
                          old->data[old->size - size] == wanted->data[wanted->size - size];
         size++) {
        common = ends_with_lines(*old, size) && ends_with_lines(*wanted, size) ? size : common;
    }
    old->size -= common;
    wanted->size -= common;
}

bool karl_splice_literal(karl_splicer *splicer, const karl_value *old, const karl_value *value) {
    karl_str text = splicer->text;
    if (value->kind != KARL_STRING || karl_value_is_label_text(value) ||
        !karl_is_literal(text, old)) {
        return false;
    }
    karl_str written = karl_literal_lines(text, old);
    karl_str gone = karl_value_str(old);
    karl_str added = karl_value_str(value);
    size_t indentation = indentation_of(written, gone);
    if (indentation == 0) {
        return false;
    }
    drop_common_ends(&written, &gone, &added);
    const char *start = written.data;
    while (gone.size > 0) {
        karl_line_take(&gone);
        karl_line_take(&written);
    }
    while (added.size > 0) {
        karl_str line = karl_line_take(&added);
        karl_buffer_repeat(&splicer->additions, ' ', line.size > 0 ? indentation : 0);
        karl_buffer_add(&splicer->additions, line);
        karl_buffer_add(&splicer->additions, splicer->style.line_ending);
    }
    karl_splice_range(splicer, (uint32_t)(start - text.data), (uint32_t)(written.data - text.data));
    return true;
}
