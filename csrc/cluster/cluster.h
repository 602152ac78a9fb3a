// A cluster: what the scheduler and the controllers know of nodes, pods and other objects.
//
// A host only ever gets a sealed cluster, which never changes. A change or a question works on a
// copy, which has tables of its own and shares all that they point to. Every string is a symbol,
// and pods share their labels, rules and demands, so a pod is a handful of ids.
//
// In the simulator, a function that fails without an error has run out of memory, perhaps in an
// arena other than the call's. karl_check_memory() makes that known to the call.
#ifndef KARL_CLUSTER_CLUSTER_H
#define KARL_CLUSTER_CLUSTER_H

#include "base/handle.h"
#include "base/intern.h"
#include "cluster/objects.h"
#include "cluster/release.h"
#include "kube/placement.h"

#define KARL_SYMBOLS(X)                                          \
    X(KARL_SYMBOL_EMPTY, "")                                     \
    X(KARL_SYMBOL_CPU, "cpu")                                    \
    X(KARL_SYMBOL_MEMORY, "memory")                              \
    X(KARL_SYMBOL_EPHEMERAL_STORAGE, "ephemeral-storage")        \
    X(KARL_SYMBOL_PODS, "pods")                                  \
    X(KARL_SYMBOL_DEFAULT, "default")                            \
    X(KARL_SYMBOL_DEFAULT_SCHEDULER, "default-scheduler")        \
    X(KARL_SYMBOL_ANY_ADDRESS, "0.0.0.0")                        \
    X(KARL_SYMBOL_TCP, "TCP")                                    \
    X(KARL_SYMBOL_HOSTNAME, "kubernetes.io/hostname")            \
    X(KARL_SYMBOL_RACK, "topology.kubernetes.io/rack")           \
    X(KARL_SYMBOL_ZONE, "topology.kubernetes.io/zone")           \
    X(KARL_SYMBOL_REGION, "topology.kubernetes.io/region")       \
    X(KARL_SYMBOL_NAMESPACE_NAME, "kubernetes.io/metadata.name") \
    X(KARL_SYMBOL_UNREACHABLE, "node.kubernetes.io/unreachable") \
    X(KARL_SYMBOL_CORDON, "node.kubernetes.io/unschedulable")

// The symbols that every cluster has.
enum { KARL_SYMBOLS(KARL_ENUMERATOR) };

typedef KARL_ARRAY(karl_id) karl_ids;

typedef struct {
    karl_id key, value;
} karl_label;

// Once kept in a cluster, in order of the keys' ids.
typedef KARL_ARRAY(karl_label) karl_label_set;

// A requirement, in symbols.
typedef struct {
    karl_id key;      // KARL_NO_ID for the node's name
    karl_operator op; // never KARL_EQUALS
    karl_ids values;  // in order, each once
    long long bound;
} karl_label_test;

// A selector, in symbols.
typedef struct {
    KARL_ARRAY(karl_label_test) tests;
    bool is_none;
} karl_matcher;

typedef struct {
    karl_id key, value;
    karl_name effect;
} karl_taint;

typedef KARL_ARRAY(karl_taint) karl_taints;

// Of a resource: CPU in thousandths, and others in units. Whole numbers, held as doubles because
// vector units can divide those.
typedef struct {
    karl_id name;
    double amount;
} karl_amount;

typedef KARL_ARRAY(karl_amount) karl_amounts;

static inline double karl_amount_of(const karl_amounts *amounts, karl_id name) {
    double found = 0;
    KARL_EACH (const karl_amount, amount, *amounts) {
        found = amount->name == name ? amount->amount : found;
    }
    return found;
}

typedef struct {
    karl_id name;
    karl_label_set labels;
    karl_taints taints;
    karl_amounts allocatable;
    karl_amounts images; // their sizes
    karl_ids features;   // that its kubelet declares, in order
    karl_release kubelet;
    enum {
        KARL_NODE_DUMPED, // so it has all the pods that it is going to get
        KARL_NODE_ADDED,  // to a cluster, whose DaemonSets then gave it pods
        KARL_NODE_GENERATED,
    } origin;
    karl_id model; // the name of the node that it is a copy of, or KARL_SYMBOL_EMPTY
    bool is_cordoned;
    bool has_unknown_capacity; // so everything fits
    bool is_deleted;           // until the copy is sealed
} karl_node;

typedef struct {
    karl_id address, protocol;
    uint32_t number;
} karl_host_port;

typedef KARL_ARRAY(karl_host_port) karl_host_ports;

enum {
    KARL_NEVER_PREEMPTS = 1 << 0,
    KARL_HAS_NO_PRIORITY = 1 << 1, // though it names a class, which is looked up as it is sealed
    KARL_IS_BEST_EFFORT = 1 << 2,
    KARL_HAS_DEADLINE = 1 << 3,
    KARL_RESTARTS_ALL_CONTAINERS = 1 << 4,
};

// What a pod asks of its node and of the scheduler, apart from its rules and volumes.
typedef struct {
    karl_amounts requests, limits; // none is 0
    double scored[2];          // CPU and memory, with defaults for the containers that request none
    double scored_incoming[2]; // the same before it is bound, when pod-level requests don't count
    karl_host_ports ports;
    karl_ids images;
    uint32_t container_count;
    karl_id scheduler_name, priority_class, runtime_class; // the last two may be empty
    int32_t priority;
    unsigned traits; // the bits above
    unsigned notes;  // see cluster/notes.h
} karl_demand;

// A demand that releases count differently.
typedef struct {
    karl_id id;
    const karl_demand *by_release; // from the oldest
} karl_varying_demand;

// What a dump says of a Pending pod.
typedef struct {
    karl_id nominated_node;           // a symbol, or KARL_NO_ID
    karl_id message;                  // the scheduler's, likewise
    karl_id namespace_name, workload; // the pod's
    enum {
        KARL_VERDICT_NONE,
        KARL_VERDICT_UNCHECKED,   // the scheduler found it unschedulable
        KARL_VERDICT_EXPLAINED,   // karl found no room for it either, in the cluster as it was
        KARL_VERDICT_UNEXPLAINED, // so something holds it back that karl can't see
    } verdict;
} karl_pod_status;

// What selectors see of a pod.
typedef struct {
    karl_id namespace_name;
    karl_label_set labels;
} karl_identity;

typedef struct {
    karl_id identity, rules, demand; // in the cluster's tables
    karl_id mounts, status;          // likewise; 0 for none
    uint32_t since;    // in Unix time: its start, or while it is Pending its creation; or KARL_NOW
    karl_id node_name; // where it runs, or KARL_NO_ID while it is Pending
    karl_id node;      // that node's index; KARL_NO_ID too if the cluster lacks it
    karl_id wanted_node; // the symbol in the `nodeName` of a new pod, or KARL_NO_ID
    karl_id daemon_node; // the one that its DaemonSet made it for, or KARL_NO_ID
    karl_id owner;       // its controller, as "namespace/Kind/name", or KARL_NO_ID
    karl_id workload;    // the symbol "Deployment/web", or KARL_NO_ID
    bool is_unready : 1; // though it has a node
    bool is_terminating : 1;
    bool is_preempted : 1; // and so terminating
    bool is_simulated : 1; // karl has bound it
    bool is_deleted : 1;   // a pod keeps its id in all later clusters
} karl_pod;

#define KARL_NOW UINT32_MAX

#define KARL_BLANK_POD                     \
    ((karl_pod){.since = KARL_NOW,         \
                .node_name = KARL_NO_ID,   \
                .node = KARL_NO_ID,        \
                .wanted_node = KARL_NO_ID, \
                .daemon_node = KARL_NO_ID, \
                .owner = KARL_NO_ID,       \
                .workload = KARL_NO_ID})

// A Service or a controller, whose selector the default spread constraints use.
typedef struct {
    karl_id namespace_name;
    karl_matcher selector;
    bool is_service;
} karl_pod_group;

// A note in words of its own. See cluster/notes.h.
typedef struct {
    unsigned code; // one of the KARL_NOTE bits
    karl_str message;
} karl_note;

typedef struct karl_pod_rules karl_pod_rules;

// Gives each of some symbols a place in an array.
typedef struct {
    karl_ids places; // by symbol; KARL_NO_ID for those without one
} karl_directory;

typedef struct karl_cluster {
    karl_handle handle;
    karl_arena tables;         // its own
    struct karl_store *shared; // and the arena in that, which later clusters keep alive:
    karl_arena *store;

    karl_intern symbols;
    KARL_ARRAY(bool) is_tested;  // by symbol: some selector of pods looks at this key
    KARL_ARRAY(karl_node) nodes; // when sealed, in order of name
    karl_directory node_directory;
    KARL_ARRAY(karl_pod) pods;
    karl_intern pod_names;  // "namespace/name", by pod
    karl_intern bare_names; // those that bare rules were placed under
    karl_intern identities;
    KARL_ARRAY(const karl_pod_rules *) rules; // the first is no rules at all
    KARL_ARRAY(karl_demand) demands;
    karl_intern demand_keys;
    KARL_ARRAY(karl_varying_demand) varying_demands;
    karl_intern mounts; // see cluster/storage.h
    KARL_ARRAY(karl_pod_status) statuses;
    KARL_ARRAY(karl_identity) namespaces; // every one that a pod is in, too
    karl_directory namespace_directory;
    KARL_ARRAY(karl_pod_group) groups;
    karl_directory group_directory;        // by "namespace/Kind/name"
    const karl_pod_rules *default_spreads; // the caller's, in place of each profile's; or NULL

    karl_intern object_keys;
    KARL_ARRAY(karl_stored_object) objects; // of all other types
    uint64_t listed_types; // a bit for each type that a source had, or was asked for

    karl_release release;                       // set as it is sealed
    karl_release given_release, server_release; // zeros if unknown

    uint32_t pod_count;        // without those that are gone
    karl_id default_namespace; // for a question that names none
    unsigned notes;
    bool lacks_nodes;        // it is from dumps that held no node, and so answers no question
    uint64_t unlisted_types; // a bit for each karl_object_type that a server refused to list
    KARL_ARRAY(karl_note) worded_notes;
    uint32_t unsound_count;
} karl_cluster;

// A copy of `parent`, or of an empty cluster for NULL. The call holds a reference. Or NULL.
karl_cluster *karl_cluster_copy(karl_call *call, const karl_cluster *parent);
// Puts the nodes in order and the pods on them, and settles the release. A copy may still change,
// and be sealed again.
bool karl_cluster_seal(karl_cluster *cluster);

static inline bool karl_cluster_exhausted(const karl_cluster *cluster) {
    return cluster->tables.exhausted || cluster->store->exhausted;
}

// Ends the work of a call. A failure that has set no error was a lack of memory.
static inline bool karl_check_memory(karl_call *call, bool has_worked) {
    if (!has_worked && call->error.code == KARL_NO_ERROR) {
        karl_arena_exhaust(&call->arena);
    }
    return has_worked;
}

// When memory runs out these give a harmless id, and the cluster is then exhausted.
karl_id karl_symbol(karl_cluster *cluster, karl_str text);
// The symbol for the parts joined by "/". `scratch` is for the moment.
karl_id karl_symbol_join(karl_cluster *cluster, karl_arena *scratch, const karl_str *parts,
                         size_t count);

static inline karl_str karl_symbol_text(const karl_cluster *cluster, karl_id symbol) {
    return cluster->symbols.strings.items[symbol];
}

static inline karl_id karl_directory_find(const karl_directory *directory, karl_id symbol) {
    return symbol < directory->places.count ? directory->places.items[symbol] : KARL_NO_ID;
}

bool karl_directory_put(karl_arena *arena, karl_directory *directory, karl_id symbol,
                        karl_id place);

// Each replaces an object of the same name. What a node points to is in the store.
bool karl_cluster_put_node(karl_call *call, karl_cluster *cluster, const karl_node *node);
// `name` is "namespace/name".
bool karl_cluster_put_pod(karl_call *call, karl_cluster *cluster, karl_str name,
                          const karl_pod *pod, karl_id *id);
// The first half of that: the id of the name, which if it is new is that of a deleted `model`.
bool karl_cluster_name_pod(karl_call *call, karl_cluster *cluster, karl_str name,
                           const karl_pod *model, karl_id *id);
bool karl_cluster_put_group(karl_cluster *cluster, karl_id name, karl_pod_group group);
void karl_cluster_remove_pod(karl_cluster *cluster, karl_id pod);

// These give KARL_NO_ID for what the cluster does not have.
karl_id karl_cluster_find_node(const karl_cluster *cluster, karl_str name);
karl_id karl_cluster_find_pod(const karl_cluster *cluster, karl_str name);
// Takes "name" or "namespace/name", with or without "pod/" before the name. Fails unless that is
// exactly one pod.
bool karl_cluster_pick_pod(karl_call *call, const karl_cluster *cluster, karl_str name,
                           karl_id *pod);

static inline karl_identity karl_identity_at(const karl_cluster *cluster, karl_id identity) {
    // Its labels, and then its namespace in the room of one more.
    karl_str bytes = cluster->identities.strings.items[identity];
    karl_label *labels = (karl_label *)(void *)bytes.data;
    uint32_t count = (uint32_t)(bytes.size / sizeof *labels) - 1;
    return (karl_identity){labels[count].key, {labels, count, count}};
}

static inline karl_id karl_namespace_of(const karl_cluster *cluster, const karl_pod *pod) {
    return karl_identity_at(cluster, pod->identity).namespace_name;
}

static inline const karl_demand *karl_demand_of(const karl_cluster *cluster, const karl_pod *pod) {
    return &cluster->demands.items[pod->demand];
}

static inline const karl_pod_status *karl_status_of(const karl_cluster *cluster,
                                                    const karl_pod *pod) {
    return &cluster->statuses.items[pod->status];
}

// Whether the cluster would have the objects of a type, if there were any.
static inline bool karl_cluster_lists(const karl_cluster *cluster, karl_object_type type) {
    return (cluster->listed_types & ~cluster->unlisted_types) >> type & 1;
}

static inline bool karl_cluster_has(const karl_cluster *cluster, karl_feature feature) {
    return karl_release_has(cluster->release, feature);
}

// "namespace/name".
static inline karl_str karl_pod_full_name(const karl_cluster *cluster, karl_id pod) {
    return cluster->pod_names.strings.items[pod];
}

static inline karl_str karl_pod_name(const karl_cluster *cluster, karl_id pod) {
    karl_str full = karl_pod_full_name(cluster, pod);
    karl_id home = karl_namespace_of(cluster, &cluster->pods.items[pod]);
    return karl_str_between(full.data + karl_symbol_text(cluster, home).size + 1,
                            karl_str_end(full));
}

#endif
