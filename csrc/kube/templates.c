#include "kube/templates.h"

karl_str karl_template_named_above(const karl_object *object) {
    enum { MOST_BYTES_ABOVE = 4096 };
    const karl_str MARK = KARL_STR("# Source: ");
    if (!object->text || object->text->is_json) {
        return KARL_STR("");
    }
    const karl_path *document = object->path;
    while (document->parent && document->parent->parent) {
        document = document->parent;
    }
    const char *end = object->text->input.text.data + document->value->start;
    size_t reach = document->value->start;
    karl_str above =
        karl_str_between(end - (reach < MOST_BYTES_ABOVE ? reach : MOST_BYTES_ABOVE), end);
    while (above.size > 0) {
        karl_str line = karl_str_take_last(&above, '\n');
        if (karl_str_starts_with(line, MARK)) {
            line = karl_str_from(line, MARK.size);
            return karl_line_take(&line);
        }
        if (line.size > 0 && !strchr("# \r", *line.data)) {
            break;
        }
    }
    return KARL_STR("");
}

static bool contains_any(karl_str text, const char *const *parts) {
    while (*parts && !karl_str_contains(text, karl_str_of(*parts))) {
        parts++;
    }
    return *parts != NULL;
}

karl_unread_text karl_classify_unread(const karl_input *input) {
    static const char *const PLACEHOLDERS[] = {"{{", "{%", NULL};
    // Of Go's templates and of Jinja. Nobody leaves these in a manifest by mistake.
    static const char *const ACTIONS[] = {"{{-",    "{{ if ", "{{ range ", "{{ with ",
                                          "{{ end", "{%",     NULL};
    static const char *const PLACEMENT[] = {"containers",
                                            "nodeSelector",
                                            "ffinity",
                                            "tolerations",
                                            "topologySpreadConstraints",
                                            "karl/",
                                            NULL};
    if (!contains_any(input->text, PLACEHOLDERS)) {
        return KARL_BROKEN_TEXT;
    }
    if (!contains_any(input->text, PLACEMENT)) {
        return KARL_TEMPLATE_OF_OTHER;
    }
    bool is_filed_so = karl_str_starts_with(input->file, KARL_STR("templates/")) ||
                       karl_str_contains(input->file, KARL_STR("/templates/"));
    return is_filed_so || contains_any(input->text, ACTIONS) ? KARL_TEMPLATE_OF_PODS
                                                             : KARL_BROKEN_TEXT;
}
