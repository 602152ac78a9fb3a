#include "doc/text.h"

#include "base/invisible.h"
#include "base/utf8.h"
#include "doc/credentials.h"
#include "doc/json_reader.h"

enum { MILESTONE_GAP = 4096, LONG_TEXT = 1 << 20 };

bool karl_text_share(karl_arena *arena, karl_text *text) {
    if (text->milestones.count > 0) {
        return true;
    }
    karl_str content = text->input.text;
    karl_locator locator = text->locator;
    for (size_t offset = 0; offset < content.size; offset += MILESTONE_GAP) {
        const char *at = content.data + offset;
        // Never within a character, or a CRLF.
        while (at > locator.at && ((*at & 0xC0) == 0x80 || (*at == '\n' && at[-1] == '\r'))) {
            at--;
        }
        karl_locator_move(&locator, at);
        if (!KARL_APPEND(arena, &text->milestones, locator)) {
            return false;
        }
    }
    return true;
}

static karl_place place_of(karl_call *call, karl_text *text, karl_str marked) {
    size_t milestone = (size_t)(marked.data - text->input.text.data) / MILESTONE_GAP;
    uint32_t count = text->milestones.count;
    karl_locator nearest;
    karl_locator *locator = &text->locator;
    if (count > 0) {
        nearest = text->milestones.items[milestone < count ? milestone : count - 1];
        locator = &nearest;
    }
    karl_place place = karl_locator_place(call, locator, marked);
    place.file = karl_input_file(call, &text->input);
    return place;
}

karl_place karl_text_place(karl_call *call, karl_text *text, const karl_value *value) {
    const char *start = text->input.text.data;
    karl_str marked = karl_str_between(start + value->start, start + value->end);
    karl_place place = place_of(call, text, marked);
    // What has no width is where the text breaks off.
    if (marked.size > 0
            ? karl_line_may_hold_credentials(text->input.text, marked.data, &text->clean)
            : karl_fault_may_hold_credentials(text->input.text, marked.data)) {
        place.excerpt = place.caret = NULL;
    }
    return place;
}

bool karl_text_fail_at(karl_call *call, karl_text *text, karl_origin at) {
    call->error.origin = at;
    karl_name_invisible_near_error(call, text->input.text);
    if (!call->arena.exhausted && karl_input_holds(&text->input, call->error.origin)) {
        call->error.place = place_of(call, text, (karl_str){call->error.origin, 0});
        if (karl_fault_may_hold_credentials(text->input.text, call->error.origin)) {
            karl_error_withhold_text(call);
        }
    }
    return false;
}

// Values may follow each other, as they do in the output of jq.
static bool read_json(karl_json_reader *json, karl_values *roots) {
    while (karl_json_has_more(json)) {
        karl_value root;
        if (!karl_json_read(json, &root) || !KARL_APPEND(&json->call->arena, roots, root)) {
            return false;
        }
    }
    return true;
}

static bool begins_with_curly_quote(karl_str text) {
    const char *cursor = text.data;
    return text.size > 0 &&
           karl_character_is_curly_quote(karl_utf8_next(&cursor, karl_str_end(text)));
}

static bool read_yaml(karl_call *call, karl_text *text, karl_progress *progress,
                      karl_values *roots) {
    karl_yaml yaml = {text->weight, .progress = progress};
    bool is_read = karl_yaml_read(call, text->input.text, text->locator.line, &yaml);
    *roots = yaml.roots;
    text->weight = yaml.weight;
    text->aliases = yaml.aliases;
    text->has_anchors = yaml.has_anchors;
    return is_read;
}

static bool read_roots(karl_call *call, karl_text *text, karl_progress *progress,
                       karl_values *roots) {
    karl_str content = text->input.text;
    karl_json_reader json = {
        .call = call, .text = content, .cursor = content.data, .progress = progress};
    if (!karl_json_has_more(&json) || (*json.cursor != '{' && *json.cursor != '[')) {
        return read_yaml(call, text, progress, roots);
    }
    text->is_json = read_json(&json, roots);
    karl_error json_error;
    if (text->is_json || !karl_call_recover(call, &json_error)) {
        return text->is_json;
    }
    // YAML would take a curly quote for part of a key, and then find nothing that it knows.
    if (begins_with_curly_quote(karl_str_between(json_error.origin, karl_str_end(content)))) {
        call->error = json_error;
        return false;
    }
    if (read_yaml(call, text, progress, roots)) {
        return true;
    }
    // If JSON got past a string, the text was meant to be JSON.
    if (karl_str_has(karl_str_between(content.data, json_error.origin), '"')) {
        call->error = json_error;
    }
    return false;
}

static bool read_long_text(karl_call *call, karl_text *text, karl_values *roots) {
    karl_progress progress;
    if (!karl_progress_begin(call, call->listener ? call->listener : &KARL_ABSENT, "load",
                             &progress)) {
        return false;
    }
    progress.total = text->input.text.size;
    bool is_read = read_roots(call, text, &progress, roots);
    progress.done = is_read ? progress.total : progress.done;
    return karl_progress_end(&progress) && is_read;
}

bool karl_fail_joined_documents(karl_call *call, karl_text *text, const karl_value *key) {
    karl_error_set(call, KARL_DUPLICATE_KEY, key, "%s is given twice",
                   karl_quote(call, karl_value_str(key)));
    call->error.place = karl_text_place(call, text, key);
    return karl_hint(call, "put a line with \"---\" between two objects");
}

bool karl_text_read(karl_call *call, karl_text *text) {
    *text = (karl_text){.input = text->input, .locator = karl_locator_in(text->input.text)};
    return karl_text_read_part(call, text);
}

bool karl_text_read_part(karl_call *call, karl_text *text) {
    karl_values roots = {0};
    if (!(text->input.text.size < LONG_TEXT ? read_roots(call, text, NULL, &roots)
                                            : read_long_text(call, text, &roots))) {
        return karl_text_fail_at(call, text, call->error.origin);
    }
    text->roots = (karl_value){KARL_LIST, .count = roots.count, .items = roots.items};
    return text->aliases.count == 0 || karl_text_share(&call->arena, text);
}
