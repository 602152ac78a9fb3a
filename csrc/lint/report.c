#include "lint/report.h"

#include "base/intern.h"
#include "kube/templates.h"

#include <stdlib.h>

static const karl_str LEVEL_NAMES[] = {
    [KARL_LEVEL_ERROR] = KARL_STR_INIT("error"),
    [KARL_LEVEL_WARNING] = KARL_STR_INIT("warning"),
    [KARL_LEVEL_NOTE] = KARL_STR_INIT("note"),
};

static bool add_entry(karl_call *call, karl_report_entries *report, const karl_subject *subject,
                      karl_report_entry entry) {
    const karl_object *object = subject ? subject->workload.object : NULL;
    if (object) {
        entry.workload = &subject->workload;
        entry.place.object =
            entry.place.object ? entry.place.object : karl_object_title(call, object);
    }
    if (object && object->text && !entry.place.file) {
        entry.place.file = karl_input_file(call, &object->text->input);
    }
    karl_str template = object ? karl_template_named_above(object) : KARL_STR("");
    entry.template = template.size > 0 ? karl_printable(call, template) : NULL;
    entry.sequence = report->count;
    return !call->arena.exhausted && KARL_APPEND(&call->arena, report, entry);
}

bool karl_report_add_finding(karl_call *call, karl_report_entries *report,
                             const karl_subject *subject, const karl_finding *finding) {
    if (call->arena.exhausted) {
        return false;
    }
    karl_error located = finding->cause ? *finding->cause : (karl_error){.origin = finding->origin};
    if (subject && !located.place.path && !located.place.line) {
        karl_subject_locate(call, subject, &located);
    }
    return add_entry(
        call, report, subject,
        (karl_report_entry){.code = KARL_LINT_CODE_NAMES[karl_fault_code(finding->fault)],
                            .level = karl_fault_level(finding->fault),
                            .sentences = karl_finding_word(call, finding),
                            .place = located.place});
}

bool karl_report_add_error(karl_call *call, karl_report_entries *report,
                           const karl_subject *subject, const karl_error *error) {
    karl_error worded = karl_error_for_command(error);
    if (subject && subject->is_template) {
        return add_entry(call, report, subject,
                         (karl_report_entry){
                             .code = karl_str_of(karl_error_code_name(KARL_UNRENDERED_TEMPLATE)),
                             .level = KARL_LEVEL_NOTE,
                             .sentences = {"this is a template, so its placement was not checked",
                                           "lint what it renders", NULL},
                             .place = error->place});
    }
    return add_entry(call, report, subject,
                     (karl_report_entry){.code = karl_str_of(karl_error_code_name(error->code)),
                                         .level = KARL_LEVEL_ERROR,
                                         .sentences = {worded.message, worded.hint, NULL},
                                         .place = error->place});
}

static const char *or_empty(const char *text) {
    return text ? text : "";
}

bool karl_report_drop_repeats(karl_arena *arena, karl_report_entries *report) {
    karl_intern seen = {0};
    uint32_t kept = 0;
    KARL_EACH (const karl_report_entry, entry, *report) {
        uint32_t known = seen.strings.count;
        karl_buffer key = karl_buffer_in(arena);
        if (entry->workload && entry->workload->operand) {
            const karl_place *place = &entry->place;
            karl_buffer_printf(
                &key, "%s\n%zu\n%.*s\n%s\n%s\n%s", or_empty(place->file), (size_t)place->line,
                KARL_STR_ARGS(entry->workload->object->namespace_name), or_empty(place->object),
                or_empty(place->path), or_empty(entry->sentences.message));
        }
        if (key.size == 0 || karl_intern_add(arena, &seen, karl_buffer_str(&key)) == known) {
            report->items[kept++] = *entry;
        }
    }
    report->count = kept;
    return !arena->exhausted;
}

static int compare_places(const void *first, const void *second) {
    const karl_report_entry *a = first;
    const karl_report_entry *b = second;
    if (a->place.line != b->place.line) {
        return a->place.line < b->place.line ? -1 : 1;
    }
    if (a->level != b->level) {
        return a->level < b->level ? -1 : 1;
    }
    return (a->sequence > b->sequence) - (a->sequence < b->sequence);
}

void karl_report_sort_from(karl_report_entries *report, uint32_t first) {
    if (report->count > first + 1) {
        qsort(report->items + first, report->count - first, sizeof *report->items, compare_places);
    }
}

static void add_line(karl_buffer *out, const char *label, const char *text) {
    if (text) {
        karl_buffer_add_text(out, label);
        karl_buffer_add_text(out, text);
    }
}

// The first line has the form that editors know from compilers.
static void describe(karl_buffer *out, const karl_report_entry *entry) {
    const karl_place *place = &entry->place;
    karl_buffer_add_text(out, place->file ? place->file : "");
    if (place->line) {
        karl_buffer_add_text(out, place->file ? ":" : "line ");
        karl_buffer_add_integer(out, (long long)place->line);
        karl_buffer_add_text(out, place->file ? ":" : ", column ");
        karl_buffer_add_integer(out, (long long)place->column);
    }
    karl_buffer_add_text(out, out->size > 0 ? ": " : "");
    karl_buffer_add(out, LEVEL_NAMES[entry->level]);
    karl_buffer_add_byte(out, '[');
    karl_buffer_add(out, entry->code);
    add_line(out, "]: ", entry->sentences.message);
    add_line(out, "\n    ", place->excerpt);
    add_line(out, "\n    ", place->caret);
    add_line(out, "\nat: ", place->object);
    add_line(out,
             place->object ? ": " : "\nat: ", place->path && *place->path ? place->path : NULL);
    add_line(out, "\ntemplate: ", entry->template);
    add_line(out, "\nhint: ", entry->sentences.hint);
    add_line(out, "\nfix: ", entry->sentences.fix);
}

static void emit_text(karl_sink *sink, karl_name key, const char *text) {
    if (text) {
        karl_sink_string(sink, key, karl_str_of(text));
    }
}

static void emit_workload(const karl_workload *workload, karl_buffer *scratch, karl_sink *sink) {
    const karl_object *object = workload->object;
    const karl_name keys[] = {KARL_NAME_KIND, KARL_NAME_NAME, KARL_NAME_NAMESPACE};
    const karl_str values[] = {object->kind, object->name, object->namespace_name};
    for (size_t i = 0; i < KARL_COUNT(keys); i++) {
        if (values[i].size > 0) {
            karl_sink_string(sink, keys[i], values[i]);
        }
    }
    scratch->size = 0;
    karl_workload_add_at(scratch, workload);
    karl_sink_string(sink, KARL_NAME_AT, karl_buffer_str(scratch));
}

static void emit_entry(const karl_report_entry *entry, karl_buffer *scratch, karl_sink *sink) {
    karl_sink_open_row(sink, 17);
    karl_sink_string(sink, KARL_NAME_CODE, entry->code);
    karl_sink_string(sink, KARL_NAME_SEVERITY, LEVEL_NAMES[entry->level]);
    emit_text(sink, KARL_NAME_MESSAGE, entry->sentences.message);
    emit_text(sink, KARL_NAME_HINT, entry->sentences.hint);
    if (entry->sentences.fix) {
        emit_text(sink, KARL_NAME_FIX, entry->sentences.fix);
    }
    emit_text(sink, KARL_NAME_FILE, entry->place.file);
    if (entry->place.line) {
        karl_sink_integer(sink, KARL_NAME_LINE, (long long)entry->place.line);
        karl_sink_integer(sink, KARL_NAME_COLUMN, (long long)entry->place.column);
        karl_sink_integer(sink, KARL_NAME_END_LINE,
                          (long long)entry->place.line + entry->place.more_lines);
        karl_sink_integer(sink, KARL_NAME_END_COLUMN, entry->place.end_column);
    }
    emit_text(sink, KARL_NAME_PATH, entry->place.path);
    if (entry->template) {
        karl_sink_key(sink, KARL_STR("template"));
        emit_text(sink, KARL_NO_NAME, entry->template);
    }
    if (entry->workload) {
        emit_workload(entry->workload, scratch, sink);
    }
    scratch->size = 0;
    describe(scratch, entry);
    karl_sink_string(sink, KARL_NAME_TEXT, karl_buffer_str(scratch));
    karl_sink_close(sink);
}

void karl_report_emit(karl_call *call, const karl_report_entries *report, karl_sink *sink) {
    karl_buffer scratch = karl_buffer_in(&call->arena);
    karl_sink_open_list(sink, KARL_NO_NAME, report->count);
    KARL_EACH (const karl_report_entry, entry, *report) {
        emit_entry(entry, &scratch, sink);
    }
    karl_sink_close(sink);
}
