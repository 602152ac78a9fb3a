#include "kube/sites.h"

#include "kube/entries.h"
#include "kube/mentions.h"

typedef struct {
    karl_call *call;
    karl_source source;
    karl_sites *sites;
} reader;

static bool is_rules_file(karl_str file) {
    return karl_str_ends_with(file, KARL_STR(".karl"));
}

// Takes the error out of the call.
static bool add_unread_file(reader *in, const karl_value *file) {
    karl_site site = {KARL_SITE_FILE, karl_value_str_or_empty(KARL_GET(file, "$file")),
                      .written = *KARL_GET(file, "$content")};
    if (is_rules_file(site.file)) {
        karl_error_set(in->call, KARL_NOT_A_MANIFEST, NULL,
                       "these rules differ, and karl can't tell which workloads get them");
        karl_error_set_hint(in->call,
                            "apply each version to the manifests, and compare the results");
        in->call->error.place = (karl_place){.file = karl_printable(in->call, site.file)};
    }
    return karl_call_recover(in->call, &site.error) &&
           KARL_APPEND(&in->call->arena, in->sites, site);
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

enum { MOST_FIELDS = KARL_FIELD_COUNT + 3 };

// The fields that the workload's placement is read from.
typedef struct {
    const karl_path *items[MOST_FIELDS];
    uint32_t count;
} field_paths;

static void add_field(karl_arena *arena, const karl_path *holder, karl_name name,
                      field_paths *fields) {
    const karl_path *field =
        name == KARL_NO_NAME ? NULL : karl_path_to_key(arena, holder, KARL_NAME_TEXTS[name]);
    if (field && field->value != &KARL_ABSENT) {
        fields->items[fields->count++] = field;
    }
}

static field_paths fields_of(karl_arena *arena, const karl_workload *workload) {
    field_paths fields = {0};
    for (karl_field field = 0; field < KARL_FIELD_COUNT; field++) {
        if (!karl_is_foreign(workload, field)) {
            add_field(arena, workload->holder, workload->layout->fields[field], &fields);
        }
    }
    if (workload->layout->is_affinity) {
        add_field(arena, workload->holder, KARL_NAME_NODE_AFFINITY, &fields);
        add_field(arena, workload->holder, KARL_NAME_POD_AFFINITY, &fields);
        add_field(arena, workload->holder, KARL_NAME_POD_ANTI_AFFINITY, &fields);
    }
    return fields;
}

// A list of the fields, and of the rules in an annotation.
static karl_value written_fields(karl_arena *arena, const karl_subject *subject) {
    field_paths fields = fields_of(arena, &subject->workload);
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

static karl_str deletions_of(karl_arena *arena, const karl_workload *workload) {
    karl_buffer deletions = karl_buffer_in(arena);
    if (workload->nature == KARL_PATCH || workload->nature == KARL_VALUES) {
        field_paths fields = fields_of(arena, workload);
        for (uint32_t i = 0; i < fields.count; i++) {
            add_deletions(&deletions, workload, fields.items[i]);
        }
    }
    return karl_buffer_str(&deletions);
}

static karl_str file_of(const karl_object *object) {
    return object->text ? object->text->input.file : KARL_STR("");
}

static bool add_workload(reader *in, const karl_subject *subject) {
    karl_call *call = in->call;
    const karl_workload *workload = &subject->workload;
    karl_site site = {KARL_SITE_WORKLOAD, file_of(workload->object), .workload = *workload,
                      .deletions = deletions_of(&call->arena, workload)};
    if (!karl_subject_check(call, subject) ||
        !karl_workload_read(call, workload, KARL_SOUND, &site.placement)) {
        site.placement = (karl_placement){0};
        site.written = written_fields(&call->arena, subject);
        (void)karl_call_recover(call, &site.error);
    }
    return !call->arena.exhausted && KARL_APPEND(&call->arena, in->sites, site);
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
    field_paths fields = fields_of(arena, workload);
    for (uint32_t i = 0; i < fields.count; i++) {
        karl_buffer pointer = karl_buffer_in(arena);
        karl_path_add_pointer(&pointer, workload->object->path, fields.items[i]);
        karl_intern_add(arena, read, karl_buffer_str(&pointer));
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
        }
        karl_mentions mentions = {0};
        if (!karl_find_mentions(arena, object, &read, &mentions)) {
            return false;
        }
        for (uint32_t i = 0; i < mentions.count; i++) {
            const karl_path *mention = mentions.items[i];
            karl_site site = {
                KARL_SITE_MENTION, file_of(object),
                .workload = {object, .layout = &KARL_POD_SPEC_LAYOUT, .holder = mention},
                .error = {.code = KARL_UNSUPPORTED_RULE}, .written = *mention->value};
            (void)KARL_APPEND(arena, in->sites, site);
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
    karl_choice all = {0};
    if (!(folder.data ? read_folder(&in, source) : karl_source_read(call, source, &in.source)) ||
        !add_workloads(&in, all) || !add_mentions(&in, all)) {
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
        return site->error.code != KARL_NO_ERROR || site->deletions.size > 0 ||
               !karl_placement_is_empty(&site->placement);
    }
    // The words of UTF-16 can't be seen in its bytes.
    karl_str content = karl_value_str_or_empty(&site->written);
    return is_rules_file(site->file) || karl_str_has(content, '\0') ||
           karl_text_mentions_placement(content);
}

const karl_error *karl_site_error(karl_call *call, karl_site *site) {
    if (site->type == KARL_SITE_MENTION) {
        karl_error_set(call, KARL_UNSUPPORTED_RULE, site->workload.holder->value,
                       "this may bear on placement, but karl can't read it as rules");
        karl_error_set_hint(call, KARL_COMPARE_RENDERED);
        karl_workload_locate(call, &site->workload, &call->error);
        (void)karl_call_recover(call, &site->error);
    }
    return site->error.code != KARL_NO_ERROR ? &site->error : NULL;
}
