// Every bound on input. Each is checked before the work that it bounds, and has a row in
// docs/limits.md and a case in tests/python/test_limits.py. One may be raised, but never lowered.
#ifndef KARL_BASE_LIMITS_H
#define KARL_BASE_LIMITS_H

enum {
    KARL_MAX_RULE_BYTES = 1 << 20,
    KARL_MAX_RULES = 10000,
    KARL_MAX_SECTIONS = 1000,
    // Keys and values, summed over the workloads of one source: in the FOR lines that each is
    // tested by, and in the rules that it gets.
    KARL_MAX_TESTED_WORDS = 100000000,
    KARL_MAX_APPLIED_WORDS = 2000000,
    KARL_MAX_NODE_TERMS = 1024,
    // Keys and values after expansion. Rule text that expands nothing always holds fewer.
    KARL_MAX_EXPANDED_WORDS = 1000000,
    // Of node terms, in taking rules out. About a second's work.
    KARL_MAX_COMPARISONS = 30000000,

    // In one argument. What is shared counts each time it is reached.
    KARL_MAX_TEXT_BYTES = 256 << 20,
    KARL_MAX_VALUES = 10000000,
    KARL_MAX_DEPTH = 256,
    // What the aliases of one YAML text may add to it, beyond as much again as it spells out.
    KARL_MAX_ALIASED_VALUES = 1000000,
    // libyaml compares each %TAG line with all before it, and copies one for each use.
    KARL_MAX_TAG_BYTES = 4 << 10,
    // In one object. Each is checked against the mappings around it.
    KARL_MAX_PLACEMENTS = 1000,
    // In a placement or in labels that the operands of a resource share. Each gets a copy.
    KARL_MAX_SHARED_VALUES = 1000,

    KARL_MAX_NODES = 100000,
    KARL_MAX_PODS = 2000000,
    KARL_MAX_REPLICAS = 1000000,   // of all the workloads in one call
    KARL_MAX_RESOURCES = 256,      // that one pod requests, besides CPU and memory
    KARL_MAX_HOST_PORTS = 2048,    // of one pod
    KARL_MAX_CHANGES = 256,        // labels or taints that one call gives to each of many nodes
    KARL_MAX_VOLUMES = 1024,       // claims and disks of one pod
    KARL_MAX_NEW_CLAIMS = 1000000, // that claim templates ask for in one call
    // Each pod or claim that is made meets all of these.
    KARL_MAX_NAMESPACE_POLICIES = 256,
    KARL_MAX_STORAGE_CLASSES = 10000,
    KARL_MAX_BROAD_BUDGETS = 256, // of one namespace, that require no label
    KARL_MAX_PLAYS = 5000000,     // pods and outages, summed over the runs of a race
    KARL_MAX_POOLS = 1000,        // kinds of node that `grow` chooses among
};

#endif
