// Every bound on input. The manual lists them; each is checked before the work that it bounds.
#ifndef KARL_BASE_LIMITS_H
#define KARL_BASE_LIMITS_H

enum {
    KARL_MAX_RULE_BYTES = 1 << 20,
    KARL_MAX_RULES = 10000,
    KARL_MAX_NODE_TERMS = 1024,
    // Keys and values after expansion. Rule text that expands nothing always holds fewer.
    KARL_MAX_EXPANDED_WORDS = 1000000,
    KARL_MAX_DEPTH = 256,
    // Values in one argument. A value that is shared counts each time it is reached.
    KARL_MAX_VALUES = 10000000,
    // What the aliases of one YAML text may add to it, beyond as much again as it spells out.
    KARL_MAX_ALIASED_VALUES = 1000000,
    KARL_MAX_NODES = 100000,
    KARL_MAX_PODS = 2000000,
    KARL_MAX_REPLICAS = 1000000, // of all the workloads in one call
};

#endif
