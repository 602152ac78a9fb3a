// Editing text: a workload's own rules change nothing, twice equals once, text gets the edit that
// data gets, and rules that were put in need no adding again.
#include "laws.h"

#include "doc/splice.h"
#include "kube/edit.h"
#include "kube/equivalent.h"
#include "kube/lift.h"

static const karl_str RULES[] = {
    KARL_STR_INIT("SELECT nodes(disk=ssd, on=yes)"),
    KARL_STR_INIT("REQUIRE nodes(has a) or nodes(@name=n1); PREFER nodes(b=2) weight=5"),
    KARL_STR_INIT("REQUIRE nodes(has a); AVOID pods(app=web) on node"),
    KARL_STR_INIT("TOLERATE taints(k:NoExecute) seconds=60; TOLERATE taints(gpu)"),
    KARL_STR_INIT("SPREAD pods(app=web) on zone maxSkew=2; REPEL pods(app=db) on zone weight=9"),
};

// The first workload of a text.
static bool read_first(karl_call *call, karl_str text, karl_workload *workload,
                       karl_placement *placement) {
    karl_source source;
    karl_workload_list workloads = {0};
    if (!read_source(call, text, &source) ||
        !karl_find_workloads(call, &source, (karl_choice){0}, &workloads) || workloads.count == 0) {
        return false;
    }
    *workload = *workloads.items;
    return karl_workload_read(call, workload, KARL_SOUND, placement);
}

static bool edit_text(karl_call *call, const karl_edit *edit, const karl_workload *workload,
                      karl_str *edited) {
    const karl_draft *draft =
        karl_edit_workload(call, edit, workload, karl_path_root(workload->object->path));
    return draft && karl_splice_text(call, workload->object->text, draft, edited);
}

static void check_meaning(karl_call *call, const karl_edit *edit, karl_workload workload,
                          const karl_placement *spliced) {
    karl_placement expected;
    LAW(call, karl_edit_in_memory(call, edit, &workload));
    LAW(call, karl_workload_read(call, &workload, KARL_SOUND, &expected));
    LAW(call, karl_placements_equivalent(&call->arena, spliced, &expected));
    if (edit->mode != KARL_EDIT_REMOVE) {
        karl_edit addition = {.program = edit->program, .mode = KARL_EDIT_ADD};
        const karl_draft *draft = karl_edit_in_memory(call, &addition, &workload);
        LAW(call, draft && draft->state == KARL_DRAFT_KEPT);
    }
}

static void check_edit(karl_call *call, const karl_edit *edit, const karl_workload *workload) {
    karl_str once = {0};
    karl_str twice = {0};
    karl_error error;
    if (is_refused(call, edit_text(call, edit, workload, &once))) {
        LAW(call, karl_call_recover(call, &error));
        return;
    }
    karl_workload edited;
    karl_placement placement;
    // A fragment that loses its last field is no longer known for one, or not for the same.
    if (!read_first(call, once, &edited, &placement) || edited.layout != workload->layout ||
        !edited.kind) {
        LAW(call, !workload->kind && karl_call_recover(call, &error));
        return;
    }
    check_meaning(call, edit, *workload, &placement);
    LAW(call, edit_text(call, edit, &edited, &twice));
    LAW(call, karl_str_equal(once, twice));
}

void fuzz(karl_call *call, karl_str text) {
    // Any text at all is edited or refused cleanly. The laws below need a sound workload.
    karl_str rules = RULES[text.size % KARL_COUNT(RULES)];
    const karl_member merging[] = {{TEXT("format"), TEXT("merge")}};
    karl_value arguments[] = {karl_value_of_str(text), karl_value_of_str(rules), NO_OPTIONS};
    arguments[2] = text.size % 4 == 0 ? MAP_OF(merging) : arguments[2];
    check_call(call, text.size % 2 ? "apply" : "patch", arguments, NULL);

    karl_workload workload;
    karl_placement placement;
    karl_rules own = {0};
    karl_program program;
    karl_edit edit = {.program = &program};
    if (!read_first(call, text, &workload, &placement) || workload.object->was_snake_case ||
        !karl_lift(call, &placement, &own) ||
        !read_rules(call, text_of_rules(call, &own), &program)) {
        return;
    }
    for (edit.mode = KARL_EDIT_ADD; edit.mode <= KARL_EDIT_REPLACE; edit.mode++) {
        karl_str same;
        LAW(call, edit_text(call, &edit, &workload, &same));
        LAW(call, karl_str_equal(same, workload.object->text->input.text));
    }
    check_edit(call, &edit, &workload);

    LAW(call, read_rules(call, rules, &program));
    for (edit.mode = KARL_EDIT_ADD; edit.mode <= KARL_EDIT_REMOVE; edit.mode++) {
        check_edit(call, &edit, &workload);
    }
}
