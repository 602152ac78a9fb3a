// Finds the placements in a source, and picks among them.
#ifndef KARL_KUBE_WORKLOAD_H
#define KARL_KUBE_WORKLOAD_H

#include "kube/kinds.h"

// How much a holder tells of its pods. Of all but a whole one, another program supplies the rest.
typedef enum {
    KARL_WHOLE,
    KARL_LOOKALIKE, // has the shape of placement, in a custom resource that karl does not know
    KARL_VALUES,    // of a Helm chart
    KARL_PATCH,
} karl_nature;

// One placement in an object.
typedef struct {
    const karl_object *object;
    const karl_kind_info *kind; // NULL unless this is where a built-in kind keeps it
    const karl_layout *layout;
    const karl_path *holder;      // its value may be absent
    struct karl_operand *operand; // NULL unless a known operator makes the pods
    karl_nature nature;
    unsigned
        foreign; // a bit for each karl_field that has a schema of its own here, and is not read
} karl_workload;

static inline bool karl_is_foreign(const karl_workload *workload, karl_field field) {
    return workload->foreign >> field & 1;
}

typedef KARL_ARRAY(karl_workload) karl_workload_list;

// What the caller asked for. A part whose data is NULL leaves the choice open.
typedef struct {
    karl_str name;    // "web", "Deployment/web" or "shop/Deployment/web"
    karl_str at;      // an alias, or a JSON Pointer from the object
    bool with_values; // also what is deep in Helm values, where nothing tells of the pods
    bool with_lookalikes;
} karl_choice;

// Adds those that fit the choice. It is an error if a choice is made and none does.
bool karl_find_workloads(karl_call *call, const karl_source *source, karl_choice choice,
                         karl_workload_list *workloads);
// The same, where exactly one must be left. It looks in Helm values if there is nothing else.
bool karl_pick_workload(karl_call *call, const karl_source *source, karl_choice choice,
                        karl_workload *workload);

// The error that nothing fits the choice, with a hint at what would.
KARL_COLD bool karl_fail_no_workload(karl_call *call, const karl_source *source,
                                     karl_choice choice);

// The field that says how many pods it runs. Where it is left out, or the kind has none, a number
// that stands in no document; KARL_ABSENT if there is no such number, as for a DaemonSet.
const karl_value *karl_workload_replicas(karl_arena *arena, const karl_workload *workload);

// Fails if `found` ends with as many of the object's placements as one object may have.
bool karl_check_placement_count(karl_call *call, const karl_object *object,
                                const karl_workload_list *found);

// The pod spec at the `overlay` of its layout. The holder is NULL when memory ran out.
static inline karl_workload karl_overlay_of(karl_arena *arena, const karl_workload *workload) {
    karl_workload overlay = *workload;
    overlay.layout = &KARL_POD_SPEC_LAYOUT;
    overlay.holder = karl_path_to_keys(arena, workload->holder, workload->layout->overlay);
    return overlay;
}

// What `at` calls this placement.
void karl_workload_add_at(karl_buffer *out, const karl_workload *workload);

void karl_workload_locate(karl_call *call, const karl_workload *workload, karl_error *error);

#endif
