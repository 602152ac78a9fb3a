// A rule as a person wrote it, and the words that rules are made of.
#ifndef KARL_LANG_RULE_H
#define KARL_LANG_RULE_H

#include "lang/selector.h"
#include "lang/topology.h"

typedef enum {
    KARL_REQUIRE,
    KARL_PREFER,
    KARL_AVOID,
    KARL_REPEL,
    KARL_SELECT,
    KARL_SPREAD,
    KARL_BALANCE,
    KARL_TOLERATE,
    KARL_VERB_COUNT,
} karl_verb;

typedef enum { KARL_PODS, KARL_NODES, KARL_TAINTS, KARL_TARGET_COUNT } karl_target;

// In the order in which they print.
typedef enum {
    KARL_OPTION_WEIGHT,
    KARL_OPTION_MAX_SKEW,
    KARL_OPTION_MIN_DOMAINS,
    KARL_OPTION_NAMESPACES,
    KARL_OPTION_NAMESPACE_SELECTOR,
    KARL_OPTION_MATCH_LABEL_KEYS,
    KARL_OPTION_MISMATCH_LABEL_KEYS,
    KARL_OPTION_NODE_AFFINITY_POLICY,
    KARL_OPTION_NODE_TAINTS_POLICY,
    KARL_OPTION_SECONDS,
    KARL_OPTION_COUNT,
} karl_option_id;

typedef enum {
    KARL_TAKES_NUMBER,
    KARL_TAKES_WORDS,
    KARL_TAKES_SELECTOR,
    KARL_TAKES_POLICY,
} karl_option_type;

typedef struct {
    karl_str name;
    karl_str builder_name;
    karl_option_type type;
    unsigned verbs;    // a bit for each verb that takes it
    unsigned targets;  // and for each target
    const char *where; // the same, in words
} karl_option_info;

typedef struct {
    karl_option_id id;
    karl_origin origin;
    union {
        karl_number number;
        karl_words words;
        karl_selector selector;
        karl_name policy;
    };
} karl_option;

enum { KARL_DEFAULT_WEIGHT = 100, KARL_DEFAULT_MAX_SKEW = 1 };

typedef struct {
    karl_verb verb;
    karl_target target;
    karl_origin origin;
    const char *text_end;        // just past its last token, if it was parsed
    karl_selectors alternatives; // joined by `or`; none for taints
    KARL_ARRAY(karl_taint_pattern) taints;
    karl_topology topology;
    KARL_ARRAY(karl_option) options;
    uint32_t section; // how many FOR lines stand before it
} karl_rule;

typedef KARL_ARRAY(karl_rule) karl_rules;

extern const karl_str KARL_VERB_NAMES[KARL_VERB_COUNT];
extern const karl_str KARL_TARGET_NAMES[KARL_TARGET_COUNT];
extern const karl_option_info KARL_OPTIONS[KARL_OPTION_COUNT];
// Each ends with KARL_NO_NAME.
extern const karl_name KARL_EFFECTS[];
extern const karl_name KARL_POLICIES[];

static inline bool karl_verb_has_weight(karl_verb verb) {
    return verb == KARL_PREFER || verb == KARL_REPEL;
}

// Whether the rule goes into the required node terms.
static inline bool karl_rule_requires_nodes(const karl_rule *rule) {
    return rule->target == KARL_NODES && (rule->verb == KARL_REQUIRE || rule->verb == KARL_AVOID);
}

// The soft twin of a hard verb; any other verb is its own.
karl_verb karl_verb_relaxed(karl_verb verb);

// Whether rules of its verb and target may have the option.
static inline bool karl_rule_takes(const karl_rule *rule, karl_option_id id) {
    return KARL_OPTIONS[id].verbs >> rule->verb & KARL_OPTIONS[id].targets >> rule->target & 1;
}

// NULL when the rule does not give the option.
static inline const karl_option *karl_rule_option(const karl_rule *rule, karl_option_id id) {
    KARL_EACH (const karl_option, option, rule->options) {
        if (option->id == id) {
            return option;
        }
    }
    return NULL;
}

static inline karl_number karl_rule_number(const karl_rule *rule, karl_option_id id,
                                           long long otherwise) {
    const karl_option *option = karl_rule_option(rule, id);
    return option ? option->number : (karl_number){otherwise, NULL};
}

// Adds a rule that has only its verb and origin. NULL past the limit, or without memory.
karl_rule *karl_rules_add(karl_call *call, karl_rules *rules, karl_verb verb, karl_origin origin);

// Each finds a keyword in any case. KARL_..._COUNT means that there is none.
karl_verb karl_verb_find(karl_str word);
karl_target karl_target_find(karl_str word);
karl_option_id karl_option_find(karl_str word);

bool karl_effect_read(karl_call *call, karl_word word, karl_name *effect);
bool karl_inclusion_policy_read(karl_call *call, karl_word word, karl_name *policy);

#endif
