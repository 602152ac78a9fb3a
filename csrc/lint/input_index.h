// Finds the workloads of the input that a rule may select, so that each rule need not try them all.
#ifndef KARL_LINT_INPUT_INDEX_H
#define KARL_LINT_INPUT_INDEX_H

#include "lint/survey.h"

// Places in the survey's `inputs`, in order: at least those whose answer to `set` is `least` or
// surer, in the namespace `home`, or in any if that is NULL. A lack of memory shows in the call's
// arena.
karl_ids karl_inputs_near(karl_linter *linter, const karl_selector_set *set, const karl_str *home,
                          karl_answer least);

#endif
