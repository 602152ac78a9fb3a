// Adds, replaces and removes rules in a workload, and changes nothing else. Doing an edit twice
// equals doing it once.
#ifndef KARL_KUBE_EDIT_H
#define KARL_KUBE_EDIT_H

#include "doc/draft.h"
#include "kube/placement.h"
#include "kube/workload.h"
#include "lang/program.h"

typedef enum {
    KARL_EDIT_ADD,
    KARL_EDIT_REPLACE,
    KARL_EDIT_REMOVE,
    KARL_EDIT_DEFAULT, // adds each rule only if the workload has none like it
} karl_edit_mode;

typedef struct {
    const karl_program *program; // of a policy, what karl_policy_rules_for() gave
    karl_selector labels; // what `self` means; without requirements, the workload's own selector
    karl_edit_mode mode;
    bool match_labels;               // write equalities as matchLabels
    bool skips_needless;             // add nothing that would make no difference to the scheduler
    const karl_placement *placement; // the workload's, if the caller has read it already
} karl_edit;

// A settled draft of the value at `base`, which is a step on the way to the workload's object, or
// that object. NULL on an error, which then has its place.
karl_draft *karl_edit_workload(karl_call *call, const karl_edit *edit,
                               const karl_workload *workload, const karl_path *base);
// Makes the edit in `root`, a draft of that value, which can then take those of other workloads.
bool karl_edit_draft(karl_call *call, const karl_edit *edit, const karl_workload *workload,
                     const karl_path *base, karl_draft *root);
// Points `workload` at an edited copy of its object, and gives the draft of that, or NULL.
const karl_draft *karl_edit_in_memory(karl_call *call, const karl_edit *edit,
                                      karl_workload *workload);
// The same, for a caller that only reads the placement afterwards. A string of YAML is not written
// anew, so what was in it keeps its place.
bool karl_edit_for_reading(karl_call *call, const karl_edit *edit, karl_workload *workload);

// The same, for the entries of a placement.
bool karl_edit_entries(karl_call *call, karl_edit_mode mode, const karl_placement *entries,
                       karl_workload *workload);

bool karl_rule_uses_self(const karl_rule *rule);
// Lowers rules for a workload, whose own selector is `self` unless `labels` has requirements. An
// error has its place.
bool karl_lower_for(karl_call *call, const karl_program *program, const karl_selector *labels,
                    const karl_workload *workload, karl_placement *placement);

// Makes each list of an operand what it is in `other`, another version of its holder, and leaves
// the operator's settings beside them alone. `holder` is the draft of its own.
void karl_draft_operand_lists(karl_arena *arena, const karl_workload *workload,
                              const karl_value *other, karl_draft *holder);

#endif
