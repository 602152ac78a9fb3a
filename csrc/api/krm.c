// The parts of a ResourceList, beside its items, that a KRM function reads and writes.
#include "api/arguments.h"
#include "doc/splice.h"

// Gives its mapping, or NULL.
static const karl_value *read_resource_list(karl_call *call, karl_arg argument, karl_text *text) {
    if (!karl_value_is_input(argument)) {
        karl_error_set_type(call, KARL_INVALID_ARGUMENT, argument, "a ResourceList", "text");
        return NULL;
    }
    if (!karl_input_read(call, argument, &text->input) || !karl_text_read(call, text)) {
        return NULL;
    }
    if (text->roots.count == 1 &&
        karl_value_is_text(KARL_GET(text->roots.items, "kind"), KARL_STR("ResourceList"))) {
        return text->roots.items;
    }
    karl_error_set(call, KARL_INVALID_DOCUMENT, NULL, "a KRM function takes one ResourceList");
    call->error.place.file = karl_input_file(call, &text->input);
    karl_error_set_hint(call, "for plain manifests, use \"karl apply\"");
    return NULL;
}

KARL_FUNCTION(krm_config, karl_arg resource_list) {
    karl_text text;
    const karl_value *list = read_resource_list(call, resource_list, &text);
    if (list) {
        (void)karl_sink_value(call, result, KARL_NO_NAME, KARL_GET(list, "functionConfig"));
    }
}

KARL_FUNCTION(krm_report, karl_arg resource_list, karl_arg results) {
    karl_text text;
    if (!read_resource_list(call, resource_list, &text)) {
        return;
    }
    karl_arena *arena = &call->arena;
    karl_draft *draft = karl_draft_of(arena, &text.roots);
    karl_draft_set(karl_draft_field(arena, karl_draft_item(arena, draft, 0), KARL_STR("results")),
                   results);
    karl_str edited;
    if (draft && karl_draft_settle(arena, draft) && karl_splice_text(call, &text, draft, &edited)) {
        karl_sink_bytes(result, KARL_NO_NAME, edited);
    }
}
