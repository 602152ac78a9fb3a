// What the bindings call. SWIG reads this file, so each function exists in Python and in Lua.
//
// Every function has one shape. It takes its arguments as values, of which a null is an argument
// left out, and checks their types itself. It writes one value to `result`, or fails and leaves the
// error in `call`; the caller then discards whatever was written. All memory belongs to the call's
// arena, which the caller frees. The core keeps nothing between calls.
#ifndef KARL_H
#define KARL_H

#ifndef SWIG
#include "doc/sink.h"
#include "doc/value.h"
#endif

#define KARL_VERSION "0.2.0"

#define KARL_FUNCTION(name, ...) void karl_##name(karl_call *call, karl_sink *result, __VA_ARGS__)
typedef const karl_value *karl_arg;

// `rules` is text or a file (see doc/input.h), or lists of these.
// `options` is a map. Each function lists the names that it takes beside its definition, and
// refuses any other.

// The pod-spec fragment.
KARL_FUNCTION(compile, karl_arg rules, karl_arg options);
// The value of its `affinity`.
KARL_FUNCTION(affinity, karl_arg rules, karl_arg options);
// Either of those, as text.
KARL_FUNCTION(to_json, karl_arg rules, karl_arg options);
KARL_FUNCTION(to_yaml, karl_arg rules, karl_arg options);

// The canonical text of each rule, as it is or relaxed.
KARL_FUNCTION(parse, karl_arg rules, karl_arg relax);
// The canonical text of the rule that lang/builder.h describes.
KARL_FUNCTION(build, karl_arg description);
// The rules' text made canonical, with its comments, as bytes. These are UTF-8 with LF, unless
// `as_saved` asks for the encoding and line ends of the first input.
KARL_FUNCTION(format, karl_arg rules, karl_arg relax, karl_arg as_saved);

// A map for each finding about rules or a source. See api/lint.c for the options.
KARL_FUNCTION(lint, karl_arg subject, karl_arg options);

// A `source` is text, a file, a map, or lists of these. The options `name` and `at` choose among
// its workloads.

// The canonical text of each rule of one workload.
KARL_FUNCTION(decompile, karl_arg source, karl_arg options);
// A map for each workload, with its `rules` or its `error`.
KARL_FUNCTION(workloads, karl_arg source, karl_arg options);
// Each side is rules or a source. Also takes `labels`.
KARL_FUNCTION(equivalent, karl_arg first, karl_arg second, karl_arg options);
// A map for each workload whose placement differs. See api/diff.c for the options.
KARL_FUNCTION(diff, karl_arg old_source, karl_arg new_source, karl_arg options);

// Both also take `mode`, `labels`, `match_labels`, and `only_affinity`, which refuses other rules.

// For a text, its edited bytes: UTF-8, or with `as_saved` in its own encoding. For a host value,
// which only the host can copy, the steps of a JSON Patch whose paths are lists of keys and
// indexes. With `each`, plain rules are for every workload, as a policy's are.
KARL_FUNCTION(apply, karl_arg manifest, karl_arg rules, karl_arg options);
// The same for each workload in a list of texts. `$met` is true in a file that was only met in a
// folder, and may be no manifest. `changes` has for each its new bytes, an error, or a null. Beside
// it are the counts of `workloads`, those `matched`, and the `patches` and `templates` passed over.
KARL_FUNCTION(apply_files, karl_arg files, karl_arg rules, karl_arg options);
// The edit of the workload's object as a patch, in the `format` "json" or "merge".
KARL_FUNCTION(patch, karl_arg manifest, karl_arg rules, karl_arg options);

// Of the text of a KRM function's ResourceList: its functionConfig, and its bytes with `results`.
KARL_FUNCTION(krm_config, karl_arg resource_list);
KARL_FUNCTION(krm_report, karl_arg resource_list, karl_arg results);

// A `cluster` is a handle that one of these gave. It never changes, so threads may share it. The
// option `progress` is a function; see doc/host.h.

// The cluster, or an empty one for a null, with the objects of a list of sources. Each may also be
// a stream (doc/stream.h) or a table of kubectl's. Takes `default_constraints`, and the options of
// load/origin.h.
KARL_FUNCTION(cluster_add, karl_arg cluster, karl_arg sources, karl_arg options);
// The `kind`, `group`, `version`, `resource` and `is_custom` of each kind to list from a server:
// those that are `essential` to any answer, or else the others.
KARL_FUNCTION(cluster_kinds, karl_arg essential);
// The items of a server's `page` of that `kind`, cut down to what a cluster reads. They are bytes,
// ready to follow another item of a JSON list.
KARL_FUNCTION(cluster_snapshot, karl_arg kind, karl_arg page);
// Whether a question would take the subject for a workload of the cluster, as "shop/deploy/api".
KARL_FUNCTION(names_workload, karl_arg subject);
// Takes the options of load/generate.h, and `default_constraints`.
KARL_FUNCTION(cluster_generate, karl_arg options);
// `action` is "label", "taint", "cordon", "uncordon" or "remove"; see cluster/change.h.
KARL_FUNCTION(cluster_change, karl_arg cluster, karl_arg action, karl_arg targets,
              karl_arg changes);
// Its nodes, pods, namespaces and notes; or with `briefly` only how many there are.
KARL_FUNCTION(cluster_describe, karl_arg cluster, karl_arg briefly);
// What a picture needs of it; see whatif/overview.h, whose `key` is `color_by`.
KARL_FUNCTION(cluster_overview, karl_arg cluster, karl_arg color_by);
// Whether it has the pod "namespace/name".
KARL_FUNCTION(cluster_has_pod, karl_arg cluster, karl_arg name);
// Both take the options of api/cluster.h. Without a subject, `name` is a pod of the cluster.
KARL_FUNCTION(cluster_explain, karl_arg cluster, karl_arg subject, karl_arg options);
// Also takes `replicas` and `seed`. The report holds the `cluster` afterwards.
KARL_FUNCTION(cluster_place, karl_arg cluster, karl_arg subject, karl_arg options);

// The what-ifs. The first three take `seed`, and their reports hold the `cluster` afterwards.

// Takes the options of api/cluster.h, and `limit`.
KARL_FUNCTION(cluster_capacity, karl_arg cluster, karl_arg subject, karl_arg options);
// Takes `rules`, `name`, `namespace` and `runs`.
KARL_FUNCTION(cluster_deploy, karl_arg cluster, karl_arg source, karl_arg options);
// Takes those options, and `replicas`, `old`, `max_surge` and `max_unavailable`.
KARL_FUNCTION(cluster_rollout, karl_arg cluster, karl_arg source, karl_arg options);
// `targets` is a list; see cluster/change.h. Takes `each`, `delete`, `crash`, `rolling` and `runs`.
KARL_FUNCTION(cluster_drain, karl_arg cluster, karl_arg targets, karl_arg options);
KARL_FUNCTION(cluster_violations, karl_arg cluster, karl_arg options);
// Takes what cluster_explain does, and `limit`.
KARL_FUNCTION(cluster_suggest, karl_arg cluster, karl_arg subject, karl_arg options);
// Takes what cluster_place does, and `like`. The subject may be a null.
KARL_FUNCTION(cluster_grow, karl_arg cluster, karl_arg subject, karl_arg options);
// `targets` is a list, which may be empty. Takes `seed`.
KARL_FUNCTION(cluster_shrink, karl_arg cluster, karl_arg targets, karl_arg options);

// Each question gives a map; or a handle that holds it, if the host `unpacks_reports`. This gives
// the member of such a `report` that has the `key`, or for a null all of it.
KARL_FUNCTION(report_read, karl_arg report, karl_arg key);

// A handle with a webhook's settings: `policy`, `mode` and `deny`. It is no cluster.
KARL_FUNCTION(webhook, karl_arg options);
// A list: the answer to an AdmissionReview as JSON text, then the log and each series of
// webhook/event.h. `webhook` is such a handle, or a null. It fails only if `body` is no review.
KARL_FUNCTION(review, karl_arg body, karl_arg webhook);

#endif
