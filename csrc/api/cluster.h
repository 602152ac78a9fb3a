// What the functions on clusters share.
#ifndef KARL_API_CLUSTER_H
#define KARL_API_CLUSTER_H

#include "api/subject.h"
#include "whatif/whatif.h"

// A cluster to ask a question of.
bool karl_read_cluster(karl_call *call, karl_arg argument, const karl_cluster **cluster);
// A copy of that cluster, or NULL.
karl_cluster *karl_read_cluster_copy(karl_call *call, karl_arg argument);

// Reads what is to be placed: at least one template. Adds a source's Services and Namespaces to the
// copy too, so call it before making a state. Of a Plan it takes the target, unless `at` is given.
//
// The subject may also name a workload of the cluster, as "shop/deploy/api".
//
// Beside the options of karl_read_subjects(), these count: `namespace`, for workloads that name
// none; `requests`, for pods without containers; and `replicas`. Bare rules are named by `name`,
// and without `labels` have the label app=NAME.
bool karl_read_templates(karl_call *call, karl_cluster *cluster, karl_arg subject, karl_arg options,
                         karl_templates *templates);
// The same for a release, which is never bare rules.
bool karl_read_release(karl_call *call, karl_cluster *cluster, karl_arg source, karl_arg options,
                       karl_templates *templates);
// Passes over workloads that have no strategy, and so over their faults too.
bool karl_read_templates_with_strategy(karl_call *call, karl_cluster *cluster, karl_arg subject,
                                       karl_arg options, karl_templates *templates);
// Fails, and lists them, if there are several.
bool karl_check_one_template(karl_call *call, const karl_cluster *cluster,
                             const karl_templates *templates);

// The one pod that a question is about: the next of a workload, which is not made yet, or one of
// the cluster's own, named by the option `name` or by the subject itself.
bool karl_read_one_pod(karl_call *call, karl_cluster *cluster, karl_arg subject, karl_arg options,
                       karl_asked_pod *asked);

#endif
