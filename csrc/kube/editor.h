// What the parts of an edit share. Private to kube.
#ifndef KARL_KUBE_EDITOR_H
#define KARL_KUBE_EDITOR_H

#include "kube/edit.h"
#include "kube/equivalent.h"

typedef struct {
    karl_call *call;
    const karl_edit *edit;
    const karl_workload *workload;
    karl_canon canon;
    karl_draft *holder;
    karl_placement old;
    karl_placement wanted;
    const karl_value *wanted_fields; // as a pod-spec fragment
} karl_editor;

// The keys from a pod spec to a list, ended by KARL_NO_NAME.
const karl_name *karl_keys_of_list(karl_list_id list);
karl_field karl_field_of_list(karl_list_id list);

typedef struct {
    karl_name names[4];
    size_t count; // 0 where there is no room for the list
} karl_list_keys;

// The keys from a holder to a list.
karl_list_keys karl_keys_in_layout(const karl_layout *layout, karl_list_id list);
// The draft of that list, or NULL. It and its parents go if the edit leaves them empty.
karl_draft *karl_draft_list(karl_arena *arena, karl_draft *holder, karl_list_keys keys);
// The same in the workload that is being edited.
karl_draft *karl_editor_list(karl_editor *editor, karl_list_id list);
// The same list in `wanted_fields`.
const karl_value *karl_editor_wanted_list(const karl_editor *editor, karl_list_id list);

// Sets `missing` to the rules that the workload, whose placement is `old`, has none like.
bool karl_find_missing_rules(karl_call *call, const karl_edit *edit, const karl_workload *workload,
                             const karl_placement *old, karl_rules *missing);
// Takes out of `wanted` what would make no difference beside `old`.
bool karl_drop_needless(karl_editor *editor);

// These three are for an operand.
bool karl_check_operand_has_field(karl_call *call, const karl_workload *workload,
                                  const karl_rule *rule);
// Adds to `wanted` the inherited rules that it would displace, and to `fields` a bit for each of
// theirs.
bool karl_keep_inherited(karl_editor *editor, unsigned *fields);
// The draft of the mapping that holds the list. If that is not the holder, `*layout` is set to its.
karl_draft *karl_operand_holder_of(karl_editor *editor, karl_list_id list,
                                   const karl_layout **layout);

// Edits a list entry by entry. A lack of memory shows in the arena.
void karl_edit_list(karl_editor *editor, karl_list_id list);
// Required node terms are ORed, so a rule goes into each of them, or comes out of each.
bool karl_add_required_nodes(karl_editor *editor);
bool karl_remove_required_nodes(karl_editor *editor);

// karl_edit_draft(), where the way to the holder leads through a string of YAML.
bool karl_edit_embedded(karl_call *call, const karl_edit *edit, const karl_workload *workload,
                        const karl_path *base, karl_draft *root);

#endif
