// The `source` argument of a call: the Kubernetes objects in texts, files and host values.
#ifndef KARL_KUBE_SOURCE_H
#define KARL_KUBE_SOURCE_H

#include "doc/path.h"
#include "doc/text.h"

// Any mapping that stands where an object can, so a fragment or a Helm values file too.
typedef struct {
    karl_text *text;       // NULL for a host value
    const karl_path *path; // from the text's roots, or from the host value
    karl_str group, kind;  // an item of a typed list has the list's
    karl_str name, namespace_name;
    bool has_group;      // apiVersion is given
    bool was_snake_case; // so `path` leads to a converted copy
    bool is_edited;      // a copy, by an edit that found no stray field and adds none
    bool is_values;      // of a Helm chart, as a whole
    bool is_met;         // lint came upon its file in a folder
    bool is_patch;       // these two are known only after karl_mark_patches()
    bool gets_labels;    // for its pods, from Kustomize
} karl_object;

typedef struct {
    KARL_ARRAY(karl_object) objects;
    KARL_ARRAY(const karl_value *) lists; // the mappings whose `items` were opened
    KARL_ARRAY(karl_text *) texts;
} karl_source;

// Adds the objects of `argument` to `source`, which starts as zeros. Lists are opened.
bool karl_source_read(karl_call *call, const karl_value *argument, karl_source *source);
// Adds the objects at `path`. `context` gives their text, and the group and kind of those that
// name none.
bool karl_source_add(karl_call *call, const karl_object *context, const karl_path *path,
                     karl_source *source);

// For a YAML list that ends with `text`, before its kind.
KARL_COLD bool karl_fail_cut_short(karl_call *call, karl_text *text);

// "Deployment/web", safe to print. NULL for an object without a kind or name.
const char *karl_object_title(karl_call *call, const karl_object *object);
// If the error's origin lies in the object, gives it its place. `near` says where to look first,
// as an alias puts one value in several places.
void karl_object_locate(karl_call *call, const karl_object *object, const karl_path *near,
                        karl_error *error);

#endif
