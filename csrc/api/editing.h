// What the functions that edit manifests share.
#ifndef KARL_API_EDITING_H
#define KARL_API_EDITING_H

#include "api/arguments.h"
#include "kube/edit.h"
#include "kube/policy.h"

#define KARL_EDIT_OPTIONS "mode", "name", "at", "labels", "match_labels", "namespace"

typedef struct {
    karl_program program;
    karl_edit edit;
    karl_choice choice;
    karl_policy_context context;
    bool is_policy;    // so each workload that matches is edited, however many there are
    long long matched; // how many have got rules so far
} karl_edit_request;

bool karl_read_edit_request(karl_call *call, karl_arg rules, karl_arg options,
                            karl_edit_request *out);
// A settled draft of `value`, which is the whole manifest, or `object` if that is given.
karl_draft *karl_edit_each(karl_call *call, karl_edit_request *asked,
                           const karl_workload_list *workloads, const karl_value *value,
                           const karl_object *object);

#endif
