// Makes Kustomize's patches readable as placement, for lint. What comes out is no longer what the
// text holds, so it is not to be edited there.
#ifndef KARL_KUBE_PATCHES_H
#define KARL_KUBE_PATCHES_H

#include "kube/source.h"

// Adds the patches that objects hold as strings. Then puts in the place of each object that
// `is_patch` what it sets: without directives and deletions, and with its partial rules made whole.
bool karl_open_patches(karl_call *call, karl_source *source);

#endif
