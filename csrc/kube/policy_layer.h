// What the cluster's policy has added to a workload: its entries, and their record in the
// annotation `karl/policy-added`. That is on the pod template, or on a pod itself.
//
// Each function that edits points the workload at a copy of its object.
#ifndef KARL_KUBE_POLICY_LAYER_H
#define KARL_KUBE_POLICY_LAYER_H

#include "kube/edit.h"
#include "kube/record.h"

#define KARL_POLICY_RECORD_KEY "karl/policy-added"

// Points a workload of a built-in kind at another version of its object.
bool karl_workload_move(karl_arena *arena, karl_workload *workload, const karl_value *value);

// Whether the annotation is there, whatever it holds.
bool karl_layer_is_on(const karl_workload *workload);
// Reads the placement of `recorded->workload`, and the layer's record. One that is damaged, or
// that the object only inherited, has no entries.
bool karl_layer_read(karl_call *call, karl_recorded *recorded);
// Takes out the record, and its entries but for those of `by_hand`.
bool karl_layer_take_off(karl_call *call, const karl_placement *by_hand, karl_recorded *recorded);
// Adds the entries of `rules`, and sets `recorded->record`, which is not written yet. If the pods
// have no labels, it passes over the rules about `self` and sets `*lacks_self`.
bool karl_layer_put_on(karl_call *call, const karl_program *rules, karl_edit_mode mode,
                       karl_recorded *recorded, bool *lacks_self);
// Gives a workload that has no layer the placement and the record of `from`, as they are spelt.
bool karl_layer_copy(karl_call *call, const karl_recorded *from, karl_workload *workload);

// Whether two versions of a workload have the same pod template, but for its placement.
bool karl_same_but_for_placement(karl_arena *arena, const karl_workload *a, const karl_workload *b);

#endif
