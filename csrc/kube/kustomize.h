// Knows a Kustomize patch from a whole object: surely by the kustomization that names its file, and
// else by what no whole object would lack or have.
#ifndef KARL_KUBE_KUSTOMIZE_H
#define KARL_KUBE_KUSTOMIZE_H

#include "base/intern.h"
#include "kube/source.h"

// The files that kustomizations name, by their plain paths. All zeros knows of none.
typedef struct {
    karl_intern patches, resources;
    karl_intern labelled; // the resources whose pods get more labels
} karl_referrers;

// Learns from the kustomizations among the files of a source argument. One that can't be read
// teaches nothing, so this fails only for want of memory.
bool karl_referrers_read(karl_call *call, const karl_value *argument, karl_referrers *referrers);
// Sets `is_patch` and `gets_labels` in each object.
bool karl_mark_patches(karl_call *call, const karl_referrers *referrers, karl_source *source);

// Whether the object is a kustomization, which need not have a kind.
bool karl_is_kustomization(const karl_object *object);
// Whether the key is one of a strategic merge patch's own, such as `$patch`.
bool karl_is_patch_directive(karl_str key);
// Whether the mapping is a step of a JSON Patch.
bool karl_is_patch_operation(const karl_value *map);

#endif
