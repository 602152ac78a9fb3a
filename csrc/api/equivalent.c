// Compares two placements, each given as rules or as a source.
#include "kube/equivalent.h"

#include "api/subject.h"
#include "kube/edit.h"

typedef struct {
    bool is_rules;
    karl_program program;
    karl_source source;
    karl_workload workload;
    karl_placement placement;
} side;

static bool read_side(karl_call *call, karl_arg argument, karl_choice choice, side *out) {
    if (!karl_argument_is_rules(call, argument, &out->is_rules)) {
        return false;
    }
    if (out->is_rules) {
        return karl_read_checked_rules(call, argument, &out->program);
    }
    if (!karl_source_read(call, argument, &out->source)) {
        return false;
    }
    // A lone fragment has no name, and an alias is a Plan's: such a choice is for the other side.
    const karl_object *first = out->source.objects.items;
    if (out->source.objects.count == 1 && first->kind.size == 0 && first->name.size == 0) {
        choice = (karl_choice){.at = karl_str_has(choice.at, '/') ? choice.at : (karl_str){0}};
    }
    return karl_pick_workload(call, &out->source, choice, &out->workload) &&
           karl_workload_read(call, &out->workload, KARL_SOUND, &out->placement);
}

static bool lower_side(karl_call *call, const karl_selector *labels, const side *other, side *own) {
    return !own->is_rules ||
           karl_lower_for(call, &own->program, labels, other->is_rules ? NULL : &other->workload,
                          &own->placement);
}

KARL_FUNCTION(equivalent, karl_arg first, karl_arg second, karl_arg options) {
    static const char *const OPTIONS[] = {"labels", "name", "at", NULL};
    karl_selector labels;
    karl_choice choice;
    side a = {0};
    side b = {0};
    if (karl_check_options(call, options, OPTIONS) &&
        karl_read_labels(call, KARL_GET(options, "labels"), &labels) &&
        karl_read_workload_choice(call, options, &choice) && read_side(call, first, choice, &a) &&
        read_side(call, second, choice, &b) && lower_side(call, &labels, &b, &a) &&
        lower_side(call, &labels, &a, &b)) {
        karl_sink_boolean(result, KARL_NO_NAME,
                          karl_placements_equivalent(&call->arena, &a.placement, &b.placement));
    }
}
