#include "control/left_out.h"

#include "cluster/notes.h"
#include "kube/operator_pods.h"
#include "kube/shapes.h"

enum { MOST_NAMED = 12 };

typedef struct {
    karl_call *call;
    karl_buffer names;
    uint32_t count;
} omissions;

// `workload` is NULL for the whole object.
static void omit(omissions *left, const karl_object *object, const karl_workload *workload) {
    if (left->count++ >= MOST_NAMED) {
        return;
    }
    const char *title = karl_object_title(left->call, object);
    karl_buffer_printf(&left->names, "%s%s", left->count > 1 ? ", " : "",
                       title ? title : "an object");
    if (workload && workload->holder != object->path) {
        karl_buffer_add_text(&left->names, " at ");
        karl_workload_add_at(&left->names, workload);
    }
}

static void drop_uncounted(omissions *left, karl_subjects *subjects) {
    uint32_t kept = 0;
    KARL_EACH (const karl_subject, subject, *subjects) {
        const karl_workload *workload = &subject->workload;
        const karl_operand *operand = workload->operand;
        const karl_value *fault = NULL;
        if (!operand || operand->runs_on_each_node ||
            karl_operand_count(workload, &fault) != KARL_NO_COUNT || fault) {
            subjects->items[kept++] = *subject;
        } else if (!operand->has_no_pods) {
            omit(left, workload->object, workload);
        }
    }
    subjects->count = kept;
}

// Its pods are in a chart or a repository.
static bool installs_others(const karl_object *object) {
    return karl_str_equal(object->group, KARL_STR("helm.toolkit.fluxcd.io")) ||
           (karl_str_equal(object->group, KARL_STR("argoproj.io")) &&
            karl_str_starts_with(object->kind, KARL_STR("Application")));
}

static bool find_others(omissions *left, const karl_source *source) {
    KARL_EACH (const karl_object, object, source->objects) {
        karl_workload_list found = {0};
        if (installs_others(object)) {
            omit(left, object, NULL);
        } else if (!karl_find_lookalikes(left->call, object, &found)) {
            return false;
        }
        KARL_EACH (const karl_workload, workload, found) {
            omit(left, object, workload);
        }
    }
    return true;
}

bool karl_leave_out(karl_call *call, karl_cluster *cluster, const karl_source *source, bool is_all,
                    karl_subjects *subjects) {
    omissions left = {call, karl_buffer_in(&call->arena), 0};
    bool has_any = subjects->count > 0;
    drop_uncounted(&left, subjects);
    if (is_all && has_any && !find_others(&left, source)) {
        return false;
    }
    if (left.count == 0) {
        return !has_any || subjects->count > 0 ||
               karl_fail(call, KARL_NOT_FOUND, NULL, "found placement, but no pods that it is for");
    }
    if (left.count > MOST_NAMED) {
        karl_buffer_printf(&left.names, " and %u more", (unsigned)(left.count - MOST_NAMED));
    }
    karl_buffer message = karl_buffer_in(&call->arena);
    karl_buffer_printf(&message, "left out, since nothing says which pods it makes: %s",
                       karl_printable(call, karl_buffer_str(&left.names)));
    if (subjects->count == 0) {
        karl_error_set(call, KARL_NOT_FOUND, NULL, "all is %s", karl_buffer_text(&message));
        return karl_hint(call,
                         "choose it with " KARL_ARGUMENT("at") " to try its pods all the same");
    }
    return karl_cluster_add_note(cluster, KARL_NOTE_LEFT_OUT, karl_buffer_str(&message));
}
