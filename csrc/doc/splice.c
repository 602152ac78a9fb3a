#include "doc/splicer.h"

#include "base/intern.h"

#include <stdlib.h>

void karl_splice_range(karl_splicer *splicer, uint32_t start, uint32_t end) {
    karl_splice splice = {start, end, splicer->spliced_size,
                          splicer->additions.size - splicer->spliced_size, splicer->splices.count};
    splicer->spliced_size = splicer->additions.size;
    (void)KARL_APPEND(splicer->arena, &splicer->splices, splice);
}

void karl_splice_inline(karl_splicer *splicer, const karl_value *old, const karl_value *value,
                        bool is_pretty) {
    karl_str margin = is_pretty ? karl_margin_at(splicer->text, old->start) : KARL_STR("");
    // A null may be written as nothing, right after its colon or dash.
    bool needs_space = old->start == old->end && karl_byte_at(splicer->text, old->start - 1) != ' ';
    karl_buffer_add_text(&splicer->additions, needs_space ? " " : "");
    char quote = karl_byte_at(splicer->text, old->start);
    if ((quote == '"' || quote == '\'') && old->kind == KARL_STRING &&
        karl_value_is_label_text(value)) {
        karl_buffer_printf(&splicer->additions, "%c%.*s%c", quote, (int)value->count, value->text,
                           quote);
    } else {
        karl_render_flow(&splicer->additions, &splicer->style, value, is_pretty ? &margin : NULL);
    }
    // A block scalar ends after its last line break.
    if ((old->style & KARL_BLOCK_SCALAR) && karl_line_after(splicer->text, old->end) == old->end) {
        karl_buffer_add(&splicer->additions, splicer->style.line_ending);
    }
    karl_splice_range(splicer, old->start, old->end);
}

bool karl_splice_parts(karl_splicer *splicer, const karl_draft *draft) {
    if (draft->state != KARL_DRAFT_OPENED || (draft->old->style & KARL_ALIAS)) {
        return false;
    }
    return (draft->old->style & KARL_FLOW ? karl_splice_flow(splicer, draft)
                                          : karl_splice_block(splicer, draft)) &&
           KARL_APPEND(splicer->arena, &splicer->opened, draft->old);
}

static void splice_root(karl_splicer *splicer, const karl_draft *root) {
    if (karl_splice_parts(splicer, root)) {
        return;
    }
    const karl_value *old = root->old;
    if ((old->style & KARL_FLOW) || !karl_begins_line(splicer->text, old->start)) {
        karl_splice_inline(splicer, old, &root->value, true);
        return;
    }
    karl_render_block(&splicer->additions, &splicer->style, &root->value,
                      karl_column_at(splicer->text, old->start));
    karl_splice_range(splicer, old->start, old->end);
}

static void splice_roots(karl_splicer *splicer, const karl_text *text, const karl_draft *draft) {
    const karl_value *before = NULL;
    for (uint32_t i = 0; i < draft->parts.count && !splicer->arena->exhausted; i++) {
        const karl_draft *root = draft->parts.items[i];
        if (root->state == KARL_DRAFT_KEPT) {
            continue;
        }
        // Finding a style takes a pass over the line, which may hold any number of JSON values.
        if (!before || !karl_on_one_line(splicer->text, before->start, root->old->start)) {
            splicer->style = karl_style_of(text, root->old);
        }
        splice_root(splicer, root);
        before = root->old;
    }
}

static void write_out(karl_splicer *splicer, const karl_alias *alias) {
    karl_str text = splicer->text;
    uint32_t colon = alias->value.start;
    while (colon > 0 && text.data[--colon] == ' ') {
    }
    if (alias->is_in_flow || text.data[colon] != ':') {
        karl_splice_inline(splicer, &alias->value, &alias->value, false);
        return;
    }
    uint32_t key = karl_skip_blanks_at(text, karl_line_start_at(text, colon));
    while (text.data[key] == '-' && text.data[key + 1] == ' ') {
        key = karl_skip_blanks_at(text, key + 1);
    }
    karl_splice_after_key(splicer, colon, karl_column_at(text, key), &alias->value, &alias->value);
}

static int compare_splices(const void *first, const void *second) {
    const karl_splice *a = first;
    const karl_splice *b = second;
    if (a->start != b->start) {
        return a->start < b->start ? -1 : 1;
    }
    if (a->end != b->end) {
        return a->end < b->end ? -1 : 1;
    }
    return (a->serial > b->serial) - (a->serial < b->serial);
}

// The splices in order, each with the furthest `end` so far in place of its own.
static karl_splices reach_of_splices(const karl_splicer *splicer) {
    karl_splices reach = splicer->splices;
    KARL_DETACH(splicer->arena, &reach);
    if (reach.count > 1) {
        qsort(reach.items, reach.count, sizeof *reach.items, compare_splices);
    }
    for (uint32_t i = 1; i < reach.count; i++) {
        uint32_t before = reach.items[i - 1].end;
        reach.items[i].end = reach.items[i].end > before ? reach.items[i].end : before;
    }
    return reach;
}

// Whether a splice overwrites any of the text from `start` to `end`.
static bool is_overwritten(const karl_splices *reach, uint32_t start, uint32_t end) {
    uint32_t earlier = 0; // how many start before `end`
    for (uint32_t most = reach->count; earlier < most;) {
        uint32_t middle = earlier + (most - earlier) / 2;
        if (reach->items[middle].start < end) {
            earlier = middle + 1;
        } else {
            most = middle;
        }
    }
    return earlier > 0 && start < reach->items[earlier - 1].end;
}

static void detach_aliases(karl_splicer *splicer, const karl_text *text) {
    karl_splices reach = reach_of_splices(splicer);
    karl_intern opened = {0};
    for (uint32_t i = 0; i < splicer->opened.count && !splicer->arena->exhausted; i++) {
        uint32_t span[] = {splicer->opened.items[i]->start, splicer->opened.items[i]->end};
        karl_intern_keep(splicer->arena, &opened, splicer->arena,
                         (karl_str){(const char *)span, sizeof span});
    }
    if (splicer->arena->exhausted) {
        return;
    }
    karl_style last_style = splicer->style;
    const karl_value *root = text->roots.items;
    const karl_value *styled = NULL;
    KARL_EACH (const karl_alias, alias, text->aliases) {
        uint32_t span[] = {alias->anchor_start, alias->anchor_end};
        bool is_changed =
            karl_intern_find(&opened, (karl_str){(const char *)span, sizeof span}) != KARL_NO_ID ||
            is_overwritten(&reach, alias->anchor_start, alias->anchor_end);
        if (is_changed && !is_overwritten(&reach, alias->value.start, alias->value.end)) {
            while (root + 1 < text->roots.items + text->roots.count &&
                   root->end < alias->value.end) {
                root++;
            }
            splicer->style = root == styled ? splicer->style : karl_style_of(text, root);
            styled = root;
            write_out(splicer, alias);
        }
    }
    splicer->style = last_style;
    // An alias's lines go right under its key, before any new key of the mapping around it.
    for (uint32_t i = 0; i < reach.count; i++) {
        splicer->splices.items[i].serial += splicer->splices.count;
    }
}

static karl_str join(karl_splicer *splicer) {
    qsort(splicer->splices.items, splicer->splices.count, sizeof(karl_splice), compare_splices);
    karl_buffer out = karl_buffer_in(splicer->arena);
    karl_buffer_reserve(&out, splicer->text.size + splicer->additions.size);
    const char *text = splicer->text.data;
    const char *additions = karl_buffer_str(&splicer->additions).data;
    uint32_t done = 0;
    KARL_EACH (const karl_splice, splice, splicer->splices) {
        if (splice->start > done) {
            karl_buffer_add(&out, karl_str_between(text + done, text + splice->start));
        }
        karl_buffer_add(&out, (karl_str){additions + splice->offset, splice->size});
        done = splice->end > done ? splice->end : done;
    }
    karl_buffer_add(&out, karl_str_between(text + done, karl_str_end(splicer->text)));
    if (splicer->text.size > splicer->original_size &&
        karl_str_ends_with(karl_buffer_str(&out), splicer->style.line_ending)) {
        out.size -= splicer->style.line_ending.size;
    }
    return karl_buffer_str(&out);
}

static bool check_result(karl_call *call, karl_text *text, const karl_draft *draft,
                         const karl_value *root, karl_str edited) {
    karl_arena_mark mark = karl_arena_mark_here(&call->arena);
    karl_text again = {.input = {.text = edited}};
    if (karl_text_read(call, &again) && karl_value_equal(&again.roots, &draft->value)) {
        karl_arena_rewind(&call->arena, mark);
        return true;
    }
    // Blame the first document that came out wrong, if that shows.
    for (uint32_t i = again.roots.count == text->roots.count ? again.roots.count : 0; i-- > 0;) {
        root = karl_value_equal(&again.roots.items[i], &draft->value.items[i])
                   ? root
                   : &text->roots.items[i];
    }
    karl_error_set(call, KARL_CANNOT_EDIT, NULL,
                   "this document's layout can't be edited without changing something else");
    call->error.place = karl_text_place(call, text, root);
    return karl_hint(call, "ask for a patch instead, or write the placement in plain block style");
}

// Block style is edited by whole lines.
static karl_str with_line_ended(karl_arena *arena, const karl_text *text, const karl_value *last) {
    karl_str content = text->input.text;
    if (text->is_json || karl_is_line_break(content.data[content.size - 1])) {
        return content;
    }
    karl_buffer ended = karl_buffer_in(arena);
    karl_buffer_add(&ended, content);
    karl_buffer_add(&ended, karl_style_of(text, last).line_ending);
    return karl_buffer_str(&ended);
}

// SOPS writes a checksum of all values into each document of a file. Where only some documents
// have one, the text was put together from several files, and the checksums are void already.
static bool check_not_sealed(karl_call *call, karl_text *text) {
    for (uint32_t i = 0; i < text->roots.count; i++) {
        const karl_value *sops = KARL_GET(&text->roots.items[i], "sops");
        if (KARL_GET(sops, "mac")->kind != KARL_STRING ||
            karl_value_is_true(KARL_GET(sops, "mac_only_encrypted"))) {
            return true;
        }
    }
    karl_error_set(call, KARL_CANNOT_EDIT, NULL,
                   "SOPS encrypted this file, and would not decrypt it after an edit");
    call->error.place = karl_text_place(call, text, text->roots.items);
    return karl_hint(call, "decrypt it for the edit, or leave its workloads out of the policy");
}

bool karl_splice_text(karl_call *call, karl_text *text, const karl_draft *draft, karl_str *edited) {
    *edited = text->input.text;
    const karl_draft *last = NULL;
    for (uint32_t i = 0; draft->state == KARL_DRAFT_OPENED && i < draft->parts.count; i++) {
        last = draft->parts.items[i]->state != KARL_DRAFT_KEPT ? draft->parts.items[i] : last;
    }
    if (!last) {
        return true;
    }
    if (!check_not_sealed(call, text)) {
        return false;
    }
    karl_splicer splicer = {
        .arena = &call->arena,
        .text = with_line_ended(&call->arena, text, last->old),
        .original_size = (uint32_t)edited->size,
        .additions = karl_buffer_in(&call->arena),
    };
    splice_roots(&splicer, text, draft);
    if (text->aliases.count > 0) {
        detach_aliases(&splicer, text);
    }
    if (call->arena.exhausted) {
        return false;
    }
    *edited = join(&splicer);
    return check_result(call, text, draft, last->old, *edited);
}
