#include "kube/edit.h"

bool karl_edit_in_memory(karl_call *call, const karl_edit *edit, karl_workload *workload) {
    (void)edit, (void)workload;
    return karl_fail(call, KARL_CANNOT_EDIT, NULL, "rules can't be added to a workload yet");
}
