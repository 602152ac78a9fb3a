#include "cluster/notes.h"

#include "cluster/bits.h"
#include "cluster/pod_rules.h"

// In the order of their bits. The codes are public.
static const struct {
    const char *code;
    const char *message;
} NOTES[] = {
    {"volumes", "volumes are not modelled: a claim or a disk may tie the pod to some nodes"},
    {"preemption", "preemption is not modelled: a pod with priority may evict others to run"},
    {"device-claims", "device claims are not modelled: resourceClaims may rule out nodes"},
    {"scheduler-name",
     "another schedulerName is not modelled: this is the default scheduler's answer"},
    {"scheduling-gates",
     "schedulingGates are not modelled: this is the answer once they are lifted"},
    {"runtime-class",
     "a RuntimeClass is not modelled: it may add overhead, a nodeSelector and tolerations"},
    {"node-name",
     "nodeName is taken as a filter; in a real cluster such a pod skips the scheduler"},
    {"virtual-machine",
     "what KubeVirt or Forklift adds to a pod is not modelled: overhead, devices and node labels"},
    {"unknown-kind",
     "the kind is not built in, so its count and the labels that its operator adds are unknown"},
    {"unknown-owner",
     "the pod's controller is not in the cluster, so the default spread may score otherwise"},
    {"suspended", "the workload is suspended or paused: this is the answer once it is resumed"},
    {"node-table", "a table of nodes shows no taints and no capacity"},
    {"pod-table", "a table of pods shows no requests, host ports or rules"},
    {"unknown-capacity", "some nodes give no capacity, so everything is taken to fit on them"},
    {"unknown-node", "some pods run on nodes that are not in the cluster, and count for nothing"},
    {"nominated-node", "the room that is kept for pods with a nominatedNodeName is not modelled"},
    {"unsound-pod", NULL},
    {"unlisted-kind", NULL},
};

bool karl_cluster_add_note(karl_cluster *cluster, unsigned code, karl_str message) {
    karl_note note = {code, karl_arena_copy(cluster->store, message)};
    return note.message.data && KARL_APPEND(&cluster->tables, &cluster->worded_notes, note);
}

static bool is_filled(const karl_value *value) {
    return (value->kind == KARL_LIST || value->kind == KARL_STRING) && value->count > 0;
}

static bool has_scheduled_volume(const karl_value *volumes) {
    static const karl_str SOURCES[] = {
        KARL_STR_INIT("persistentVolumeClaim"),
        KARL_STR_INIT("ephemeral"),
        KARL_STR_INIT("dataVolume"),
        KARL_STR_INIT("awsElasticBlockStore"),
        KARL_STR_INIT("gcePersistentDisk"),
        KARL_STR_INIT("azureDisk"),
        KARL_STR_INIT("cinder"),
        KARL_STR_INIT("iscsi"),
        KARL_STR_INIT("rbd"),
        KARL_STR_INIT("vsphereVolume"),
        KARL_STR_INIT("portworxVolume"),
    };
    for (uint32_t i = 0; volumes->kind == KARL_LIST && i < volumes->count; i++) {
        for (size_t source = 0; source < KARL_COUNT(SOURCES); source++) {
            if (karl_value_get(&volumes->items[i], SOURCES[source])->kind != KARL_NULL) {
                return true;
            }
        }
    }
    return false;
}

unsigned karl_notes_of_spec(const karl_value *spec) {
    long long priority = 0;
    bool preempts =
        (karl_value_to_integer(KARL_GET(spec, "priority"), &priority) && priority > 0) ||
        is_filled(KARL_GET(spec, "priorityClassName"));
    const karl_value *scheduler = KARL_GET(spec, "schedulerName");
    unsigned notes = has_scheduled_volume(KARL_GET(spec, "volumes")) ? KARL_NOTE_VOLUMES : 0;
    notes |= preempts ? KARL_NOTE_PREEMPTION : 0;
    notes |= is_filled(KARL_GET(spec, "resourceClaims")) ? KARL_NOTE_DEVICE_CLAIMS : 0;
    notes |= is_filled(KARL_GET(spec, "schedulingGates")) ? KARL_NOTE_SCHEDULING_GATES : 0;
    notes |= is_filled(KARL_GET(spec, "runtimeClassName")) ? KARL_NOTE_RUNTIME_CLASS : 0;
    if (is_filled(scheduler) && !karl_value_is_text(scheduler, KARL_STR("default-scheduler"))) {
        notes |= KARL_NOTE_SCHEDULER_NAME;
    }
    return notes;
}

unsigned karl_notes_of_pod(const karl_cluster *cluster, const karl_pod *pod) {
    unsigned notes = cluster->demands.items[pod->demand].notes;
    if (pod->owner != KARL_NO_ID && cluster->rules.items[pod->rules]->spreads.count == 0 &&
        karl_directory_find(&cluster->group_directory, pod->owner) == KARL_NO_ID) {
        notes |= KARL_NOTE_UNKNOWN_OWNER;
    }
    return notes;
}

void karl_doubt_running(karl_doubts *doubts, const karl_cluster *cluster, unsigned notes,
                        karl_id node) {
    (void)cluster, (void)node;
    doubts->notes |= notes;
}

void karl_doubt_pending(karl_doubts *doubts, const karl_cluster *cluster, unsigned notes,
                        unsigned mistaken) {
    (void)cluster;
    doubts->notes |= notes | mistaken;
}

static void emit_note(karl_sink *sink, const char *code, karl_str message) {
    karl_sink_open_map(sink, KARL_NO_NAME, 2);
    karl_sink_string(sink, KARL_NAME_CODE, karl_str_of(code));
    karl_sink_string(sink, KARL_NAME_MESSAGE, message);
    karl_sink_close(sink);
}

void karl_emit_notes(karl_arena *arena, const karl_cluster *cluster, unsigned notes,
                     karl_sink *sink) {
    notes |= cluster->notes;
    uint32_t unlisted = cluster->unsound_count > KARL_MOST_UNSOUND_LISTED
                            ? cluster->unsound_count - KARL_MOST_UNSOUND_LISTED
                            : 0;
    karl_sink_open_list(sink, KARL_NAME_NOTES,
                        karl_count_bits(notes) + cluster->worded_notes.count + (unlisted > 0));
    for (size_t i = 0; i < KARL_COUNT(NOTES); i++) {
        if (notes >> i & 1) {
            emit_note(sink, NOTES[i].code, karl_str_of(NOTES[i].message));
        }
    }
    KARL_EACH (const karl_note, note, cluster->worded_notes) {
        emit_note(sink, NOTES[karl_lowest_bit(note->code)].code, note->message);
    }
    if (unlisted > 0) {
        karl_buffer message = karl_buffer_in(arena);
        karl_buffer_printf(&message, "%u more unsound pods are not listed", (unsigned)unlisted);
        emit_note(sink, "unsound-pod", karl_buffer_str(&message));
    }
    karl_sink_close(sink);
}
