#include "cluster/notes.h"

#include "base/spelling.h"
#include "cluster/bits.h"
#include "cluster/pod_rules.h"

// In the order of their bits. The codes are public. A message says what to supply, where that
// helps.
static const struct {
    const char *code;
    const char *message;
} NOTES[] = {
    {"volumes",
     "a claim, volume or storage class is not in the cluster, or where a disk is can't be told: "
     "add persistentvolumeclaims, persistentvolumes, storageclasses and csinodes"},
    {"preemption", "the pod's PriorityClass is not in the cluster, so it may preempt others: add "
                   "priorityclasses"},
    {"device-claims",
     "devices are not modelled: resourceClaims, a DeviceClass or an SR-IOV NIC may rule out nodes"},
    {"scheduler-name", "another scheduler, an extender or an added plugin decides, and this is the "
                       "answer without it; "
                       "for a profile of kube-scheduler, add its KubeSchedulerConfiguration"},
    {"scheduling-gates",
     "the pod waits until its schedulingGates are lifted: this is the answer after that"},
    {"runtime-class", "the pod's RuntimeClass is not in the cluster, and may add overhead, a "
                      "nodeSelector and tolerations: add runtimeclasses"},
    {"node-name", "a pod with a nodeName skips the scheduler, so only its kubelet's checks apply"},
    {"virtual-machine",
     "a VM's size, or what becomes of it when its node goes, is unknown: give a Plan's inventory "
     "and a StorageMap with each accessMode, or add the instancetypes, kubevirts, virtualmachines "
     "and virtualmachineinstances"},
    {"unknown-kind",
     "the kind is not built in, so its count and the labels that its operator adds are unknown"},
    {"unknown-owner",
     "the pod's controller is not in the cluster, so the default spread may score otherwise"},
    {"suspended", "the workload is suspended or paused: this is the answer once it is resumed"},
    {"node-table", "a table of nodes shows no taints and no capacity: give them as JSON or YAML"},
    {"pod-table",
     "a table of pods shows no requests, host ports or rules: give them as JSON or YAML"},
    {"unknown-capacity", "some nodes give no capacity, so everything is taken to fit on them: give "
                         "their status.allocatable"},
    {"unknown-node", "some pods run on nodes that are not in the cluster, and count for nothing"},
    {"nominated-node", "room is kept for Pending pods that have a nominatedNodeName"},
    {"unsound-pod", NULL},
    {"unlisted-kind", NULL},
    {"other-release",
     "the cluster's release is not one of 1.31 to 1.37: this is the answer of the nearest"},
    {"recorded-unschedulable", "the cluster recorded a pod of this workload as unschedulable where "
                               "karl finds room, so the dump "
                               "lacks the cause or is out of date: see that pod's status"},
    {"multi-attach",
     "a ReadWriteOnce claim is in use on another node, so the pod is scheduled but may not start"},
    {"partial-bundle", "the bundle lacks the pods of some namespaces, so nodes look emptier than "
                       "they are: give a dump of the whole cluster in its place"},
    {"operator",
     "the operator may give these pods a count, labels, ports, rules or helpers that karl doesn't "
     "know; give a KafkaNodePool together with its Kafka"},
    {"operator-update", "an operator runs these pods already, and whether and how it replaces them "
                        "is not modelled"},
    {"left-out", NULL},
    {"node-pool",
     "a NodePool of Karpenter may add a node for a Pending pod: this is the answer with "
     "the nodes that there are"},
    {"object-quota",
     "a ResourceQuota has no room for all the objects of some kind that this may add, such as "
     "ConfigMaps or ReplicaSets, unless they are there already: see `kubectl describe quota`"},
};

enum {
    // Of a pod: it may not run though the model says so, or the reverse.
    MAY_HINDER = KARL_NOTES_THAT_HOLD_BACK | KARL_NOTE_RUNTIME_CLASS | KARL_NOTE_VIRTUAL_MACHINE |
                 KARL_NOTE_UNKNOWN_KIND | KARL_NOTE_MULTI_ATTACH | KARL_NOTE_OPERATOR,
    MAY_HELP = KARL_NOTE_SCHEDULER_NAME | KARL_NOTE_POD_TABLE | KARL_NOTE_OPERATOR,
    // Without the objects of these types, any new pod may be changed or refused.
    ADMISSION_TYPES = 1 << KARL_NAMESPACE | 1 << KARL_LIMIT_RANGE | 1 << KARL_RESOURCE_QUOTA,
};

bool karl_cluster_add_note(karl_cluster *cluster, unsigned code, karl_str message) {
    karl_note note = {code, karl_arena_copy(cluster->store, message)};
    return note.message.data && KARL_APPEND(&cluster->own, &cluster->worded_notes, note);
}

bool karl_note_read(karl_call *call, const karl_value *code, unsigned *notes) {
    karl_spelling spelling = {.written = karl_value_str_or_empty(code)};
    for (size_t i = 0; i < KARL_COUNT(NOTES); i++) {
        if (karl_value_is_text(code, karl_str_of(NOTES[i].code))) {
            *notes |= 1U << i;
            return true;
        }
        karl_spelling_consider(&spelling, karl_str_of(NOTES[i].code));
    }
    karl_error_set(call, KARL_INVALID_ARGUMENT, code,
                   KARL_ARGUMENT("assume") " takes the codes of notes, not %s",
                   karl_value_describe(call, code));
    return karl_spelling_hint(call, &spelling,
                              "a report lists its notes, each with a code such as \"volumes\"");
}

unsigned karl_notes_of_pod(const karl_cluster *cluster, const karl_pod *pod) {
    unsigned notes = karl_demand_at(cluster, pod->demand)->notes;
    if (pod->owner != KARL_NO_ID && karl_rules_at(cluster, pod->rules)->spreads.count == 0 &&
        karl_directory_find(&cluster->group_directory, pod->owner) == KARL_NO_ID) {
        notes |= KARL_NOTE_UNKNOWN_OWNER;
    }
    return notes |
           (karl_status_of(cluster, pod)->verdict == KARL_VERDICT_UNEXPLAINED ? KARL_NOTE_RECORDED
                                                                              : 0);
}

void karl_doubt_running(karl_doubts *doubts, const karl_cluster *cluster, unsigned notes,
                        const karl_demand *demand, karl_id node) {
    unsigned unseen = KARL_NOTE_POD_TABLE;
    if (cluster->nodes.items[node].has_unknown_capacity) {
        unseen |=
            KARL_NOTE_NODE_TABLE | (demand->requests.count > 0 ? KARL_NOTE_UNKNOWN_CAPACITY : 0);
    }
    doubts->notes |= notes;
    doubts->against |= (notes & MAY_HINDER) | (cluster->notes & unseen) |
                       (cluster->unsound_count > 0 ? KARL_NOTE_UNSOUND_POD : 0) |
                       (cluster->unlisted_types & ADMISSION_TYPES ? KARL_NOTE_UNLISTED_KIND : 0);
}

void karl_doubt_pending(karl_doubts *doubts, unsigned notes, unsigned mistaken) {
    unsigned hopes = (notes & MAY_HELP) | mistaken;
    doubts->notes |= notes | mistaken;
    doubts->in_favour |= hopes;
    doubts->is_surely_no |= (hopes & ~doubts->assumed) == 0;
}

static void emit_note(karl_sink *sink, karl_note note, unsigned decisive) {
    karl_sink_open_map(sink, KARL_NO_NAME, 3);
    karl_sink_string(sink, KARL_NAME_CODE, karl_str_of(NOTES[karl_lowest_bit(note.code)].code));
    karl_sink_string(sink, KARL_NAME_MESSAGE, note.message);
    karl_sink_boolean(sink, KARL_NAME_DECISIVE, (decisive & note.code) != 0);
    karl_sink_close(sink);
}

void karl_emit_notes(karl_arena *arena, const karl_cluster *cluster, unsigned notes,
                     unsigned decisive, karl_sink *sink) {
    notes |= cluster->notes;
    uint32_t unlisted = cluster->unsound_count > KARL_MOST_UNSOUND_LISTED
                            ? cluster->unsound_count - KARL_MOST_UNSOUND_LISTED
                            : 0;
    karl_sink_open_list(sink, KARL_NAME_NOTES,
                        karl_count_bits(notes) + cluster->worded_notes.count + (unlisted > 0));
    for (size_t i = 0; i < KARL_COUNT(NOTES); i++) {
        if (notes >> i & 1) {
            emit_note(sink, (karl_note){1U << i, karl_str_of(NOTES[i].message)}, decisive);
        }
    }
    KARL_EACH (const karl_note, note, cluster->worded_notes) {
        emit_note(sink, *note, decisive);
    }
    if (unlisted > 0) {
        karl_buffer message = karl_buffer_in(arena);
        karl_buffer_printf(&message, "%u more unsound pods are not listed", (unsigned)unlisted);
        emit_note(sink, (karl_note){KARL_NOTE_UNSOUND_POD, karl_buffer_str(&message)}, decisive);
    }
    karl_sink_close(sink);
}
