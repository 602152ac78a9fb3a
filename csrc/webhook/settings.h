// What a webhook was told as it started. A host keeps it as a handle, so a policy is parsed once.
#ifndef KARL_WEBHOOK_SETTINGS_H
#define KARL_WEBHOOK_SETTINGS_H

#include "kube/admission.h"

typedef struct {
    karl_cluster_policy policy;
    bool denies_errors; // those of lint
} karl_webhook_settings;

// Keeps a copy of `settings`, whose policy has been checked. The call holds the handle. NULL when
// memory ran out.
karl_handle *karl_webhook_keep(karl_call *call, const karl_webhook_settings *settings);
// NULL if the value is no such handle.
const karl_webhook_settings *karl_webhook_settings_of(const karl_value *value);

#endif
