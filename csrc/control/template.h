// Makes the pods of a workload, or of bare rules, as its controller would.
#ifndef KARL_CONTROL_TEMPLATE_H
#define KARL_CONTROL_TEMPLATE_H

#include "cluster/pod_spec.h"
#include "cluster/workloads.h"
#include "control/claims.h"
#include "control/strategy.h"
#include "kube/operators.h"
#include "kube/subject.h"
#include "load/fingerprint.h"

typedef struct {
    karl_str name;              // for bare rules, and workloads that have none
    karl_id namespace_name;     // likewise
    const karl_value *requests; // of pods whose source has no containers
    long long replicas;         // in place of the workload's own count, unless it is negative
    karl_str revision;          // the value of its pods' label, if that is not to be looked up
    const struct karl_inventory *inventory; // of a Plan's VMs, or NULL
    unsigned notes;                         // of its source as a whole
    const karl_stored_workload *record;     // see karl_record_early(); or NULL
} karl_template_options;

typedef enum { KARL_CREATE, KARL_UPDATE, KARL_SCALE, KARL_UNCHANGED } karl_action;

// What applying a template does to the workload of its name. See control/compare.h.
typedef struct {
    karl_action action;
    karl_ids pods;     // that the workload has
    karl_str refusal;  // why the API server refuses the change; else its data is NULL
    karl_id elsewhere; // another namespace that has it, if this one has not; or KARL_SYMBOL_EMPTY
    bool is_stored;    // the cluster has its object, and not only its pods
    bool is_assumed;   // to be an update, for want of that
    bool is_restart;
    unsigned notes; // that put a yes in doubt, even if no pod is made
} karl_change_of_workload;

typedef struct karl_controller karl_controller;

typedef struct {
    const karl_subject *subject;
    const karl_controller *controller;
    karl_placement placement; // the subject's, and after those the tolerations that Kubernetes adds
    karl_str name;
    karl_template_options options;
    karl_fingerprint fingerprint;
    karl_str revision_label; // if the cluster has pods of this template; else its data is NULL
    karl_change_of_workload change;
    karl_strategy strategy;
    karl_pod pod;       // what all of its pods share
    uint32_t count;     // how many it wants; for a DaemonSet, see karl_template_count()
    bool has_own_count; // its manifest gives one
    bool is_daemon_set;
    bool keeps_name;   // its one pod has its name, and replaces a pod with that name
    bool rules_differ; // from pod to pod, through matchLabelKeys
    karl_volume_template volumes;
    karl_str standing_refusal; // why admission refuses all its pods; else its data is NULL
    karl_str refusal;          // why its last pod was not made; else its data is NULL
    uint32_t made;
    uint32_t ordinal;      // the next to try in a name
    karl_ids daemon_nodes; // the indexes of those that a DaemonSet wants a pod on
    KARL_ARRAY(struct karl_launcher) launchers; // of its VMs
    const struct karl_launcher *launcher;       // the next of those, or NULL
} karl_template;

typedef KARL_ARRAY(karl_template) karl_templates;

static inline const karl_value *karl_template_object(const karl_template *template) {
    const karl_object *object = template->subject->workload.object;
    return object ? object->path->value : &KARL_ABSENT;
}

static inline karl_runs karl_template_runs(const karl_template *template) {
    const karl_kind_info *kind = template->subject->workload.kind;
    const karl_operand *operand = template->subject->workload.operand;
    if (operand) {
        return operand->runs_on_each_node ? KARL_RUNS_ON_EACH_NODE : KARL_RUNS_COUNT;
    }
    return kind ? kind->runs : KARL_RUNS_ONE;
}

// The pod spec, where there is one.
static inline const karl_value *karl_template_spec(const karl_template *template) {
    const karl_workload *workload = &template->subject->workload;
    return workload->object && karl_template_runs(template) != KARL_RUNS_PLAN
               ? workload->holder->value
               : &KARL_ABSENT;
}

// Adds the workload's rules and its controller's selector to the copy. An error has its place.
bool karl_template_read(karl_call *call, karl_cluster *cluster, const karl_subject *subject,
                        const karl_template_options *options, karl_template *template);
// Its last step, which sets the pod's rules and demand.
bool karl_template_admit(karl_call *call, karl_cluster *cluster, karl_template *template,
                         karl_pod_spec *spec);
// Fails where karl_template_read() would for a workload whose rules are sound, at a fraction of its
// cost. `scratch` is any cluster that is no longer needed.
bool karl_template_check(karl_call *call, karl_cluster *scratch, const karl_subject *subject);
// Reads only `count`. An error has no place.
bool karl_template_read_count(karl_call *call, const karl_subject *subject, uint32_t *count);
// Finds a DaemonSet's nodes, and so its `count`. Does nothing for other kinds.
bool karl_template_count(karl_simulation *sim, karl_template *template);
// Adds its next pod, Pending, under a name that is free. This may go on past `count`, except for a
// DaemonSet whose `pod` names no `daemon_node`. If admission refuses it, `*pod` is KARL_NO_ID and
// `refusal` says why.
bool karl_template_add_pod(karl_simulation *sim, karl_template *template, karl_id *pod);

// For a controller that `runs_virtual_machines`, this takes the place of reading a pod spec and
// admitting it. It lowers `count` to the VMs that run.
bool karl_read_launchers(karl_call *call, karl_cluster *cluster,
                         const karl_template_options *options, karl_template *template);

// Each of the rest does nothing for other templates, or gives "".

// Makes the template that of its next VM. After a Plan's last comes its first again.
void karl_turn_to_next_vm(karl_template *template);
// Those that a Plan gives that VM.
karl_str karl_template_vm_name(const karl_template *template);
karl_str karl_template_vm_id(const karl_template *template);
// Records the VM of a pod that has just been made, and stops the launcher that a dump has for it.
void karl_start_vm(karl_state *state, const karl_template *template, karl_id pod);

#endif
