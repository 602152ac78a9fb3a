#include "kube/templates.h"

#include "kube/chart_shapes.h"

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

static bool is_in_name(char byte) {
    return (byte >= 'a' && byte <= 'z') || (byte >= '0' && byte <= '9') || byte == '_' ||
           byte == '.';
}

// Terraform's, as in ${a ? b : c} or ${indent(2, a)}. A shell has neither sign after a name.
static bool has_expression(karl_str text) {
    for (size_t i = 0; i + 2 < text.size; i++) {
        if (text.data[i] != '$' || text.data[i + 1] != '{') {
            continue;
        }
        size_t end = i + 2;
        while (end < text.size && is_in_name(text.data[end])) {
            end++;
        }
        if (end > i + 2 && end < text.size && (text.data[end] == ' ' || text.data[end] == '(')) {
            return true;
        }
    }
    return false;
}

// Of Go's templates, Jinja and Terraform. Nobody leaves these in a manifest by mistake.
static bool has_action(karl_str text) {
    static const char *const ACTIONS[] = {"{{-", "{{ if ", "{{ range ", "{{ with ", "{{ end", "{%",
                                          "%{~", "%{ if ", "%{ for ",   "%{if ",    "%{for ", NULL};
    return karl_str_contains_any(text, ACTIONS) || has_expression(text);
}

static bool is_filed_as_template(karl_str file) {
    static const char *const NAMES[] = {"template", ".tmpl", ".tpl", ".j2", NULL};
    karl_str folder = file;
    return karl_str_contains_any(karl_str_take_last(&folder, '/'), NAMES) ||
           karl_str_starts_with(file, KARL_STR("templates/")) ||
           karl_str_contains(file, KARL_STR("/templates/"));
}

bool karl_is_variable(const karl_value *value) {
    // An unquoted {{ name }} reads as a mapping whose key is a mapping.
    return value->kind == KARL_MAP ? value->count == 1 && value->members->key.kind == KARL_MAP
                                   : value->kind == KARL_STRING && karl_holds_template(value);
}

bool karl_is_encrypted(karl_str content) {
    return karl_str_starts_with(content, KARL_STR("\0GITCRYPT\0"));
}

// Many manifests hold ${NAME} for Flux or a shell, so there it excuses nothing.
static bool has_variable(karl_str text) {
    return karl_str_contains(text, KARL_STR("{{")) ||
           (karl_str_contains(text, KARL_STR("${")) &&
            !karl_str_contains(text, KARL_STR("apiVersion")));
}

karl_unread_text karl_classify_unread(const karl_input *input) {
    static const char *const PLACEMENT[] = {"containers",
                                            "nodeSelector",
                                            "ffinity",
                                            "tolerations",
                                            "topologySpreadConstraints",
                                            "karl/",
                                            NULL};
    bool is_program = has_action(input->text);
    if (!is_program && !has_variable(input->text)) {
        return KARL_BROKEN_TEXT;
    }
    if (!karl_str_contains_any(input->text, PLACEMENT) &&
        !karl_str_ends_with(input->file, KARL_STR(".karl"))) {
        return KARL_TEMPLATE_OF_OTHER;
    }
    return is_program || is_filed_as_template(input->file) ? KARL_TEMPLATE_OF_PODS
                                                           : KARL_BROKEN_TEXT;
}
