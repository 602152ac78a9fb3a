#include "doc/render.h"

#include "base/label.h"
#include "doc/json_sink.h"
#include "doc/layout.h"
#include "doc/yaml_scalar.h"

typedef struct {
    karl_str text;
    karl_style *style;
    bool has_map_indent, has_list_indent;
} survey;

static bool is_block(const karl_value *value) {
    return karl_value_has_parts(value) && !(value->style & (KARL_FLOW | KARL_ALIAS));
}

static void survey_entry(survey *seen, const karl_member *entry) {
    const karl_value *value = &entry->value;
    size_t key_column = karl_column_at(seen->text, entry->key.start);
    uint32_t first = karl_first_part_at(seen->text, value);
    size_t column = karl_column_at(seen->text, first);
    if (value->kind == KARL_MAP && !seen->has_map_indent && column > key_column) {
        seen->has_map_indent = true;
        seen->style->map_indent = (uint32_t)(column - key_column);
    } else if (value->kind == KARL_LIST && !seen->has_list_indent && column >= key_column) {
        seen->has_list_indent = true;
        seen->style->list_indent = (uint32_t)(column - key_column);
        uint32_t gap = value->items->start - first;
        seen->style->item_indent =
            gap > 2 && karl_on_one_line(seen->text, first, first + gap) ? gap : 2;
    }
}

static void survey_block(survey *seen, const karl_value *value) {
    for (uint32_t i = 0; is_block(value) && i < value->count; i++) {
        if (seen->has_map_indent && seen->has_list_indent) {
            return;
        }
        if (value->kind == KARL_LIST) {
            survey_block(seen, &value->items[i]);
        } else if (!(value->members[i].key.style & KARL_MERGED) &&
                   is_block(&value->members[i].value)) {
            survey_entry(seen, &value->members[i]);
            survey_block(seen, &value->members[i].value);
        }
    }
}

static void survey_json(karl_str text, const karl_value *root, karl_style *style) {
    if (!karl_value_has_parts(root)) {
        return;
    }
    uint32_t first = karl_first_part_at(text, root);
    karl_str outer = karl_margin_at(text, root->start);
    karl_str inner = karl_margin_at(text, first);
    if (!karl_on_one_line(text, root->start, first) && inner.size >= outer.size) {
        style->flow_indent = (karl_str){inner.data, inner.size - outer.size};
    }
    while (root->kind == KARL_LIST && root->count > 0) {
        root = root->items;
    }
    if (root->kind == KARL_MAP && root->count > 0) {
        style->is_spaced = root->members->value.start > root->members->key.end + 1;
    }
}

karl_style karl_style_of(const karl_text *text, const karl_value *root) {
    karl_str content = text->input.text;
    karl_style style = {
        .line_ending =
            karl_line_ending(karl_str_between(content.data + root->start, karl_str_end(content))),
        .map_indent = 2,
        .item_indent = 2,
        .flow_indent = KARL_STR("  "),
        .is_json = text->is_json,
        .is_spaced = true,
    };
    if (karl_on_one_line(content, root->start, (uint32_t)content.size)) {
        style.line_ending = karl_line_ending(content);
    }
    if (text->is_json) {
        survey_json(content, root, &style);
    } else {
        survey_block(&(survey){content, &style, false, false}, root);
    }
    return style;
}

bool karl_value_is_label_text(const karl_value *value) {
    for (uint32_t i = 0; value->kind == KARL_STRING && i < value->count; i++) {
        if (!KARL_BYTE_CLASS[(unsigned char)value->text[i]]) {
            return false;
        }
    }
    return value->kind == KARL_STRING;
}

static void render_scalar(karl_buffer *out, const karl_style *style, const karl_value *value) {
    if (value->kind == KARL_INTEGER) {
        karl_buffer_add_integer(out, value->integer);
    } else if (value->kind != KARL_STRING) {
        karl_buffer_add_scalar(out, value);
    } else if (!style->is_json && karl_value_is_label_text(value) &&
               karl_yaml_reads_as_string(karl_value_str(value))) {
        karl_buffer_add(out, karl_value_str(value));
    } else {
        karl_json_add_string(out, karl_value_str(value));
    }
}

void karl_render_flow_key(karl_buffer *out, const karl_style *style, const karl_value *key) {
    karl_render_flow(out, style, key, NULL);
    karl_buffer_add_text(out, style->is_spaced ? ": " : ":");
}

static void break_flow_line(karl_buffer *out, const karl_style *style, karl_str margin,
                            size_t level) {
    karl_buffer_add(out, style->line_ending);
    karl_buffer_add(out, margin);
    while (level-- > 0) {
        karl_buffer_add(out, style->flow_indent);
    }
}

static void render_flow(karl_buffer *out, const karl_style *style, const karl_value *value,
                        const karl_str *margin, size_t level) {
    bool is_map = value->kind == KARL_MAP;
    if (!is_map && value->kind != KARL_LIST) {
        render_scalar(out, style, value);
        return;
    }
    karl_buffer_add_byte(out, is_map ? '{' : '[');
    for (uint32_t i = 0; i < value->count; i++) {
        karl_buffer_add_text(out, i == 0 ? "" : style->is_spaced && !margin ? ", " : ",");
        if (margin) {
            break_flow_line(out, style, *margin, level + 1);
        }
        if (is_map) {
            karl_render_flow_key(out, style, &value->members[i].key);
        }
        render_flow(out, style, is_map ? &value->members[i].value : &value->items[i], margin,
                    level + 1);
    }
    if (margin && value->count > 0) {
        break_flow_line(out, style, *margin, level);
    }
    karl_buffer_add_byte(out, is_map ? '}' : ']');
}

void karl_render_flow(karl_buffer *out, const karl_style *style, const karl_value *value,
                      const karl_str *margin) {
    render_flow(out, style, value, style->is_json ? margin : NULL, 0);
}

static size_t column_under(const karl_style *style, const karl_value *value, size_t key_column) {
    return key_column + (value->kind == KARL_MAP ? style->map_indent : style->list_indent);
}

static void break_line(karl_buffer *out, const karl_style *style, size_t column) {
    karl_buffer_add(out, style->line_ending);
    karl_buffer_repeat(out, ' ', column);
}

static void render_entry(karl_buffer *out, const karl_style *style, const karl_member *entry,
                         size_t column) {
    karl_render_flow(out, style, &entry->key, NULL);
    karl_buffer_add_byte(out, ':');
    column = column_under(style, &entry->value, column);
    if (karl_value_has_parts(&entry->value)) {
        break_line(out, style, column);
    } else {
        karl_buffer_add_byte(out, ' ');
    }
    karl_render_block(out, style, &entry->value, column);
}

void karl_render_block(karl_buffer *out, const karl_style *style, const karl_value *value,
                       size_t column) {
    if (!karl_value_has_parts(value)) {
        karl_render_flow(out, style, value, NULL);
        return;
    }
    for (uint32_t i = 0; i < value->count; i++) {
        if (i > 0) {
            break_line(out, style, column);
        }
        if (value->kind == KARL_MAP) {
            render_entry(out, style, &value->members[i], column);
        } else {
            karl_buffer_add_byte(out, '-');
            karl_buffer_repeat(out, ' ', style->item_indent - 1);
            karl_render_block(out, style, &value->items[i], column + style->item_indent);
        }
    }
}

void karl_render_under_key(karl_buffer *out, const karl_style *style, const karl_value *value,
                           size_t key_column) {
    size_t column = column_under(style, value, key_column);
    karl_buffer_repeat(out, ' ', column);
    karl_render_block(out, style, value, column);
    karl_buffer_add(out, style->line_ending);
}
