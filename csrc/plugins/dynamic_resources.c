// DynamicResources. Devices are not modelled, and a pod that claims some has a note. Any other
// scores 0.
#include "sched/scaling.h"

static karl_scoring score(karl_slot *slot) {
    return karl_scores_all(slot->cycle, 0);
}

const karl_plugin KARL_DYNAMIC_RESOURCES = {"DynamicResources", .score = score};
