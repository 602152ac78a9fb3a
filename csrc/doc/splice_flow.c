// Edits what stands in brackets: JSON, and YAML's flow style.
#include "doc/splicer.h"

typedef struct {
    karl_splicer *splicer;
    bool is_pretty;  // each part begins a line
    karl_str margin; // of those lines
} brackets;

static uint32_t start_of(const karl_draft *part) {
    return part->old_key ? part->old_key->start : part->old->start;
}

static bool stays(const karl_draft *part) {
    return part->old && part->state != KARL_DRAFT_REMOVED;
}

// Just past the comma that follows the part on its line, or the part's own end.
static uint32_t comma_end(karl_str text, const karl_draft *part) {
    uint32_t next = karl_skip_blanks_at(text, part->old->end);
    return karl_byte_at(text, next) == ',' ? next + 1 : part->old->end;
}

static bool has_own_lines(const brackets *in, const karl_draft *part) {
    karl_str text = in->splicer->text;
    // A key without a value ends where the next token begins, which may be on a later line.
    return in->is_pretty && karl_begins_line(text, start_of(part)) &&
           !karl_begins_line(text, part->old->end) && karl_ends_line(text, comma_end(text, part));
}

static void render_part(const brackets *in, const karl_draft *part) {
    karl_splicer *splicer = in->splicer;
    if (part->key.kind != KARL_NULL) {
        karl_render_flow_key(&splicer->additions, &splicer->style, &part->key);
    }
    karl_render_flow(&splicer->additions, &splicer->style, &part->value,
                     in->is_pretty ? &in->margin : NULL);
}

static void render_gap(const brackets *in) {
    karl_buffer *out = &in->splicer->additions;
    if (in->is_pretty) {
        karl_buffer_add(out, in->splicer->style.line_ending);
        karl_buffer_add(out, in->margin);
    } else if (in->splicer->style.is_spaced) {
        karl_buffer_add_byte(out, ' ');
    }
}

static void replace_part(const brackets *in, const karl_draft *part) {
    karl_str text = in->splicer->text;
    // A key without a value may also lack its colon.
    if (part->old_key && karl_byte_at(text, karl_skip_trivia_at(text, part->old_key->end)) != ':') {
        render_part(in, part);
        karl_splice_range(in->splicer, part->old_key->start, part->old_key->end);
    } else {
        karl_splice_inline(in->splicer, part->old, &part->value, in->is_pretty);
    }
}

// Removes a part that a comma follows, with that comma.
static void remove_with_comma(const brackets *in, const karl_draft *part) {
    karl_str text = in->splicer->text;
    uint32_t comma = karl_skip_trivia_at(text, part->old->end);
    if (has_own_lines(in, part) && comma < comma_end(text, part)) {
        karl_splice_range(in->splicer, karl_line_start_at(text, start_of(part)),
                          karl_line_after(text, comma));
    } else {
        karl_splice_range(in->splicer, start_of(part), karl_skip_blanks_at(text, comma + 1));
    }
}

// Handles what comes after the last old part that stays: removed parts, and new ones.
static void splice_tail(const brackets *in, const karl_draft *const *parts, uint32_t count) {
    karl_splicer *splicer = in->splicer;
    karl_str text = splicer->text;
    const karl_draft *kept = parts[0];
    const karl_draft *last = kept;
    uint32_t new_count = 0;
    for (uint32_t i = 1; i < count; i++) {
        last = parts[i]->old ? parts[i] : last;
        new_count += !parts[i]->old;
    }
    bool ends_in_comma = karl_byte_at(text, karl_skip_trivia_at(text, last->old->end)) == ',';
    bool has_comma = comma_end(text, kept) > kept->old->end;
    // By lines, a comment stays beside the part that it is about.
    bool is_by_lines = has_own_lines(in, kept) && has_own_lines(in, last) &&
                       has_comma == (ends_in_comma || last != kept) &&
                       ends_in_comma == (comma_end(text, last) > last->old->end);
    uint32_t at = kept->old->end;
    if (is_by_lines) {
        bool needs_comma = ends_in_comma || new_count > 0;
        karl_buffer_add_text(&splicer->additions, needs_comma && !has_comma ? "," : "");
        karl_splice_range(splicer, at, needs_comma ? at : comma_end(text, kept));
        at = karl_line_after(text, at);
    }
    for (uint32_t i = 1; i < count; i++) {
        if (parts[i]->old) {
            continue;
        }
        if (is_by_lines) {
            karl_buffer_add(&splicer->additions, in->margin);
            render_part(in, parts[i]);
            karl_buffer_add_text(&splicer->additions, --new_count > 0 || ends_in_comma ? "," : "");
            karl_buffer_add(&splicer->additions, splicer->style.line_ending);
        } else {
            karl_buffer_add_byte(&splicer->additions, ',');
            render_gap(in);
            render_part(in, parts[i]);
        }
    }
    karl_splice_range(splicer, at,
                      is_by_lines ? karl_line_after(text, last->old->end) : last->old->end);
}

// The index of the last old part that stays, or UINT32_MAX if the container must be written anew.
static uint32_t last_staying(karl_str text, const karl_draft *draft) {
    // A lone pair in a list is a mapping without braces.
    char closer = karl_byte_at(text, draft->old->end - 1);
    bool is_bare_pair =
        draft->old->kind == KARL_MAP &&
        (closer != '}' || draft->old->members[draft->old->count - 1].value.end == draft->old->end);
    uint32_t last = UINT32_MAX;
    for (uint32_t i = 0; i < draft->parts.count && !is_bare_pair; i++) {
        const karl_draft *part = draft->parts.items[i];
        if (part->old_key && (part->old_key->style & (KARL_MERGED | KARL_OVERRIDES))) {
            return UINT32_MAX;
        }
        last = stays(part) ? i : last;
    }
    return last;
}

bool karl_splice_flow(karl_splicer *splicer, const karl_draft *draft) {
    karl_str text = splicer->text;
    const karl_draft *const *parts = (const karl_draft *const *)draft->parts.items;
    uint32_t last = last_staying(text, draft);
    if (last == UINT32_MAX) {
        return false;
    }
    brackets in = {splicer,
                   !karl_on_one_line(text, draft->old->start, karl_first_part_at(text, draft->old)),
                   KARL_STR("")};
    if (in.is_pretty) {
        in.margin = karl_margin_at(text, karl_first_part_at(text, draft->old));
    }
    uint32_t next = 0; // the next part that stays
    for (uint32_t i = 0; i <= last; i++) {
        const karl_draft *part = parts[i];
        while (next < i || !stays(parts[next])) {
            next++;
        }
        if (!part->old) {
            render_part(&in, part);
            karl_buffer_add_byte(&splicer->additions, ',');
            render_gap(&in);
            karl_splice_range(splicer, start_of(parts[next]), start_of(parts[next]));
        } else if (part->state == KARL_DRAFT_REMOVED) {
            remove_with_comma(&in, part);
        } else if (part->state != KARL_DRAFT_KEPT && !karl_splice_parts(splicer, part)) {
            replace_part(&in, part);
        }
    }
    if (last + 1 < draft->parts.count) {
        splice_tail(&in, parts + last, draft->parts.count - last);
    }
    return true;
}
