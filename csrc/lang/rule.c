#include "lang/rule.h"

#include "base/limits.h"
#include "base/spelling.h"

const karl_str KARL_VERB_NAMES[KARL_VERB_COUNT] = {
    [KARL_REQUIRE] = KARL_STR_INIT("REQUIRE"), [KARL_PREFER] = KARL_STR_INIT("PREFER"),
    [KARL_AVOID] = KARL_STR_INIT("AVOID"),     [KARL_REPEL] = KARL_STR_INIT("REPEL"),
    [KARL_SELECT] = KARL_STR_INIT("SELECT"),   [KARL_SPREAD] = KARL_STR_INIT("SPREAD"),
    [KARL_BALANCE] = KARL_STR_INIT("BALANCE"), [KARL_TOLERATE] = KARL_STR_INIT("TOLERATE"),
};

const karl_str KARL_TARGET_NAMES[KARL_TARGET_COUNT] = {
    [KARL_PODS] = KARL_STR_INIT("pods"),
    [KARL_NODES] = KARL_STR_INIT("nodes"),
    [KARL_TAINTS] = KARL_STR_INIT("taints"),
};

enum {
    SOFT_VERBS = 1 << KARL_PREFER | 1 << KARL_REPEL,
    AFFINITY_VERBS = SOFT_VERBS | 1 << KARL_REQUIRE | 1 << KARL_AVOID,
    SPREAD_VERBS = 1 << KARL_SPREAD | 1 << KARL_BALANCE,
    PODS = 1 << KARL_PODS,
};

#define NAMES(name, builder_name) KARL_STR_INIT(name), KARL_STR_INIT(builder_name)
#define POD_AFFINITY AFFINITY_VERBS, PODS, "REQUIRE, PREFER, AVOID and REPEL of pods"
#define SPREADING SPREAD_VERBS, PODS, "SPREAD and BALANCE"

// clang-format off
const karl_option_info KARL_OPTIONS[KARL_OPTION_COUNT] = {
    [KARL_OPTION_WEIGHT] = {NAMES("weight", "weight"),
        KARL_TAKES_NUMBER, SOFT_VERBS, PODS | 1 << KARL_NODES, "PREFER and REPEL"},
    [KARL_OPTION_MAX_SKEW] = {NAMES("maxSkew", "max_skew"),
        KARL_TAKES_NUMBER, SPREADING},
    [KARL_OPTION_MIN_DOMAINS] = {NAMES("minDomains", "min_domains"),
        KARL_TAKES_NUMBER, 1 << KARL_SPREAD, PODS, "SPREAD"},
    [KARL_OPTION_NAMESPACES] = {NAMES("namespaces", "namespaces"),
        KARL_TAKES_WORDS, POD_AFFINITY},
    [KARL_OPTION_NAMESPACE_SELECTOR] = {NAMES("namespaceSelector", "namespace_selector"),
        KARL_TAKES_SELECTOR, POD_AFFINITY},
    [KARL_OPTION_MATCH_LABEL_KEYS] = {NAMES("matchLabelKeys", "match_label_keys"),
        KARL_TAKES_WORDS, AFFINITY_VERBS | SPREAD_VERBS, PODS, "rules about pods"},
    [KARL_OPTION_MISMATCH_LABEL_KEYS] = {NAMES("mismatchLabelKeys", "mismatch_label_keys"),
        KARL_TAKES_WORDS, POD_AFFINITY},
    [KARL_OPTION_NODE_AFFINITY_POLICY] = {NAMES("nodeAffinityPolicy", "node_affinity_policy"),
        KARL_TAKES_POLICY, SPREADING},
    [KARL_OPTION_NODE_TAINTS_POLICY] = {NAMES("nodeTaintsPolicy", "node_taints_policy"),
        KARL_TAKES_POLICY, SPREADING},
    [KARL_OPTION_SECONDS] = {NAMES("seconds", "seconds"),
        KARL_TAKES_NUMBER, 1 << KARL_TOLERATE, 1 << KARL_TAINTS, "TOLERATE"},
};
// clang-format on

karl_verb karl_verb_relaxed(karl_verb verb) {
    switch (verb) {
    case KARL_REQUIRE:
    case KARL_SELECT:
        return KARL_PREFER;
    case KARL_AVOID:
        return KARL_REPEL;
    case KARL_SPREAD:
        return KARL_BALANCE;
    default:
        return verb;
    }
}

karl_rule *karl_rules_add(karl_call *call, karl_rules *rules, karl_verb verb, karl_origin origin) {
    if (rules->count == KARL_MAX_RULES) {
        karl_error_set(call, KARL_LIMIT_EXCEEDED, origin,
                       "this rule is past the limit of 10,000 rules");
        return NULL;
    }
    karl_rule *rule = KARL_PUSH(&call->arena, rules);
    if (rule) {
        *rule = (karl_rule){.verb = verb, .origin = origin};
    }
    return rule;
}

// Gives `count` for a word that is none of them.
static size_t find_keyword(karl_str word, const karl_str *keywords, size_t count) {
    size_t index = 0;
    while (index < count && !karl_str_is_keyword(word, keywords[index])) {
        index++;
    }
    return index;
}

karl_verb karl_verb_find(karl_str word) {
    return (karl_verb)find_keyword(word, KARL_VERB_NAMES, KARL_VERB_COUNT);
}

karl_target karl_target_find(karl_str word) {
    return (karl_target)find_keyword(word, KARL_TARGET_NAMES, KARL_TARGET_COUNT);
}

karl_option_id karl_option_find(karl_str word) {
    karl_option_id id = 0;
    while (id < KARL_OPTION_COUNT && !karl_str_is_keyword(word, KARL_OPTIONS[id].name)) {
        id++;
    }
    return id;
}

const karl_name KARL_EFFECTS[] = {KARL_NAME_NO_SCHEDULE, KARL_NAME_PREFER_NO_SCHEDULE,
                                  KARL_NAME_NO_EXECUTE, KARL_NO_NAME};
const karl_name KARL_POLICIES[] = {KARL_NAME_HONOR, KARL_NAME_IGNORE, KARL_NO_NAME};

typedef struct {
    const karl_name *names;
    karl_error_code code;
    const char *role;
    const char *hint;
} choice;

static bool read_choice(karl_call *call, karl_word word, const choice *choices, karl_name *chosen) {
    for (const karl_name *name = choices->names; *name; name++) {
        if (karl_str_is_keyword(word.text, KARL_NAME_TEXTS[*name])) {
            *chosen = *name;
            return true;
        }
    }
    karl_spelling spelling = {.written = word.text};
    for (const karl_name *name = choices->names; *name; name++) {
        karl_spelling_consider(&spelling, KARL_NAME_TEXTS[*name]);
    }
    karl_error_set(call, choices->code, word.origin, "unknown %s %s", choices->role,
                   karl_quote(call, word.text));
    return karl_spelling_hint(call, &spelling, choices->hint);
}

bool karl_effect_read(karl_call *call, karl_word word, karl_name *effect) {
    static const choice EFFECTS = {KARL_EFFECTS, KARL_INVALID_TAINT, "effect",
                                   "use NoSchedule, PreferNoSchedule or NoExecute"};
    return read_choice(call, word, &EFFECTS, effect);
}

bool karl_inclusion_policy_read(karl_call *call, karl_word word, karl_name *policy) {
    static const choice POLICIES = {KARL_POLICIES, KARL_INVALID_OPTION, "policy",
                                    "use Honor or Ignore"};
    return read_choice(call, word, &POLICIES, policy);
}
