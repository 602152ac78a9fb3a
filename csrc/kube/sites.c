#include "kube/sites.h"

#include "kube/entries.h"
#include "kube/kustomize.h"
#include "kube/mentions.h"
#include "kube/operator_rules.h"
#include "kube/templates.h"

typedef struct {
    karl_call *call;
    karl_source source;
    karl_sites *sites;
} reader;

static bool is_rules_file(karl_str file) {
    return karl_str_ends_with(file, KARL_STR(".karl"));
}

// For what is no fault, and only beyond karl.
static void refuse(karl_call *call, karl_origin origin, const char *message) {
    karl_error_set(call, KARL_UNSUPPORTED_RULE, origin, "%s", message);
    karl_error_set_hint(call, "compare the manifests that are made from it");
}

static bool is_template(karl_str file, const karl_value *content) {
    karl_input input = {karl_value_str_or_empty(content), file, KARL_UTF8};
    return karl_classify_unread(&input) != KARL_BROKEN_TEXT ||
           !(karl_str_ends_with(file, KARL_STR(".yaml")) ||
             karl_str_ends_with(file, KARL_STR(".yml")) ||
             karl_str_ends_with(file, KARL_STR(".json")));
}

// Takes the error out of the call.
static bool add_unread_file(reader *in, const karl_value *file) {
    karl_call *call = in->call;
    karl_site site = {KARL_SITE_FILE, karl_value_str_or_empty(KARL_GET(file, "$file")),
                      .written = *KARL_GET(file, "$content")};
    if (is_template(site.file, &site.written)) {
        refuse(call, NULL,
               is_rules_file(site.file) ? "these are rules, and karl can't tell who gets them"
                                        : "this is a template, which karl can't read as rules");
        call->error.place = (karl_place){.file = karl_printable(call, site.file)};
    }
    return karl_call_recover(call, &site.error) && KARL_APPEND(&call->arena, in->sites, site);
}

static bool read_folder(reader *in, const karl_value *files) {
    for (uint32_t i = 0; files->kind == KARL_LIST && i < files->count; i++) {
        uint32_t whole = in->source.objects.count;
        if (!karl_source_read(in->call, &files->items[i], &in->source)) {
            in->source.objects.count = whole;
            if (!add_unread_file(in, &files->items[i])) {
                return false;
            }
        }
    }
    return true;
}

static void add_field(karl_arena *arena, const karl_path *holder, karl_name name,
                      karl_paths *fields) {
    if (name && holder && karl_value_find(holder->value, KARL_NAME_TEXTS[name])) {
        const karl_path *field = karl_path_to_key(arena, holder, KARL_NAME_TEXTS[name]);
        (void)(field && KARL_APPEND(arena, fields, field));
    }
}

static void add_fields(karl_arena *arena, const karl_workload *workload, karl_paths *fields) {
    const karl_layout *layout = workload->layout;
    for (karl_field field = 0; field < KARL_FIELD_COUNT; field++) {
        if (!karl_is_foreign(workload, field)) {
            add_field(arena, workload->holder, layout->fields[field], fields);
        }
    }
    for (size_t i = 0; layout->is_affinity && i < KARL_AFFINITY_COUNT; i++) {
        add_field(arena, workload->holder, karl_affinity_fields_of(layout)[i], fields);
    }
}

// The fields that the workload's placement is read from.
static karl_paths fields_of(karl_arena *arena, const karl_workload *workload) {
    karl_paths fields = {0};
    add_fields(arena, workload, &fields);
    if (workload->layout->overlay) {
        karl_workload overlay = karl_overlay_of(arena, workload);
        add_fields(arena, &overlay, &fields);
    }
    return fields;
}

// A list of the fields, and of the rules in an annotation.
static karl_value written_fields(karl_arena *arena, const karl_subject *subject) {
    karl_paths fields = fields_of(arena, &subject->workload);
    KARL_ARRAY(karl_value) values = {0};
    for (uint32_t i = 0; i < fields.count; i++) {
        (void)(KARL_APPEND(arena, &values, karl_value_of_str(fields.items[i]->key)) &&
               KARL_APPEND(arena, &values, *fields.items[i]->value));
    }
    (void)(!subject->annotation || KARL_APPEND(arena, &values, *subject->annotation));
    return (karl_value){KARL_LIST, .count = values.count, .items = values.items};
}

// Charts list each setting with an empty list in it, so only in a patch does that count.
static void add_deletions(karl_buffer *out, const karl_workload *workload, const karl_path *path) {
    const karl_value *value = path->value;
    bool is_directive = karl_str_starts_with(path->key, KARL_STR("$"));
    if (is_directive || value->kind == KARL_NULL ||
        (workload->nature == KARL_PATCH && value->kind == KARL_LIST && value->count == 0)) {
        karl_path_add_pointer(out, workload->holder, path);
        karl_buffer_add_byte(out, ' ');
        karl_buffer_add(out, karl_value_str_or_empty(value));
        karl_buffer_add_byte(out, '\n');
    }
    for (uint32_t i = 0; value->kind == KARL_LIST && i < value->count; i++) {
        add_deletions(out, workload, &(karl_path){path, &value->items[i], .index = i});
    }
    for (uint32_t i = 0; value->kind == KARL_MAP && i < value->count; i++) {
        const karl_member *member = &value->members[i];
        add_deletions(out, workload,
                      &(karl_path){path, &member->value, karl_value_str_or_empty(&member->key), 0});
    }
}

// A patch or values can take away what lies beneath, which no rule says. Gives a line for each
// field that does.
static karl_str deletions_of(karl_arena *arena, const karl_workload *workload) {
    karl_buffer deletions = karl_buffer_in(arena);
    if (workload->nature == KARL_PATCH || workload->nature == KARL_VALUES) {
        karl_paths fields = fields_of(arena, workload);
        for (uint32_t i = 0; i < fields.count; i++) {
            add_deletions(&deletions, workload, fields.items[i]);
        }
    }
    return karl_buffer_str(&deletions);
}

static karl_str file_of(const karl_object *object) {
    return object->text ? object->text->input.file : KARL_STR("");
}

static bool read_placement(karl_call *call, const karl_subject *subject,
                           karl_placement *placement) {
    const karl_workload *workload = &subject->workload;
    return karl_subject_check(call, subject) &&
           karl_workload_read(call, workload, KARL_SOUND, placement) &&
           (!workload->operand || karl_add_operator_rules(call, workload, KARL_SOUND, placement));
}

static bool add_workload(reader *in, const karl_subject *subject) {
    karl_call *call = in->call;
    const karl_workload *workload = &subject->workload;
    karl_site site = {KARL_SITE_WORKLOAD, file_of(workload->object), .workload = *workload};
    bool is_patch = workload->nature == KARL_PATCH;
    bool is_read = read_placement(call, subject, &site.placement);
    karl_str deletions = deletions_of(&call->arena, workload);
    site.written = karl_value_of_str(deletions);
    if (!is_read || (is_patch && deletions.size > 0)) {
        site.placement = (karl_placement){0};
        site.written = written_fields(&call->arena, subject);
    }
    if (is_read ? deletions.size > 0 : is_patch) {
        refuse(call, workload->holder->value,
               is_patch ? "this patch can't be read as rules without its base"
                        : "a null here takes away a default of the chart, which karl can't see");
        karl_workload_locate(call, workload, &call->error);
    }
    return (!karl_call_failed(call) || karl_call_recover(call, &site.error)) &&
           KARL_APPEND(&call->arena, in->sites, site);
}

static bool add_workloads(reader *in, karl_choice all) {
    karl_subjects subjects = {0};
    bool is_read = karl_find_subjects(in->call, &in->source, all, &subjects);
    KARL_EACH (const karl_subject, subject, subjects) {
        is_read = is_read && add_workload(in, subject);
    }
    return is_read;
}

static void note_fields(karl_arena *arena, const karl_workload *workload, karl_intern *read) {
    karl_paths fields = fields_of(arena, workload);
    for (uint32_t i = 0; i < fields.count; i++) {
        karl_buffer pointer = karl_buffer_in(arena);
        karl_path_add_pointer(&pointer, workload->object->path, fields.items[i]);
        karl_intern_add(arena, read, karl_buffer_str(&pointer));
    }
}

static void add_mention(reader *in, const karl_object *object, const karl_path *place,
                        const karl_value *value) {
    karl_site site = {KARL_SITE_MENTION, file_of(object),
                      .workload = {object, .layout = &KARL_POD_SPEC_LAYOUT, .holder = place},
                      .error = {.code = KARL_UNSUPPORTED_RULE, .origin = value}, .written = *value};
    (void)KARL_APPEND(&in->call->arena, in->sites, site);
}

// A setting from which the operator makes rules that karl doesn't know.
static void add_unmodelled(reader *in, const karl_workload *workload) {
    const char *field = workload->operand ? workload->operand->kind->unmodelled : NULL;
    if (field && karl_operand_is_set(workload, field)) {
        add_mention(in, workload->object, workload->holder, karl_operand_field(workload, field));
    }
}

static bool add_mentions(reader *in, karl_choice all) {
    karl_arena *arena = &in->call->arena;
    karl_workload_list workloads = {0};
    if (!karl_find_workloads(in->call, &in->source, all, &workloads)) {
        return false;
    }
    uint32_t next = 0;
    KARL_EACH (const karl_object, object, in->source.objects) {
        karl_intern read = {0};
        for (; next < workloads.count && workloads.items[next].object == object; next++) {
            note_fields(arena, &workloads.items[next], &read);
            add_unmodelled(in, &workloads.items[next]);
        }
        karl_paths mentions = {0};
        if (!karl_find_mentions(in->call, object, &read, &mentions)) {
            return false;
        }
        for (uint32_t i = 0; i < mentions.count; i++) {
            add_mention(in, object, mentions.items[i], mentions.items[i]->value);
        }
    }
    return !arena->exhausted;
}

// The longest start that the names of all the files share, and that is a whole name or a folder.
static karl_str common_start(const karl_source *source) {
    karl_str start = source->texts.count > 0 ? source->texts.items[0]->input.file : KARL_STR("");
    for (uint32_t i = 0; i < source->texts.count; i++) {
        karl_str file = source->texts.items[i]->input.file;
        while (start.size > 0 && !(karl_str_starts_with(file, start) &&
                                   (file.size == start.size || file.data[start.size] == '/'))) {
            karl_str_take_last(&start, '/');
        }
    }
    return start;
}

static karl_str relative_to(karl_str folder, karl_str file) {
    karl_str rest = karl_str_starts_with(file, folder) ? karl_str_from(file, folder.size) : file;
    return karl_str_starts_with(rest, KARL_STR("/")) ? karl_str_from(rest, 1) : rest;
}

bool karl_read_sites(karl_call *call, const karl_value *source, karl_str folder,
                     karl_sites *sites) {
    reader in = {call, .sites = sites};
    karl_choice all = {.with_values = true};
    karl_referrers referrers = {0};
    if (!(folder.data ? read_folder(&in, source) : karl_source_read(call, source, &in.source)) ||
        !karl_referrers_read(call, source, &referrers) ||
        !karl_mark_patches(call, &referrers, &in.source) || !add_workloads(&in, all) ||
        !add_mentions(&in, all)) {
        return false;
    }
    folder = folder.data ? folder : common_start(&in.source);
    KARL_EACH (karl_site, site, *sites) {
        site->relative_file = relative_to(folder, site->file);
    }
    return true;
}

bool karl_site_places_pods(const karl_site *site) {
    if (site->type != KARL_SITE_FILE) {
        return site->error.code != KARL_NO_ERROR || !karl_placement_is_empty(&site->placement);
    }
    // The words of UTF-16 can't be seen in its bytes.
    karl_str content = karl_value_str_or_empty(&site->written);
    return is_rules_file(site->file) || karl_str_has(content, '\0') ||
           karl_text_mentions_placement(content);
}

const karl_error *karl_site_error(karl_call *call, karl_site *site) {
    if (site->type == KARL_SITE_MENTION) {
        refuse(call, site->error.origin,
               "this may bear on placement, but karl can't read it as rules");
        karl_workload_locate(call, &site->workload, &call->error);
        (void)karl_call_recover(call, &site->error);
    }
    return site->error.code != KARL_NO_ERROR ? &site->error : NULL;
}
