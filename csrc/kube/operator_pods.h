// The pods of an operand: their name, labels and count.
//
// A lack of memory shows in the arena.
#ifndef KARL_KUBE_OPERATOR_PODS_H
#define KARL_KUBE_OPERATOR_PODS_H

#include "doc/draft.h"
#include "kube/operators.h"

// "" where the object has no such label.
karl_str karl_object_label(const karl_object *object, karl_str key);

// Sets the `self` and `labels` of the workload's operand.
bool karl_operand_find_labels(karl_arena *arena, const karl_workload *workload,
                              karl_operand *operand);
// Sets each "key=value" of a pattern, which may be NULL, in a mapping. `home` is the namespace of
// an object that names none, and may be empty. False if one is left out for an unknown part.
bool karl_operand_set_pairs(karl_arena *arena, const karl_workload *workload, const char *pattern,
                            karl_str home, karl_draft *map);
// Sets each member of `members`, if that is a mapping, in `map`.
void karl_draft_set_members(karl_arena *arena, karl_draft *map, const karl_value *members);

// The object's name, and what tells this operand from its others.
karl_str karl_operand_name(karl_arena *arena, const karl_workload *workload);

// How many pods there are, or KARL_NO_COUNT. If that is because a field holds no count, `*fault` is
// that field's value; else NULL.
long long karl_operand_count(const karl_workload *workload, const karl_value **fault);

#endif
