#include "kube/placement.h"

const karl_placement KARL_EMPTY_PLACEMENT = {0};
