#include "lint/each.h"

#include "doc/jobs.h"
#include "lint/survey.h"

// Of one subject.
typedef struct {
    karl_report_entries report;
    karl_lint_totals checked;
} result;

typedef struct {
    karl_call *call;
    const karl_lint_options *options;
    const karl_subject *subjects;
    bool separately;
    result *results;
} task;

// Whether the error is karl's or the caller's, and no fault of a placement.
static bool is_unjudged(const karl_subject *subject) {
    karl_error_code code = subject->error.code;
    return (!subject->program && !subject->workload.object) || code == KARL_LIMIT_EXCEEDED ||
           code == KARL_UNRESOLVED_SELF || code == KARL_UNSUPPORTED_RULE ||
           code == KARL_CANNOT_EDIT;
}

static bool judge(karl_call *call, const karl_lint_options *options, const karl_subject *subject,
                  bool separately, karl_report_entries *report) {
    karl_error error;
    return (is_unjudged(subject) ? karl_subject_check(call, subject)
                                 : karl_lint_subject(call, options, subject, report)) ||
           (separately && karl_call_recover(call, &error) &&
            karl_report_add_error(call, report, subject, &error));
}

// Read only now, one placement after another takes the same memory.
static bool read_and_judge(karl_call *call, const karl_lint_options *options,
                           const karl_subject *unread, bool separately,
                           karl_report_entries *report) {
    karl_arena_mark mark = karl_arena_mark_here(&call->arena);
    karl_subject subject = *unread;
    if (!karl_subject_finish(call, &subject, KARL_ACCEPTED) ||
        !judge(call, options, &subject, separately, report)) {
        return false;
    }
    KARL_EACH (karl_report_entry, entry, *report) {
        entry->workload = &unread->workload;
    }
    if (report->count == 0) {
        karl_arena_rewind(&call->arena, mark);
    }
    return true;
}

static bool lint_one(karl_call *call, karl_lint_options options, const task *batch, size_t index) {
    const karl_subject *subject = &batch->subjects[index];
    result *own = &batch->results[index];
    *own = (result){0};
    options.checked = &own->checked;
    return (subject->is_unread ? read_and_judge : judge)(call, &options, subject, batch->separately,
                                                         &own->report);
}

// The options, with a copy of all that linting changes.
static karl_lint_options *options_for(karl_call *call, const karl_lint_options *shared) {
    karl_lint_options *own = karl_array_copy(&call->arena, shared, sizeof *shared);
    return own && (!own->scratch || (own->scratch = karl_cluster_copy(call, NULL))) &&
                   (!own->survey || (own->survey = karl_survey_copy(call, shared->survey)))
               ? own
               : NULL;
}

static bool lint_job(karl_worker *worker, void *context, size_t index) {
    const task *batch = context;
    const karl_lint_options *options = batch->options;
    if (worker->call != batch->call) {
        options = worker->kept = worker->kept ? worker->kept : options_for(worker->call, options);
    }
    if (!options || !lint_one(worker->call, *options, batch, index)) {
        return false;
    }
    worker->progress->done++;
    return options->survey ? karl_progress_poll(worker->progress)
                           : karl_progress_step(worker->progress);
}

static bool share_texts(karl_arena *arena, const karl_subjects *subjects) {
    KARL_EACH (const karl_subject, subject, *subjects) {
        const karl_object *object = subject->workload.object;
        if (object && object->text && !karl_text_share(arena, object->text)) {
            return false;
        }
    }
    return true;
}

static bool add_result(karl_arena *arena, const result *one, karl_lint_totals *checked,
                       karl_report_entries *report) {
    if (checked) {
        checked->workloads += one->checked.workloads;
        checked->rule_sets += one->checked.rule_sets;
        checked->rules += one->checked.rules;
    }
    KARL_EACH (const karl_report_entry, entry, one->report) {
        if (!KARL_APPEND(arena, report, *entry)) {
            return false;
        }
    }
    return true;
}

bool karl_lint_each(karl_call *call, const karl_lint_options *options,
                    const karl_subjects *subjects, karl_lint_batch batch,
                    karl_report_entries *report) {
    task work = {call, options, subjects->items, batch.separately,
                 KARL_NEW(&call->arena, result, subjects->count)};
    batch.progress->total = subjects->count;
    bool has_worked =
        work.results && (batch.threads == 1 || share_texts(&call->arena, subjects)) &&
        karl_run_jobs(batch.progress, batch.threads, subjects->count, lint_job, &work);
    for (uint32_t i = 0; has_worked && i < subjects->count; i++) {
        has_worked = add_result(&call->arena, &work.results[i], options->checked, report);
    }
    return has_worked && karl_progress_end(batch.progress);
}
