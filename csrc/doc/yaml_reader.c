#include "doc/yaml_reader.h"

#include "base/intern.h"
#include "base/label.h"
#include "base/limits.h"
#include "base/lines.h"
#include "base/utf8.h"
#include "doc/yaml_merge.h"
#include "doc/yaml_scalar.h"

#include <yaml.h>

// What a value would amount to if its aliases were written out.
typedef struct {
    size_t weight; // values, with a long string counted as several
    int height;
} extent;

typedef struct {
    karl_value value;
    extent size;
    bool is_complete;
} anchor;

typedef struct {
    karl_call *call;
    karl_str text;
    size_t first_line;
    yaml_parser_t parser;
    yaml_event_t event;
    // libyaml counts characters. This pair of a count and its byte moves along with it.
    bool is_ascii;
    size_t character;
    const char *byte;
    karl_values stack;
    karl_intern anchor_names;
    KARL_ARRAY(uint32_t) newest_anchor; // by name, as a name may be used again
    KARL_ARRAY(anchor) anchors;
    karl_yaml *result;
    int depth, flow_depth;
} reader;

static uint32_t offset_of(reader *in, yaml_mark_t mark) {
    if (in->is_ascii) {
        return (uint32_t)(mark.index < in->text.size ? mark.index : in->text.size);
    }
    for (; in->character < mark.index && in->byte < karl_str_end(in->text); in->character++) {
        karl_utf8_next(&in->byte, karl_str_end(in->text));
    }
    for (; in->character > mark.index; in->character--) {
        while ((*--in->byte & 0xC0) == 0x80 && in->byte > in->text.data) {
        }
    }
    return (uint32_t)(in->byte - in->text.data);
}

static const char *event_origin(reader *in) {
    return in->text.data + offset_of(in, in->event.start_mark);
}

// Where the line that holds `at` has a template's placeholder, or NULL.
static const char *find_placeholder(karl_str text, const char *at) {
    karl_str line = karl_line_around(text, at);
    for (size_t i = 0; i + 1 < line.size; i++) {
        if (line.data[i] == '{' && (line.data[i + 1] == '{' || line.data[i + 1] == '%')) {
            return line.data + i;
        }
    }
    return NULL;
}

// libyaml points at the byte that spoils a sequence, which may follow its first.
static const char *start_of_character(karl_str text, size_t offset) {
    const char *at = text.data + offset;
    for (const char *cursor = karl_line_start(text, at); cursor < at;) {
        const char *start = cursor;
        if (karl_utf8_next(&cursor, karl_str_end(text)) == KARL_NOT_A_CHARACTER) {
            return start;
        }
    }
    return at;
}

KARL_COLD static bool fail_parsing(reader *in) {
    const yaml_parser_t *parser = &in->parser;
    if (parser->error == YAML_MEMORY_ERROR || !parser->problem) {
        karl_arena_exhaust(&in->call->arena);
        return false;
    }
    if (parser->error == YAML_READER_ERROR) {
        size_t offset =
            parser->problem_offset < in->text.size ? parser->problem_offset : in->text.size;
        return karl_fail(in->call, KARL_INVALID_ENCODING, start_of_character(in->text, offset),
                         "invalid YAML: %s", parser->problem);
    }
    const char *at = in->text.data + offset_of(in, parser->problem_mark);
    const char *placeholder = find_placeholder(in->text, at);
    // The first line of a block may be far from the fault, and has been read without one.
    if (!placeholder && parser->context && !strstr(parser->context, "parsing a block")) {
        placeholder =
            find_placeholder(in->text, in->text.data + offset_of(in, parser->context_mark));
    }
    if (placeholder) {
        return karl_fail_template(in->call, placeholder);
    }
    karl_error_set(in->call, KARL_INVALID_DOCUMENT, at, "invalid YAML: %s", parser->problem);
    return parser->context && parser->context_mark.line != parser->problem_mark.line &&
           karl_hint(in->call, "the fault may begin on line %zu",
                     in->first_line + parser->context_mark.line);
}

static bool next_event(reader *in) {
    yaml_event_delete(&in->event);
    return yaml_parser_parse(&in->parser, &in->event) || fail_parsing(in);
}

// Makes `name`, which may be NULL, stand for a value that is still to be read.
static bool begin_anchor(reader *in, const yaml_char_t *name, uint32_t *index) {
    *index = name ? in->anchors.count : KARL_NO_ID;
    if (!name) {
        return true;
    }
    karl_arena *arena = &in->call->arena;
    karl_id id = karl_intern_keep(arena, &in->anchor_names, arena, karl_str_of((const char *)name));
    if (id == KARL_NO_ID ||
        (id == in->newest_anchor.count && !KARL_APPEND(arena, &in->newest_anchor, 0))) {
        return false;
    }
    in->newest_anchor.items[id] = *index;
    in->result->has_anchors = true;
    return KARL_APPEND(arena, &in->anchors, (anchor){.is_complete = false});
}

static bool read_alias(reader *in, karl_value *value, extent *size) {
    karl_str name = karl_str_of((const char *)in->event.data.alias.anchor);
    karl_id id = karl_intern_find(&in->anchor_names, name);
    if (id == KARL_NO_ID) {
        karl_error_set(in->call, KARL_INVALID_DOCUMENT, event_origin(in),
                       "invalid YAML: unknown anchor %s", karl_quote(in->call, name));
        return karl_hint(in->call, "an anchor must come earlier in the same document");
    }
    const anchor *target = &in->anchors.items[in->newest_anchor.items[id]];
    if (!target->is_complete) {
        return karl_fail(in->call, KARL_INVALID_DOCUMENT, event_origin(in),
                         "invalid YAML: the anchor %s contains itself", karl_quote(in->call, name));
    }
    *size = target->size;
    in->result->weight.aliased += size->weight;
    if (in->depth + size->height > KARL_MAX_DEPTH) {
        return karl_fail_depth(in->call, event_origin(in));
    }
    if (in->result->weight.aliased > KARL_MAX_ALIASED_VALUES + in->result->weight.written) {
        return karl_fail(in->call, KARL_LIMIT_EXCEEDED, event_origin(in),
                         "aliases expand this text past the limit of 1,000,000 added values");
    }
    *value = target->value;
    value->style |= KARL_ALIAS;
    value->start = offset_of(in, in->event.start_mark);
    value->end = offset_of(in, in->event.end_mark);
    karl_alias use = {*value, target->value.start, target->value.end, in->flow_depth > 0};
    return KARL_APPEND(&in->call->arena, &in->result->aliases, use);
}

static bool has_tag(const yaml_event_t *event, const char *tag) {
    return event->data.scalar.tag && strcmp((const char *)event->data.scalar.tag, tag) == 0;
}

static bool read_scalar(reader *in, bool is_key, karl_value *value, extent *size) {
    const yaml_event_t *event = &in->event;
    uint32_t start = offset_of(in, event->start_mark);
    uint32_t end = offset_of(in, event->end_mark);
    karl_str text = {(const char *)event->data.scalar.value, event->data.scalar.length};
    yaml_scalar_style_t style = event->data.scalar.style;
    uint32_t quote =
        style == YAML_SINGLE_QUOTED_SCALAR_STYLE || style == YAML_DOUBLE_QUOTED_SCALAR_STYLE;
    karl_str written = {in->text.data + start + quote, end - start - 2 * quote};
    text = karl_str_equal(text, written) ? written : karl_arena_copy(&in->call->arena, text);
    if (!text.data) {
        return false;
    }
    bool is_resolved = event->data.scalar.tag
                           ? has_tag(event, YAML_INT_TAG) || has_tag(event, YAML_FLOAT_TAG) ||
                                 has_tag(event, YAML_BOOL_TAG) || has_tag(event, YAML_NULL_TAG)
                           : style == YAML_PLAIN_SCALAR_STYLE;
    *value = is_resolved ? karl_yaml_resolve(&in->call->arena, text) : karl_value_of_str(text);
    if (has_tag(event, "tag:yaml.org,2002:binary")) {
        *value = karl_value_of_str(KARL_STR("!!binary"));
        value->kind = KARL_FOREIGN;
    } else if (is_key && value->kind != KARL_STRING && karl_yaml_key_keeps_text(text, value)) {
        *value = karl_value_of_str(text);
    } else if (is_key && is_resolved && karl_str_equal(text, KARL_STR("<<"))) {
        value->style = KARL_MERGED;
    }
    if (style == YAML_LITERAL_SCALAR_STYLE || style == YAML_FOLDED_SCALAR_STYLE) {
        value->style = KARL_BLOCK_SCALAR;
    }
    value->start = start;
    value->end = end;
    *size = (extent){.weight = 1 + text.size / 64};
    in->result->weight.written += size->weight;
    return true;
}

static bool read_node(reader *in, bool is_key, karl_value *value, extent *size);

static bool read_container(reader *in, karl_value *container, extent *size) {
    bool is_map = in->event.type == YAML_MAPPING_START_EVENT;
    bool is_flow = is_map ? in->event.data.mapping_start.style == YAML_FLOW_MAPPING_STYLE
                          : in->event.data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE;
    if (++in->depth > KARL_MAX_DEPTH) {
        return karl_fail_depth(in->call, event_origin(in));
    }
    *container = (karl_value){.kind = is_map ? KARL_MAP : KARL_LIST,
                              .style = is_flow ? KARL_FLOW : 0,
                              .start = offset_of(in, in->event.start_mark)};
    *size = (extent){1, 1};
    in->result->weight.written++;
    in->flow_depth += is_flow;
    uint32_t first = in->stack.count;
    bool has_merge = false;
    while (next_event(in) && in->event.type != YAML_MAPPING_END_EVENT &&
           in->event.type != YAML_SEQUENCE_END_EVENT) {
        karl_value part;
        extent part_size;
        bool is_key = is_map && (in->stack.count - first) % 2 == 0;
        if (!read_node(in, is_key, &part, &part_size) ||
            !KARL_APPEND(&in->call->arena, &in->stack, part)) {
            return false;
        }
        has_merge = has_merge || (is_key && (part.style & KARL_MERGED));
        size->weight += part_size.weight;
        size->height = part_size.height >= size->height ? part_size.height + 1 : size->height;
        // A block's own end mark lies after the comments that follow it.
        container->end = part.end;
    }
    if (karl_call_failed(in->call)) {
        return false;
    }
    if (is_flow && in->event.end_mark.index > in->event.start_mark.index) {
        container->end = offset_of(in, in->event.end_mark);
    }
    in->depth--;
    in->flow_depth -= is_flow;
    return karl_tree_close(&in->call->arena, &in->stack, first, container) &&
           (!has_merge || karl_yaml_merge(in->call, in->text, container));
}

static bool read_node(reader *in, bool is_key, karl_value *value, extent *size) {
    const yaml_event_t *event = &in->event;
    if (event->type == YAML_ALIAS_EVENT) {
        return read_alias(in, value, size);
    }
    bool is_scalar = event->type == YAML_SCALAR_EVENT;
    const yaml_char_t *name = is_scalar ? event->data.scalar.anchor
                              : event->type == YAML_MAPPING_START_EVENT
                                  ? event->data.mapping_start.anchor
                                  : event->data.sequence_start.anchor;
    uint32_t index = 0;
    if (!begin_anchor(in, name, &index) ||
        !(is_scalar ? read_scalar(in, is_key, value, size) : read_container(in, value, size))) {
        return false;
    }
    if (index != KARL_NO_ID) {
        in->anchors.items[index] = (anchor){*value, *size, true};
    }
    // In characters, which is near enough.
    return karl_progress_reach(in->result->progress, event->end_mark.index);
}

static bool read_documents(reader *in) {
    while (next_event(in) && in->event.type != YAML_STREAM_END_EVENT) {
        if (in->event.type != YAML_DOCUMENT_START_EVENT) {
            continue;
        }
        in->anchor_names = (karl_intern){0};
        in->newest_anchor.count = in->anchors.count = 0;
        karl_value root;
        extent size;
        if (!next_event(in) || !read_node(in, false, &root, &size) ||
            !KARL_APPEND(&in->call->arena, &in->result->roots, root)) {
            return false;
        }
    }
    return !karl_call_failed(in->call);
}

// libyaml also ends a line at U+0085, U+2028 and U+2029, which this knows by their last bytes.
static bool may_end_line(char byte) {
    return karl_is_line_break(byte) || byte == '\x85' || byte == '\xA8' || byte == '\xA9';
}

static bool check_tag_directives(karl_call *call, karl_str text) {
    const char *end = karl_str_end(text);
    size_t size = 0;
    for (const char *at = text.data; at < end && (at = memchr(at, '%', (size_t)(end - at))); at++) {
        karl_str rest = karl_str_between(at, end);
        if (karl_str_starts_with(rest, KARL_STR("%TAG")) &&
            (at == text.data || may_end_line(at[-1]))) {
            size += karl_line_take(&rest).size;
        }
        if (size > KARL_MAX_TAG_BYTES) {
            return karl_fail(call, KARL_LIMIT_EXCEEDED, at,
                             "the %%TAG lines are past the limit of 4 KiB");
        }
    }
    return true;
}

bool karl_yaml_read(karl_call *call, karl_str text, size_t first_line, karl_yaml *yaml) {
    *yaml = (karl_yaml){yaml->weight, .progress = yaml->progress};
    reader in = {
        .call = call,
        .text = text,
        .first_line = first_line,
        .is_ascii = karl_utf8_length(text) == text.size,
        .byte = text.data,
        .result = yaml,
    };
    if (!check_tag_directives(call, text)) {
        return false;
    }
    if (!yaml_parser_initialize(&in.parser)) {
        karl_arena_exhaust(&call->arena);
        return false;
    }
    yaml_parser_set_encoding(&in.parser, YAML_UTF8_ENCODING);
    yaml_parser_set_input_string(&in.parser, (const unsigned char *)text.data, text.size);
    bool is_read = read_documents(&in);
    yaml_event_delete(&in.event);
    yaml_parser_delete(&in.parser);
    return is_read;
}
