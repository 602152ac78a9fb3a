// The custom resources of the operators that karl knows, as one table. An operand is one set of
// like pods that an operator runs for such a resource, and a row describes it.
#ifndef KARL_KUBE_OPERATORS_H
#define KARL_KUBE_OPERATORS_H

#include "kube/placement.h"
#include "kube/workload.h"

// A row leaves out what does not apply. Its texts are of two sorts.
//
// A *field* is keys joined by dots, from the section, or after a "/" from the top of the object. Of
// "a|b" the first that is there counts, and "a,b" is both.
//
// A *pattern* is text in which $N is the object's name, $S its namespace, $G the section's name, $K
// its label strimzi.io/cluster and $A its label app.kubernetes.io/name. Labels and requests are
// patterns such as "a=$N,b=c". Of "a|b" the first whose parts are known counts.
typedef struct karl_operand_kind {
    const char *group;
    const char *kind;
    const char *section; // keys from the object; "*" is each item or member
    const char *needs;   // a field that must be set, or there is no such operand
    const char *holder;  // keys from the section
    const karl_layout *layout;
    const char *suffix; // a pattern: with the object's name, what a simulation calls it

    enum {
        KARL_COUNTED,
        KARL_UNCOUNTED, // the manifest doesn't say how many pods there are
        KARL_NO_PODS,   // it only holds placement for other operands
    } pods;
    int usual_count; // where `count` is absent; KARL_NO_COUNT if it is unknown then
    const char *count;
    const char *least, *most; // fields that bound the count
    const char *times;        // one that multiplies it
    const char *suspended_by;
    const char *mode; // a field that may say "daemonset" or "sidecar"

    const char *self;           // labels; without them, `self` is the user's
    const char *labels;         // more of the operator's
    const char *label_families; // parts of the keys of yet others, whose values karl doesn't know
    const char *user_labels;    // fields

    const char *container; // the name of the main one, which the holder's `containers` may patch
    const char *resources; // a field with those of that container
    const char *usual_requests, *usual_limits;
    enum { KARL_IF_ABSENT, KARL_IF_EMPTY, KARL_FOR_EACH_RESOURCE } usual;
    bool resources_win;            // over the patch
    const char *more_resources;    // fields, each with those of one more container
    const char *more_containers;   // a field with a list of them
    const char *sidecar;           // the usual requests of a container that the operator adds
    const char *sidecar_needs;     // a field that must be set for that
    const char *sidecar_resources; // a field that takes the place of those requests
    const char *ports;             // a field with those of the main container
    const char *priority_class;    // a field, if that is not the holder's priorityClassName
    const char *claims;            // a field with one claim template, or a list
    const char *disks;             // fields, each with one disk or a list of them
    const char *usual_disk;        // the size of one that it has unless the manifest says otherwise

    enum {
        KARL_INHERITS_NOTHING,
        KARL_INHERITS_ECK_DEFAULT, // any affinity takes its place
        KARL_INHERITS_KAFKA,       // its `pod`, unless the pool has one
        KARL_INHERITS_ROOK_ALL,    // each field that it lacks, and the tolerations
        KARL_INHERITS_ROOK_OSD,    // the same, but node affinities add up too
    } inherits;
    // Adds the rules that the operator makes. See kube/operator_rules.h.
    bool (*add_rules)(karl_call *call, const karl_workload *workload, karl_placement *placement);
    const char *unmodelled; // a field whose effect on placement karl doesn't know
} karl_operand_kind;

enum { KARL_NO_COUNT = -1 };

typedef struct karl_operand {
    const karl_operand_kind *kind;
    karl_value self;   // a mapping of labels
    karl_value labels; // all that its pods are known to have
    bool runs_on_each_node;
    bool has_no_pods;         // as a Kafka has none beside its node pools
    const karl_object *kafka; // of a node pool, if the source has it
} karl_operand;

// Whether it is Rook's `all` or one of its helpers, which rules about `self` are not meant for.
static inline bool karl_operand_is_selfless(const karl_workload *workload) {
    const karl_operand *operand = workload->operand;
    return operand && !operand->kind->self && operand->kind->pods != KARL_COUNTED;
}

// Whether it is the brokers of a Kafka, which node pools may stand in for.
static inline bool karl_operand_is_kafka(const karl_operand *operand) {
    return strcmp(operand->kind->section, "spec.kafka") == 0;
}

bool karl_is_operated(const karl_object *object);
// Adds a workload for each operand of the object.
bool karl_find_operands(karl_call *call, const karl_object *object, karl_workload_list *found);
// Tells the Kafkas and node pools among `found` of each other.
bool karl_link_node_pools(karl_call *call, const karl_source *source,
                          const karl_workload_list *found);

const karl_path *karl_operand_section(const karl_workload *workload);
// The value of a field, or KARL_ABSENT. `field` holds no ",", and its data may be NULL.
const karl_value *karl_operand_get(const karl_workload *workload, karl_str field);
// The same for a column of its row, which may be NULL.
static inline const karl_value *karl_operand_field(const karl_workload *workload,
                                                   const char *field) {
    return field ? karl_operand_get(workload, karl_str_of(field)) : &KARL_ABSENT;
}
// Whether that field is there, and neither false nor an empty list.
bool karl_operand_is_set(const karl_workload *workload, const char *field);

// Fails if a value of the object is too large for each of many operands to get a copy.
bool karl_check_shared(karl_call *call, const karl_object *object, const karl_value *value);

// Loops `part` over the parts of `text` between `mark`s. A text whose data is NULL has none.
#define KARL_EACH_PART(part, text, mark)                                                 \
    for (karl_str part = (text), part##_rest = karl_str_cut(&(part), mark); (part).data; \
         (part) = part##_rest, part##_rest = karl_str_cut(&(part), mark))

static inline karl_str karl_column(const char *text) {
    return text ? karl_str_of(text) : (karl_str){0};
}

#endif
