// What `kubectl apply` leaves in an object about the manifest that it was given.
#ifndef KARL_KUBE_APPLIED_H
#define KARL_KUBE_APPLIED_H

#include "kube/record.h"

// The entries that the applied manifest itself has, as far as the object tells. `manager` is the
// field manager of the update that brings the object, or empty. False only if memory ran out.
bool karl_read_applied_entries(karl_call *call, const karl_recorded *recorded, karl_str manager,
                               karl_placement *entries);

// The item of `managedFields` for this manager and operation, or KARL_ABSENT.
const karl_value *karl_managed_fields(const karl_value *object, karl_str manager,
                                      karl_str operation);

#endif
