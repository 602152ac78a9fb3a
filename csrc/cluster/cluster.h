// A cluster: what the scheduler and the controllers know of nodes, pods and other objects.
//
// A host only ever gets a sealed cluster, which never changes. A change or a question works on a
// copy, which shares all that it does not change; see base/paged.h. Every string is a symbol, and
// pods share their labels, rules and demands, so a pod is a handful of ids.
//
// In the simulator, a function that fails without an error has run out of memory, perhaps in an
// arena other than the call's. karl_check_memory() makes that known to the call.
#ifndef KARL_CLUSTER_CLUSTER_H
#define KARL_CLUSTER_CLUSTER_H

#include "base/handle.h"
#include "base/paged.h"
#include "cluster/objects.h"
#include "cluster/release.h"
#include "doc/sink.h"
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

static inline bool karl_pod_is_pending(const karl_pod *pod) {
    return pod->node_name == KARL_NO_ID && !pod->is_deleted && !pod->is_terminating;
}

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
    karl_paged places; // by symbol: its place plus one, or 0
} karl_directory;

typedef struct karl_cluster {
    karl_handle handle;
    struct karl_layer *table_layer, *store_layer; // which later clusters keep alive
    karl_arena own;                               // for its lists of pages
    karl_pager tables;
    karl_arena *store; // for all that the tables point to
    // Made by the first question that needs them.
    _Atomic(karl_handle *) kept_baseline;      // see sched/baseline.h
    _Atomic(karl_handle *) kept_after_backlog; // a cluster; see control/backlog.h
    karl_handle *older_baseline; // that of the cluster that it is a question's copy of, or NULL

    karl_paged_intern symbols;
    karl_paged_intern shared_bytes;    // see karl_cluster_share()
    karl_paged is_tested;              // by symbol: some selector of pods looks at this key
    KARL_ARRAY(const karl_node) nodes; // when sealed, in order of name
    karl_handle *node_array;           // which holds those, and which copies share
    karl_directory node_directory;
    karl_paged pods;
    karl_paged_intern pod_names;  // "namespace/name", by pod
    karl_paged_intern bare_names; // those that bare rules were placed under
    karl_paged_intern identities;
    karl_paged rules;            // the first is no rules at all
    karl_paged_intern rule_keys; // all that the rules of a dump's pod depend on
    karl_paged rules_by_key;
    karl_paged demands;
    karl_paged_intern demand_keys;
    karl_paged varying_demands;
    karl_paged_intern mounts; // see cluster/storage.h
    karl_paged statuses;
    karl_paged namespaces; // every one that a pod is in, too
    karl_directory namespace_directory;
    karl_paged groups;
    karl_directory group_directory;        // by "namespace/Kind/name"
    const karl_pod_rules *default_spreads; // the caller's, in place of each profile's; or NULL

    karl_paged_intern object_keys;
    karl_paged objects;     // of all other types
    uint64_t stored_types;  // a bit for each type that has been among those
    uint64_t changed_types; // and for each that this call has put; a DaemonSet's pod counts as one
    uint64_t listed_types;  // a bit for each type that a source had, or was asked for

    karl_release release;                       // set as it is sealed
    karl_release given_release, server_release; // zeros if unknown

    uint32_t sealed_nodes, sealed_demands; // how many there were then
    const struct karl_cluster *asked;      // the cluster that this call was asked about
    const struct karl_state *baseline;     // that one's
    const struct karl_backlog *backlog;    // likewise

    uint32_t pod_count;         // without those that are gone
    uint32_t pending_count;     // of those that are Pending
    uint32_t stray_count;       // of those that run on a node that the cluster lacks
    uint32_t terminating_count; // of those that are terminating
    karl_id default_namespace;  // for a question that names none
    unsigned notes;
    bool has_unchecked_verdicts; // among its statuses
    bool lacks_nodes;            // it is from dumps that held no node, and so answers no question
    uint64_t unlisted_types;     // a bit for each karl_object_type that a server refused to list
    KARL_ARRAY(karl_note) worded_notes;
    uint32_t unsound_count;
} karl_cluster;

// A copy of `parent`, or of an empty cluster for NULL. The call holds a reference. Or NULL.
karl_cluster *karl_cluster_copy(karl_call *call, const karl_cluster *parent);
// Puts the nodes in order and the pods on them, and settles the release. A copy may still change,
// and be sealed again.
bool karl_cluster_seal(karl_cluster *cluster);

// Writes a sealed copy to the host. It must not change afterwards.
bool karl_cluster_hand_over(karl_call *call, karl_cluster *cluster, karl_sink *sink, karl_name key);

static inline bool karl_cluster_exhausted(const karl_cluster *cluster) {
    return cluster->own.exhausted || cluster->tables.arena->exhausted || cluster->store->exhausted;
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

// KARL_NO_ID for text that no object of the cluster has.
static inline karl_id karl_find_symbol(const karl_cluster *cluster, karl_str text) {
    return karl_paged_find(&cluster->symbols, text);
}

static inline karl_str karl_symbol_text(const karl_cluster *cluster, karl_id symbol) {
    return karl_paged_string(&cluster->symbols, symbol);
}

// For one of its other tables of strings. KARL_NO_ID when memory ran out.
static inline karl_id karl_cluster_intern(karl_cluster *cluster, karl_paged_intern *table,
                                          karl_str bytes) {
    return karl_paged_keep(&cluster->tables, table, cluster->store, bytes);
}

// A copy in the store that all equal bytes share, so that a change and its reverse leave nothing
// behind. NULL when memory ran out.
void *karl_cluster_share(karl_cluster *cluster, const void *bytes, size_t size);

// As KARL_DETACH(), for items without padding that will not change.
#define KARL_SHARE(cluster, array)                                                             \
    ((array)->items =                                                                          \
         karl_cluster_share(cluster, (array)->items, (array)->count * sizeof *(array)->items), \
     (array)->capacity = (array)->count = (array)->items ? (array)->count : 0)

static inline karl_id karl_directory_find(const karl_directory *directory, karl_id symbol) {
    return symbol < directory->places.count
               ? *(const karl_id *)karl_paged_at(&directory->places, symbol, sizeof symbol) - 1
               : KARL_NO_ID;
}

static inline bool karl_directory_put(karl_pager *pager, karl_directory *directory, karl_id symbol,
                                      karl_id place) {
    karl_id number = place + 1;
    return KARL_PAGED_PUT(pager, &directory->places, symbol, number);
}

// Each replaces an object of the same name. What a node points to is copied.
bool karl_cluster_put_node(karl_call *call, karl_cluster *cluster, const karl_node *node);
// `name` is "namespace/name".
bool karl_cluster_put_pod(karl_call *call, karl_cluster *cluster, karl_str name,
                          const karl_pod *pod, karl_id *id);
// The first half of that: the id of the name, which if it is new is that of a deleted `model`.
bool karl_cluster_name_pod(karl_call *call, karl_cluster *cluster, karl_str name,
                           const karl_pod *model, karl_id *id);
bool karl_cluster_put_group(karl_cluster *cluster, karl_id name, karl_pod_group group);
// The nodes to write to, which may be a new array. NULL when memory ran out.
karl_node *karl_cluster_edit_nodes(karl_cluster *cluster);
// Whether it has the very nodes of a cluster that it comes from, but for their taints.
bool karl_cluster_has_nodes_of(const karl_cluster *cluster, const karl_cluster *older);
// These do nothing when memory runs out.
void karl_cluster_set_node(karl_cluster *cluster, karl_id id, const karl_node *node);
void karl_cluster_set_pod(karl_cluster *cluster, karl_id id, const karl_pod *pod);
void karl_cluster_remove_pod(karl_cluster *cluster, karl_id pod);
// The first pod from `id` on that has changed since an older cluster; or that one's count of pods.
karl_id karl_next_changed_pod(const karl_cluster *cluster, const karl_cluster *older, karl_id id);
// Gives the id of the rules, which are in the store.
karl_id karl_cluster_add_rules(karl_cluster *cluster, const karl_pod_rules *rules);

// These give KARL_NO_ID for what the cluster does not have.
karl_id karl_cluster_find_node(const karl_cluster *cluster, karl_str name);
karl_id karl_cluster_find_pod(const karl_cluster *cluster, karl_str name);
// Takes "name" or "namespace/name", with or without "pod/" before the name. Fails unless that is
// exactly one pod.
bool karl_cluster_pick_pod(karl_call *call, const karl_cluster *cluster, karl_str name,
                           karl_id *pod);

// A pointer into a table does not show a later change to that table.

static inline const karl_pod *karl_pod_at(const karl_cluster *cluster, karl_id pod) {
    return karl_paged_at(&cluster->pods, pod, sizeof(karl_pod));
}

static inline const karl_pod_rules *karl_rules_at(const karl_cluster *cluster, karl_id rules) {
    return *(const karl_pod_rules *const *)karl_paged_at(&cluster->rules, rules,
                                                         sizeof(karl_pod_rules *));
}

static inline const karl_demand *karl_demand_at(const karl_cluster *cluster, karl_id demand) {
    return karl_paged_at(&cluster->demands, demand, sizeof(karl_demand));
}

static inline const karl_pod_status *karl_status_at(const karl_cluster *cluster, karl_id status) {
    return karl_paged_at(&cluster->statuses, status, sizeof(karl_pod_status));
}

static inline const karl_identity *karl_namespace_at(const karl_cluster *cluster, karl_id place) {
    return karl_paged_at(&cluster->namespaces, place, sizeof(karl_identity));
}

static inline const karl_pod_group *karl_group_at(const karl_cluster *cluster, karl_id group) {
    return karl_paged_at(&cluster->groups, group, sizeof(karl_pod_group));
}

static inline const karl_stored_object *karl_object_at(const karl_cluster *cluster, karl_id place) {
    return karl_paged_at(&cluster->objects, place, sizeof(karl_stored_object));
}

// Whether some selector of pods looks at the key.
static inline bool karl_key_is_tested(const karl_cluster *cluster, karl_id key) {
    return key < cluster->is_tested.count &&
           *(const bool *)karl_paged_at(&cluster->is_tested, key, sizeof(bool));
}

static inline karl_identity karl_identity_at(const karl_cluster *cluster, karl_id identity) {
    // Its labels, and then its namespace in the room of one more.
    karl_str bytes = karl_paged_string(&cluster->identities, identity);
    karl_label *labels = (karl_label *)(void *)bytes.data;
    uint32_t count = (uint32_t)(bytes.size / sizeof *labels) - 1;
    return (karl_identity){labels[count].key, {labels, count, count}};
}

static inline karl_id karl_namespace_of(const karl_cluster *cluster, const karl_pod *pod) {
    return karl_identity_at(cluster, pod->identity).namespace_name;
}

static inline const karl_demand *karl_demand_of(const karl_cluster *cluster, const karl_pod *pod) {
    return karl_demand_at(cluster, pod->demand);
}

static inline const karl_pod_status *karl_status_of(const karl_cluster *cluster,
                                                    const karl_pod *pod) {
    return karl_status_at(cluster, pod->status);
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
    return karl_paged_string(&cluster->pod_names, pod);
}

static inline karl_str karl_pod_name(const karl_cluster *cluster, karl_id pod) {
    karl_str full = karl_pod_full_name(cluster, pod);
    karl_id home = karl_namespace_of(cluster, karl_pod_at(cluster, pod));
    return karl_str_between(full.data + karl_symbol_text(cluster, home).size + 1,
                            karl_str_end(full));
}

#endif
