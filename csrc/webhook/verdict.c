#include "webhook/verdict.h"

#include "doc/error_report.h"
#include "kube/annotation.h"
#include "lint/lint.h"
#include "lint/own_pods.h"

static const karl_lint_options LINT = {.replicas = KARL_UNKNOWN_COUNT, .omits_places = true};

void karl_add_finding_line(karl_buffer *out, const karl_report_entry *finding) {
    const char *hint = finding->sentences.hint;
    const char *fix = finding->sentences.fix;
    const char *parts[] = {"karl ",
                           finding->code.data,
                           ": ",
                           finding->sentences.message,
                           hint ? "; " : "",
                           hint ? hint : "",
                           fix ? ": " : "",
                           fix ? fix : ""};
    for (size_t i = 0; i < KARL_COUNT(parts); i++) {
        karl_buffer_add_text(out, parts[i]);
    }
}

static bool lint_outcomes(karl_call *call, const karl_admission *admission,
                          karl_report_entries *findings) {
    KARL_EACH (const karl_subject, own, admission->own_outcomes) {
        if (!karl_lint_subject(call, &LINT, own, findings)) {
            return false;
        }
    }
    const karl_subject *outcome = &admission->outcome;
    return !outcome->workload.object || karl_lint_subject(call, &LINT, outcome, findings);
}

// What an owner makes was admitted with that owner, and a stored Pod or Job has been admitted too.
static bool may_be_denied(const karl_value *request, const karl_object *object) {
    return !karl_object_has_owner(object) &&
           !(karl_request_is_update(request) && karl_object_has_fixed_pods(object));
}

static bool changes_pods(karl_call *call, const karl_value *request, const karl_value *result,
                         const karl_subjects *subjects) {
    KARL_EACH (const karl_subject, subject, *subjects) {
        if (!karl_same_template(call, &subject->workload, result, KARL_GET(request, "oldObject"))) {
            return true;
        }
    }
    return false;
}

static bool read_subjects(karl_call *call, const karl_value *object, karl_subjects *subjects) {
    karl_source source = {0};
    return karl_source_read(call, object, &source) &&
           karl_find_subjects(call, &source, (karl_choice){0}, subjects);
}

// A placement that can't be read is a finding, unless one of karl's own limits is to blame.
static bool lint_subjects(karl_call *call, const karl_subjects *subjects,
                          karl_report_entries *findings) {
    KARL_EACH (karl_subject, subject, *subjects) {
        karl_error error;
        if (subject->error.code == KARL_NO_ERROR &&
            !karl_workload_read(call, &subject->workload, KARL_ACCEPTED, &subject->placement) &&
            !karl_call_recover(call, &subject->error)) {
            return false;
        }
        if (subject->error.code != KARL_LIMIT_EXCEEDED &&
            !karl_lint_subject(call, &LINT, subject, findings) &&
            !karl_call_recover(call, &error)) {
            return false;
        }
    }
    return true;
}

// Where the errors of a finding's code are counted.
static uint32_t *count_of(uint32_t *counts, const karl_report_entry *finding) {
    karl_lint_code code = 0;
    while (code + 1 < KARL_LINT_CODE_COUNT &&
           !karl_str_equal(KARL_LINT_CODE_NAMES[code], finding->code)) {
        code++;
    }
    return &counts[code];
}

// Only an error that the stored object lacks is denied, so one that has errors can still be mended
// step by step, or be given a new image.
static void deny_new_errors(karl_arena *arena, const karl_report_entries *findings,
                            const karl_report_entries *stored, karl_verdict *verdict) {
    uint32_t before[KARL_LINT_CODE_COUNT] = {0};
    uint32_t after[KARL_LINT_CODE_COUNT] = {0};
    KARL_EACH (const karl_report_entry, finding, *stored) {
        *count_of(before, finding) += finding->level == KARL_LEVEL_ERROR;
    }
    KARL_EACH (const karl_report_entry, finding, *findings) {
        *count_of(after, finding) += finding->level == KARL_LEVEL_ERROR;
    }
    karl_buffer message = karl_buffer_in(arena);
    verdict->findings = (karl_report_entries){0};
    KARL_EACH (const karl_report_entry, finding, *findings) {
        if (finding->level != KARL_LEVEL_ERROR ||
            *count_of(after, finding) <= *count_of(before, finding)) {
            (void)KARL_APPEND(arena, &verdict->findings, *finding);
            continue;
        }
        verdict->code = message.size == 0 ? finding->code : verdict->code;
        karl_buffer_add_text(&message, message.size == 0 ? "" : "\n");
        karl_add_finding_line(&message, finding);
    }
    verdict->denial = message.size > 0 ? karl_buffer_text(&message) : NULL;
}

// Lints the whole object as it would be stored, and not only what the webhook edited.
static bool check_errors(karl_call *call, const karl_value *request, karl_verdict *verdict) {
    const karl_admission *admission = &verdict->admission;
    const karl_value *result =
        admission->draft ? &admission->draft->value : admission->object->path->value;
    karl_subjects subjects = {0};
    karl_subjects stored_subjects = {0};
    karl_report_entries findings = {0};
    karl_report_entries stored = {0};
    karl_error error;
    if (!read_subjects(call, result, &subjects)) {
        return karl_call_recover(call, &error);
    }
    if (!changes_pods(call, request, result, &subjects)) {
        return !call->arena.exhausted;
    }
    if (admission->policy.result == KARL_POLICY_FAILED) {
        call->error = admission->policy.error;
        return false;
    }
    if (karl_request_is_update(request) &&
        !read_subjects(call, KARL_GET(request, "oldObject"), &stored_subjects) &&
        !karl_call_recover(call, &error)) {
        return false;
    }
    if (!lint_subjects(call, &subjects, &findings) ||
        !lint_subjects(call, &stored_subjects, &stored)) {
        return false;
    }
    deny_new_errors(&call->arena, &findings, &stored, verdict);
    return !call->arena.exhausted;
}

void karl_verdict_deny(karl_arena *arena, karl_verdict *verdict, const karl_error *error) {
    verdict->denial = karl_error_text(arena, error);
    verdict->code = karl_str_of(karl_error_code_name(error->code));
}

bool karl_judge(karl_call *call, const karl_value *request, const karl_webhook_settings *settings,
                karl_verdict *verdict) {
    karl_admission *admission = &verdict->admission;
    if (karl_admit(call, request, &settings->policy, admission) &&
        lint_outcomes(call, admission, &verdict->findings) &&
        (!settings->denies_errors || !admission->object ||
         !may_be_denied(request, admission->object) || check_errors(call, request, verdict))) {
        return true;
    }
    karl_error error;
    if (!karl_call_recover(call, &error)) {
        return false;
    }
    karl_verdict_deny(&call->arena, verdict, &error);
    return !call->arena.exhausted;
}
