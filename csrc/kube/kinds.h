// Where each kind of object keeps its placement.
#ifndef KARL_KUBE_KINDS_H
#define KARL_KUBE_KINDS_H

#include "doc/names.h"
#include "kube/source.h"

typedef enum {
    KARL_FIELD_NODE_SELECTOR,
    KARL_FIELD_AFFINITY,
    KARL_FIELD_TOLERATIONS,
    KARL_FIELD_SPREAD,
    KARL_FIELD_COUNT,
} karl_field;

enum { KARL_AFFINITY_COUNT = 3 };
// nodeAffinity, podAffinity and podAntiAffinity.
extern const karl_name KARL_AFFINITY_FIELDS[KARL_AFFINITY_COUNT];

// How a mapping, the holder, stores the four fields of a placement.
typedef struct {
    karl_name fields[KARL_FIELD_COUNT]; // KARL_NO_NAME for one that it has no room for
    bool is_affinity;                   // nodeAffinity and its siblings stand in the holder itself
    karl_name labels;      // the holder's field with the pods' labels; else they are in metadata
    const char *alias;     // what `at` calls it, beside its JSON Pointer
    const char *rules_key; // an annotation with rules for this placement alone, or NULL

    // Of operators.
    const karl_name *affinities; // what it has for KARL_AFFINITY_FIELDS, if not those
    bool nests_in_affinity;      // nodeSelector and tolerations stand in `affinity`
    bool spreads_add_labels;     // a spread constraint may have additionalLabelSelectors
    bool needs_containers;       // the schema demands that list, if only an empty one
    const char *overlay;         // keys to a pod spec whose lists take the place of the holder's
} karl_layout;

static inline const karl_name *karl_affinity_fields_of(const karl_layout *layout) {
    return layout->affinities ? layout->affinities : KARL_AFFINITY_FIELDS;
}

extern const karl_layout KARL_POD_SPEC_LAYOUT;
extern const karl_layout KARL_AFFINITY_LAYOUT;
// An affinity with the other fields beside its own, as Rook has it.
extern const karl_layout KARL_FLAT_LAYOUT;
// A Forklift Plan's migrated VMs, and its conversion pods.
extern const karl_layout KARL_PLAN_LAYOUTS[2];

typedef enum {
    KARL_RUNS_ONE,
    KARL_RUNS_COUNT, // as many as the field `count` says, and 1 without it
    KARL_RUNS_ON_EACH_NODE,
    KARL_RUNS_PLAN, // one for each item of the list `count`
} karl_runs;

typedef struct {
    const char *group;
    karl_str kind;
    const char *holder; // keys joined by dots
    karl_runs runs;
    const char *count;
} karl_kind_info;

// NULL for a kind that is not built in.
const karl_kind_info *karl_kind_of(const karl_object *object);
// The field that says how many pods run at once, or KARL_ABSENT. For a Job that is the smaller of
// `parallelism` and `completions`.
const karl_value *karl_kind_count(karl_arena *arena, const karl_kind_info *kind,
                                  const karl_object *object);
// Follows keys that are joined by dots. NULL when memory ran out.
const karl_path *karl_path_to_keys(karl_arena *arena, const karl_path *path, const char *keys);
const karl_value *karl_value_at_keys(const karl_value *value, karl_str keys);

#endif
