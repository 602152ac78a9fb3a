// Edits YAML's block mappings and lists, by whole lines where it can.
#include "doc/splicer.h"

void karl_splice_after_key(karl_splicer *splicer, uint32_t colon, size_t key_column,
                           const karl_value *old, const karl_value *value) {
    karl_str text = splicer->text;
    karl_buffer *out = &splicer->additions;
    bool is_on_key_line = karl_on_one_line(text, colon, old->start);
    bool is_flow =
        karl_value_has_parts(old) && (old->style & (KARL_FLOW | KARL_ALIAS)) == KARL_FLOW;
    bool is_block = karl_value_has_parts(value) && !is_flow;
    if (!is_block && (is_on_key_line || is_flow)) {
        karl_splice_inline(splicer, old, value, false);
        return;
    }
    // Comments on the key's line, and between it and the value, stay.
    uint32_t end = karl_line_after(text, old->end);
    if (is_on_key_line) {
        bool ends_in_line_break = end == old->end;
        karl_buffer_add(out, ends_in_line_break ? splicer->style.line_ending : KARL_STR(""));
        karl_splice_range(splicer, colon + 1, old->end);
    }
    if (is_block) {
        karl_render_under_key(out, &splicer->style, value, key_column);
    } else {
        karl_buffer_add_byte(out, ' ');
        karl_render_flow(out, &splicer->style, value, NULL);
        karl_splice_range(splicer, colon + 1, colon + 1);
    }
    karl_splice_range(splicer, is_on_key_line ? end : karl_line_start_at(text, old->start), end);
}

typedef struct {
    karl_splicer *splicer;
    const karl_draft *draft;
    bool is_map;
    uint32_t first; // where its first key or dash is
    size_t column;
    bool expands_merges;
} block;

static bool is_merged(const karl_draft *part) {
    return part->old_key && (part->old_key->style & KARL_MERGED);
}

// Where the part's key or dash is.
static uint32_t start_of(const block *in, const karl_draft *part) {
    if (in->is_map) {
        return part->old_key->start;
    }
    const karl_value *list = in->draft->old;
    return part->position == 0
               ? in->first
               : karl_skip_trivia_at(in->splicer->text, list->items[part->position - 1].end);
}

// Writes one part without its first indentation or its last line break.
static void render_part(const block *in, const karl_draft *part) {
    karl_member member = {part->key, part->value};
    karl_value single = {KARL_LIST, .count = 1, .items = &part->value};
    if (in->is_map) {
        single = (karl_value){KARL_MAP, .count = 1, .members = &member};
    }
    karl_render_block(&in->splicer->additions, &in->splicer->style, &single, in->column);
}

static void insert_lines(const block *in, const karl_draft *part, uint32_t at) {
    karl_buffer_repeat(&in->splicer->additions, ' ', in->column);
    render_part(in, part);
    karl_buffer_add(&in->splicer->additions, in->splicer->style.line_ending);
    karl_splice_range(in->splicer, at, at);
}

static void insert_first(const block *in, const karl_draft *part) {
    render_part(in, part);
    karl_buffer_add(&in->splicer->additions, in->splicer->style.line_ending);
    karl_buffer_repeat(&in->splicer->additions, ' ', in->column);
    karl_splice_range(in->splicer, in->first, in->first);
}

// The line after `end`, and after the comments there that are indented as part of what ends.
static uint32_t line_after_part(const block *in, uint32_t end) {
    karl_str text = in->splicer->text;
    for (uint32_t line = karl_line_after(text, end);;) {
        uint32_t content = karl_skip_blanks_at(text, line);
        if (karl_byte_at(text, content) != '#' || content - line <= in->column) {
            return line;
        }
        line = karl_line_after(text, content + 1);
    }
}

// Whether a line after the value would change it: a block scalar ends the text without a break.
static bool ends_openly(const karl_splicer *splicer, const karl_value *value) {
    if (value->end != splicer->original_size || splicer->original_size == splicer->text.size) {
        return false;
    }
    for (uint32_t i = 0; karl_value_has_parts(value) && i < value->count; i++) {
        if (ends_openly(splicer,
                        value->kind == KARL_MAP ? &value->members[i].value : &value->items[i])) {
            return true;
        }
    }
    return value->style & KARL_BLOCK_SCALAR;
}

static void insert_part(const block *in, const karl_draft *part) {
    const karl_value *old = in->draft->old;
    bool is_last = in->is_map || part->position >= old->count;
    bool is_end_closed = !in->is_map || !ends_openly(in->splicer, old);
    if (!is_end_closed && is_merged(part)) {
        insert_lines(in, part, line_after_part(in, part->old_key->end));
    } else if (!is_end_closed || (part->position == 0 && !in->is_map)) {
        insert_first(in, part);
    } else {
        insert_lines(in, part,
                     line_after_part(in, is_last ? old->end : old->items[part->position - 1].end));
    }
}

static void note_last_block_scalar(karl_splicer *splicer, const karl_value *value) {
    while (karl_value_has_parts(value) && !(value->style & KARL_ALIAS)) {
        uint32_t last = value->count - 1;
        value = value->kind == KARL_MAP ? &value->members[last].value : &value->items[last];
    }
    if ((value->style & (KARL_BLOCK_SCALAR | KARL_ALIAS)) == KARL_BLOCK_SCALAR) {
        splicer->block_scalar = value;
        splicer->block_scalar_end = value->end;
    }
}

// Whether its header is |+ or >+, which makes the blank lines after it part of it.
static bool keeps_blank_lines(karl_str text, const karl_value *block_scalar) {
    uint32_t header = karl_skip_trivia_at(text, block_scalar->start);
    return karl_byte_at(text, header + 1) == '+' || karl_byte_at(text, header + 2) == '+';
}

// The lines from `line` on now come right after a block scalar, and must not become part of it.
static void keep_out_of_block_scalar(const block *in, uint32_t line) {
    karl_splicer *splicer = in->splicer;
    karl_str text = splicer->text;
    uint32_t content = karl_skip_blanks_at(text, line);
    while (karl_is_line_break(karl_byte_at(text, content))) {
        karl_str rest = karl_str_from(text, line);
        karl_line_take(&rest);
        uint32_t next = (uint32_t)(rest.data - text.data);
        karl_splice_range(splicer, line,
                          keeps_blank_lines(text, splicer->block_scalar) ? next : content);
        line = next;
        content = karl_skip_blanks_at(text, line);
    }
    if (karl_byte_at(text, content) == '#' && content - line > in->column) {
        karl_splice_range(splicer, line + (uint32_t)in->column, content);
    }
    splicer->block_scalar_end = line;
}

static void remove_part(const block *in, const karl_draft *part, const karl_draft *next) {
    karl_str text = in->splicer->text;
    uint32_t start = start_of(in, part);
    uint32_t end = is_merged(part) ? part->old_key->end : part->old->end;
    if (!karl_begins_line(text, start)) {
        karl_splice_range(in->splicer, start, start_of(in, next));
        return;
    }
    start = karl_line_start_at(text, start);
    end = karl_line_after(text, end);
    karl_splice_range(in->splicer, start, end);
    if (in->splicer->block_scalar && in->splicer->block_scalar_end == start) {
        keep_out_of_block_scalar(in, end);
    }
}

static void change_part(const block *in, const karl_draft *part) {
    karl_splicer *splicer = in->splicer;
    const karl_value *old = part->old;
    if (karl_splice_parts(splicer, part) || karl_splice_literal(splicer, old, &part->value)) {
        return;
    }
    if (in->is_map) {
        uint32_t colon = karl_skip_trivia_at(splicer->text, part->old_key->end);
        karl_splice_after_key(splicer, colon, in->column, old, &part->value);
    } else if (old->start == old->end || (old->style & (KARL_FLOW | KARL_ALIAS)) == KARL_FLOW) {
        karl_splice_inline(splicer, old, &part->value, false);
    } else {
        karl_render_block(&splicer->additions, &splicer->style, &part->value,
                          karl_column_at(splicer->text, old->start));
        karl_splice_range(splicer, old->start, old->end);
    }
}

// A key that a merge brings can be overridden, but not removed: for that, the merge is written out.
// And a first key that shares its line with a dash can go only if the next can move up.
static bool plan(block *in) {
    bool has_merge = false;
    const karl_draft *const *parts = (const karl_draft *const *)in->draft->parts.items;
    uint32_t count = in->draft->parts.count;
    for (uint32_t i = 0; i < count; i++) {
        has_merge = has_merge || is_merged(parts[i]);
        in->expands_merges |= parts[i]->state == KARL_DRAFT_REMOVED && parts[i]->old_key &&
                              (parts[i]->old_key->style & (KARL_MERGED | KARL_OVERRIDES));
    }
    if (in->expands_merges && !has_merge) {
        return false;
    }
    if (karl_begins_line(in->splicer->text, in->first)) {
        return true;
    }
    for (uint32_t i = 0; i < count; i++) {
        const karl_draft *part = parts[i];
        bool goes = part->state == KARL_DRAFT_REMOVED || (in->expands_merges && is_merged(part));
        if (goes && start_of(in, part) == in->first) {
            return !has_merge && i + 1 < count && parts[i + 1]->old &&
                   parts[i + 1]->state != KARL_DRAFT_REMOVED;
        }
    }
    return true;
}

bool karl_splice_block(karl_splicer *splicer, const karl_draft *draft) {
    block in = {
        splicer, draft, draft->old->kind == KARL_MAP, karl_first_part_at(splicer->text, draft->old),
        0,       false};
    in.column = karl_column_at(splicer->text, in.first);
    if (!plan(&in)) {
        return false;
    }
    uint32_t count = draft->parts.count;
    for (uint32_t i = 0; i < count; i++) {
        const karl_draft *part = draft->parts.items[i];
        if (part->state == KARL_DRAFT_REMOVED || (is_merged(part) && in.expands_merges)) {
            remove_part(&in, part, draft->parts.items[i + 1 < count ? i + 1 : i]);
        } else if (part->old && !is_merged(part) && part->state != KARL_DRAFT_KEPT) {
            change_part(&in, part);
        } else if (part->old && !is_merged(part)) {
            note_last_block_scalar(splicer, part->old);
        }
    }
    // After the changes above, whose own new lines may belong at the same place.
    for (uint32_t i = 0; i < count; i++) {
        const karl_draft *part = draft->parts.items[i];
        bool is_written = is_merged(part) && (in.expands_merges || part->state != KARL_DRAFT_KEPT);
        if (part->state != KARL_DRAFT_REMOVED && (!part->old || is_written)) {
            insert_part(&in, part);
        }
    }
    return true;
}
