// The annotations that hold rules, and `karl/at`, as the webhook, lint and the simulator read them.
#ifndef KARL_KUBE_ANNOTATION_H
#define KARL_KUBE_ANNOTATION_H

#include "doc/draft.h"
#include "kube/read.h"

#define KARL_RULES_KEY "karl/rules"
#define KARL_AT_KEY "karl/at"

// `owner` is an object or a template. KARL_ABSENT if it has no such annotation.
static inline const karl_value *karl_annotation(const karl_value *owner, karl_str key) {
    return karl_value_get(KARL_GET(KARL_GET(owner, "metadata"), "annotations"), key);
}

static inline const karl_value *karl_annotated_rules(const karl_value *owner) {
    return karl_annotation(owner, KARL_STR(KARL_RULES_KEY));
}

// Whether the placement has an annotation to itself, as each of a Plan's two may.
static inline bool karl_has_own_rules(const karl_workload *workload) {
    const char *key = workload->layout->rules_key;
    return key &&
           karl_annotation(workload->object->path->value, karl_str_of(key))->kind != KARL_NULL;
}

// The annotation of the object that holds the rules for this placement.
static inline const char *karl_rules_key(const karl_workload *workload) {
    return karl_has_own_rules(workload) ? workload->layout->rules_key : KARL_RULES_KEY;
}

static inline const karl_value *karl_workload_rules(const karl_workload *workload) {
    return karl_annotation(workload->object->path->value, karl_str_of(karl_rules_key(workload)));
}

bool karl_object_has_owner(const karl_object *object);
// Whether the object has `karl/rules` that are meant for it.
bool karl_object_is_annotated(const karl_object *object);
// Whether it is a pod or the like, whose placement can't change once it is stored.
bool karl_object_is_placed_once(const karl_object *object);
// Whether it is that or a Job, which keeps the pod template that it starts with.
bool karl_object_has_fixed_pods(const karl_object *object);

// The placement of the object that its `karl/rules` are about. An error has its place.
bool karl_pick_annotated(karl_call *call, const karl_object *object, karl_workload *workload);

// Whether the two are the same placement, of one object or of copies of it.
bool karl_is_same_place(const karl_workload *a, const karl_workload *b);

// Sets an annotation of `owner`, which is the object or a template in it, in a draft of the object.
// KARL_ABSENT removes it.
bool karl_draft_annotation(karl_call *call, const karl_object *object, karl_draft *draft,
                           const karl_path *owner, karl_str key, const karl_value *value);

// Sets each placement field of `workload` that differs in `holder`, in a draft of its object.
void karl_draft_placement(karl_arena *arena, const karl_workload *workload,
                          const karl_value *holder, karl_draft *object);

// What `self` means for the workload, both before and after it is stored. It may be empty.
bool karl_read_lasting_self(karl_call *call, const karl_workload *workload, karl_selector *self);
// What the object's own annotation asks of the workload.
bool karl_lower_object_rules(karl_call *call, const karl_workload *workload,
                             karl_placement *placement);

// Each of these points `workload` at an edited copy of its object. An error has its place.

// Adds the rules of the object's own annotation. `placement` is the workload's, before and after.
bool karl_add_object_rules(karl_call *call, karl_workload *workload, karl_placement *placement);
// Adds those on the templates around the pod spec, which each Job or pod gets as it is created.
// Sets `*annotation` to the last that it finds.
bool karl_add_template_rules(karl_call *call, karl_workload *workload,
                             const karl_value **annotation);

#endif
