// What each fault is called, how grave it is, and what to say about it.
#include "lang/printer.h"
#include "lint/finding.h"

#define SPELLING(id, spelling) [id] = KARL_STR_INIT(spelling),
const karl_str KARL_LINT_CODE_NAMES[KARL_LINT_CODE_COUNT] = {KARL_LINT_CODES(SPELLING)};

// In a text, $a $b $c are the finding's words and $x $y $z its numbers; $s is "s" unless the last
// number was 1. $r and $o are the rule and the other rule, $t the rule's topology, and $m and $h
// the message and hint of the cause.
typedef struct {
    karl_lint_code code;
    karl_level level;
    const char *message, *hint;
} wording;

#define FAULT(fault, code, level, message, hint) \
    [KARL_FAULT_##fault] = {KARL_LINT_##code, KARL_LEVEL_##level, message, hint}

#define MAKE_ROOM                                                                    \
    "set strategy.rollingUpdate to maxUnavailable: 1. Relaxing the rule won't free " \
    "a rollout that is already stuck, as the old pods' rule still keeps new ones away"

#define NARROW_THE_AVOID \
    "each pod that is required is avoided too; drop one rule, or narrow the AVOID"
#define SWAP_TOPOLOGIES \
    "to be near those pods but not beside them, REQUIRE the wider topology and AVOID the narrower"
#define TOLERATE "to use a node such as $a, tolerate its taints"
#define LABEL_THE_NODES "label the nodes, such as $c, or use a topology that they have"

// clang-format off
static const wording WORDINGS[KARL_FAULT_COUNT] = {
    FAULT(REFUSED, INVALID_PLACEMENT, ERROR, "$m", "$h"),
    FAULT(REFUSED_IF_VALUES, INVALID_PLACEMENT, NOTE, "if these are Helm values, $m", "$h"),
    FAULT(UNRENDERED, INVALID_PLACEMENT, NOTE,
          "this is a template, and can't be used until it is rendered: $m", "lint what it renders"),
    FAULT(UNEVALUABLE, UNEVALUABLE_RULE, ERROR,
          "the API server stores this rule, but it can never work: $m", "$h"),
    FAULT(UNEVALUABLE_TERM, UNEVALUABLE_RULE, WARNING,
          "this term matches no node, so only the other terms count: $m", "$h"),
    FAULT(NO_SELECTOR, CONTRADICTORY_SELECTOR, ERROR,
          "$r matches nothing, so $b",
          "an absent labelSelector or an empty node term selects nothing; say what to match"),
    FAULT(EMPTY_SELECTOR, CONTRADICTORY_SELECTOR, ERROR,
          "nothing can match $r: no value of \"$a\" passes all its tests, so $b",
          "the tests in a selector must all hold; for either of two values, write $a in [a,b]"),
    FAULT(EMPTY_NAMESPACES, CONTRADICTORY_SELECTOR, ERROR,
          "no namespace can match the namespaceSelector of $r, so $b",
          "the tests in a selector must all hold; namespaceSelector=(*) is every namespace"),
    FAULT(NODE_RULES_CLASH, CONTRADICTORY_SELECTOR, ERROR,
          "no node can pass both $r and the other hard node rules, which disagree about \"$a\", so "
          "every pod stays Pending",
          "nodeSelector and required node affinity must both hold; drop one of the tests of \"$a\""),
    FAULT(DEAD_TERM, CONTRADICTORY_SELECTOR, WARNING,
          "the alternative $o can match no node that the hard rules allow, so only the others count",
          "correct it, or remove it"),
    FAULT(IDLE_EXCLUSION, CONTRADICTORY_SELECTOR, WARNING,
          "every node that the hard rules allow passes the test of \"$a\" in $r, so only the other "
          "tests count", "correct it, or remove it"),
    FAULT(AVOIDS_NO_NODE, ORED_NODE_TERMS, WARNING,
          "$r keeps no node out: no value of \"$a\" passes all its tests",
          "AVOID keeps out only nodes that pass every test; for either of two values, write "
          "$a in [a,b]"),
    FAULT(ORED_EXCLUSIONS, ORED_NODE_TERMS, WARNING,
          "what one alternative of $r refuses another allows, so $b passes the tests of \"$a\"",
          "nodeSelectorTerms are ORed; if \"and\" was meant, put the tests in one term"),
    FAULT(IDLE_TOPOLOGY, TOPOLOGY_HAS_NO_EFFECT, WARNING,
          "\"on $t\" does nothing in $r: only the node's own labels count",
          "leave it out; only rules about pods have a topology"),
    FAULT(REQUIRED_IS_AVOIDED, CONTRADICTORY_RULES, ERROR,
          "$r and $o can't both hold, so $a", NARROW_THE_AVOID),
    FAULT(WIDER_IS_AVOIDED, CONTRADICTORY_RULES, WARNING,
          "$r and $o can't both hold on a node that has a $t label", SWAP_TOPOLOGIES),
    FAULT(JOINTLY_AVOIDED, CONTRADICTORY_RULES, ERROR,
          "$r and the other AVOID rules leave no pod for $o, so $a", NARROW_THE_AVOID),
    FAULT(JOINTLY_AVOIDED_WIDER, CONTRADICTORY_RULES, WARNING,
          "$r and the other AVOID rules leave no pod for $o on a node that has their topology labels",
          SWAP_TOPOLOGIES),
    FAULT(DISJOINT_PODS, REQUIRE_NEEDS_SAME_POD, ERROR,
          "the scheduler wants one pod that matches every REQUIRE, but $o and $r disagree about "
          "\"$a\", so every pod stays Pending",
          "keep one REQUIRE, and make the other a PREFER"),
    FAULT(DISJOINT_NAMESPACES, REQUIRE_NEEDS_SAME_POD, ERROR,
          "the scheduler wants one pod that matches every REQUIRE, but $o and $r look in different "
          "namespaces, so every pod stays Pending",
          "keep one REQUIRE, and make the other a PREFER"),
    FAULT(NEAR_MISS, SELF_SELECTOR_MISMATCH, NOTE,
          "$r does not match the workload's own pods, which have $a=$b, so it does not separate them",
          "if it is meant to, select them too; pods(self) selects only them"),
    FAULT(MISSES_OWN_NAMESPACE, NAMESPACE_SCOPE, WARNING,
          "$r does not look in $a, the workload's own namespace, so its replicas may share a $t",
          "a rule that lists namespaces looks only in those; add $a"),
    FAULT(DEAD_LABEL_KEY, DEAD_LABEL_KEY, WARNING,
          "these pods never have the label \"$a\", so it does nothing in the $b of $r",
          "give the pods that label, or leave the key out"),
    FAULT(CAPPED_BY_DOMAINS, ANTI_AFFINITY_AS_SPREAD, NOTE,
          "$r allows one replica in each $t, so any more stay Pending",
          "SPREAD keeps the replicas even, and has no such cap"),
    FAULT(SPREAD_OF_NOTHING, SPREAD_COUNTS_NOTHING, ERROR,
          "$r counts no pod, so it spreads nothing",
          "give it a labelSelector; an empty one counts only through matchLabelKeys that the pods have"),
    FAULT(SPREAD_OF_OTHERS, SELF_SELECTOR_MISMATCH, WARNING,
          "$r does not match the workload's own pods, so its replicas are not spread",
          "the pods' label \"$a\" fails the selector; select them with pods(self)"),
    FAULT(ONE_DOMAIN, SPREAD_SINGLE_DOMAIN, WARNING,
          "the node rules leave one $t, so $r spreads nothing",
          "allow more than one $t, or spread on a narrower topology"),
    FAULT(ONE_DOMAIN_OF_MANY, SPREAD_SINGLE_DOMAIN, WARNING,
          "the node rules leave one $t, but $r counts the others too: if there is an empty one, only "
          "$x pod$s can run, and $a stay Pending",
          "allow more than one $t, or leave out nodeAffinityPolicy=Ignore"),
    FAULT(TOO_FEW_DOMAINS, MIN_DOMAINS_UNREACHABLE, ERROR,
          "$r can reach only $x domain$s, so at most $y pod$s can run, and $z will stay Pending",
          "below minDomains, each domain takes only maxSkew pods; lower it, or allow more domains"),
    FAULT(OLD_REVISION, SPREAD_COUNTS_OLD_REVISION, NOTE,
          "during an update $r counts the old pods too, so the new ones can end up uneven",
          "matchLabelKeys=[pod-template-hash] counts each revision on its own"),
    FAULT(NEEDS_SPARE_DOMAIN, ROLLOUT_DEADLOCK, NOTE,
          "maxUnavailable $a for $x replica$s, so with $r an update needs a spare $t, $y in all",
          MAKE_ROOM),
    FAULT(TOO_MANY_REPLICAS, REPLICAS_EXCEED_DOMAINS, ERROR,
          "$r allows one replica in each $t, so at most $x of $y can run, and $z will stay Pending",
          "SPREAD keeps the replicas even, and has no such cap"),
    FAULT(NO_SPARE_DOMAIN, ROLLOUT_DEADLOCK, ERROR,
          "maxUnavailable $a for $x replica$s, so with $r an update needs a spare $t, $y in all; "
          "the pods have no spare one to use, so the update never finishes", MAKE_ROOM),
    FAULT(DEPRECATED_KEY, DEPRECATED_LABEL, WARNING,
          "the node label \"$a\" is deprecated, and nodes may lack it", "use \"$b\""),
    FAULT(MISSPELT_KEY, MISSPELT_LABEL, WARNING,
          "\"$a\" is not a label that Kubernetes gives to nodes", "did you mean \"$b\"?"),
    FAULT(IMPOSSIBLE_VALUE, IMPOSSIBLE_LABEL_VALUE, WARNING,
          "no node has the value \"$b\" for \"$a\"", "nodes call it \"$c\""),
    FAULT(REPEATED, DUPLICATE_RULE, WARNING, "$r repeats an earlier rule", "remove one of them"),
    FAULT(REPEATED_WEIGHT, DUPLICATE_RULE, WARNING,
          "$r repeats an earlier rule, so their weights add up", "keep one, with the weight you mean"),
    FAULT(REPEATED_TERM, DUPLICATE_RULE, WARNING,
          "the alternative $o repeats an earlier one", "remove one of them"),
    FAULT(OPPOSED, DUPLICATE_RULE, WARNING,
          "$r and $o pull against each other, so only the difference of their weights counts",
          "keep the one you mean"),
    FAULT(RESERVED_LABEL, FORKLIFT_RESERVED_LABEL, WARNING,
          "Forklift overwrites the label \"$a\" on each VM's pod, so $r does not match the migrated VMs",
          "in targetLabels and in the rule, use a key other than $a"),
    FAULT(VM_ONLY_LABEL, FORKLIFT_RESERVED_LABEL, WARNING,
          "Forklift puts the label \"$a\" on each VM but not on its pod, so $r does not match the migrated VMs",
          "select by a label of targetLabels"),
    FAULT(RENAMED_VM, FORKLIFT_RENAMED_VM, WARNING,
          "the VM \"$a\" is named \"$b\" once it is migrated, so $r does not match it",
          "select $c=$b"),
    FAULT(PINNED_VM, VM_CANNOT_MIGRATE, WARNING,
          "only one node is allowed, so the VM starts, but has nowhere to live-migrate to",
          "allow a second node, or only prefer this one"),
    FAULT(TIED_VM, VM_CANNOT_MIGRATE, WARNING,
          "$r holds the VMs on the node where they start, so none can live-migrate",
          "PREFER those pods, or REQUIRE them on a wider topology"),
    FAULT(STUCK_VM, VM_CANNOT_MIGRATE, WARNING,
          "with all the VMs running, $r leaves $a no node to live-migrate to",
          "a VM runs on both nodes while it moves: keep a $t spare, or make the rule a preference"),
    FAULT(STRANDED_VM, VM_CANNOT_MIGRATE, WARNING, "$a would block a drain: $b",
          "allow a second node with a CPU like that of its own"),
    FAULT(UNMOVABLE_VM, VM_CANNOT_MIGRATE, WARNING, "$a would block a drain: $b",
          "to let a drain shut it down, set evictionStrategy: LiveMigrateIfPossible"),
    FAULT(NO_NODE, NO_MATCHING_NODE, ERROR,
          "no node passes $r, so no pod can run", "loosen the rule, or label a node"),
    FAULT(NO_NODE_FOR_ALL, NO_MATCHING_NODE, ERROR,
          "no node passes both $r and the other hard node rules, so no pod can run",
          "loosen a rule, or label a node"),
    FAULT(NO_NODE_YET, NO_MATCHING_NODE, NOTE,
          "no node is open to the pods now, so they wait for the NodePool $a to make one",
          "check that the cloud offers such a node, and that the pool's limits allow it"),
    FAULT(ALL_TAINTED, NO_MATCHING_NODE, ERROR,
          "every node that the pods may use is tainted or cordoned, so none can run", TOLERATE),
    FAULT(NO_PREFERRED_NODE, NO_MATCHING_NODE, WARNING,
          "$r favours none of the nodes that the pods may use, so it does nothing",
          "loosen the rule, or label a node"),
    FAULT(PREFERRED_TAINTED, NO_MATCHING_NODE, WARNING,
          "every node that $r favours is tainted or cordoned, so it does nothing", TOLERATE),
    FAULT(NO_LABELLED_NODE, TOPOLOGY_KEY_MISSING, ERROR,
          "$r rejects nodes without the label \"$a\", which leaves none, so no pod can run",
          LABEL_THE_NODES),
    FAULT(REJECTED_NODES, TOPOLOGY_KEY_MISSING, WARNING,
          "the label \"$a\" is missing on $x of $y usable node$s, and $r rejects such nodes",
          LABEL_THE_NODES),
    FAULT(UNPROTECTED_NODES, TOPOLOGY_KEY_MISSING, WARNING,
          "the label \"$a\" is missing on $x of $y usable node$s; pods may run there, and $r gives "
          "them no protection", LABEL_THE_NODES),
    FAULT(NO_REQUIRED_POD, NO_MATCHING_POD, ERROR,
          "$r matches no pod in the cluster or the input, so every pod stays Pending",
          "correct the selector, or start those pods first"),
    FAULT(NO_POD_FOR_ALL, NO_MATCHING_POD, ERROR,
          "no one pod in the cluster or the input matches both $r and every other REQUIRE, so every "
          "pod stays Pending", "keep one REQUIRE, and make the others PREFER"),
    FAULT(NO_POD, NO_MATCHING_POD, NOTE,
          "$r matches no pod in the cluster or the input, so for now it does nothing",
          "check the selector, unless those pods come later"),
    FAULT(NEAR_MISS_OF_NOBODY, SELF_SELECTOR_MISMATCH, WARNING,
          "$r matches no pod, not even the workload's own, which have $a=$b, so it does not "
          "separate them", "if it is meant to, select them with pods(self)"),
    FAULT(OTHER_NAMESPACE, NAMESPACE_SCOPE, WARNING,
          "$r matches 0 pods in $a, where it looks, and $x in $b",
          "a rule looks only in its own namespace, unless it names others: namespaces=[$b]"),
    FAULT(TOO_BROAD, SELECTOR_TOO_BROAD, NOTE,
          "$r matches the workload and $x other$s: $a",
          "if it need not be kept from those, select only its own replicas with pods(self)"),
    FAULT(FAR_TOO_BROAD, SELECTOR_TOO_BROAD, NOTE,
          "$r matches the workload and at least $x others: $a",
          "if it need not be kept from those, select only its own replicas with pods(self)"),
    FAULT(AVOIDED_ON_EVERY_NODE, BLOCKED_BY_EXISTING_POD, ERROR,
          "running pods close every node that the pods may use, so none can run: $a has $b",
          "a running pod's AVOID binds new pods too; narrow it, or change these pods' labels"),
    FAULT(AVOIDS_EVERY_NODE, BLOCKED_BY_EXISTING_POD, ERROR,
          "running pods close every node that the pods may use, so none can run: $r matches $a",
          "narrow the rule, make it a REPEL, or add nodes"),
    FAULT(TAINTED_DOMAIN, SPREAD_COUNTS_TAINTED_NODES, ERROR,
          "$r counts the $t \"$a\", where taints keep the pods out, so at most $x can run, and $y "
          "will stay Pending", "nodeTaintsPolicy=Honor leaves tainted nodes out of the count"),
    FAULT(UPDATE_IS_STUCK, ROLLOUT_DEADLOCK, ERROR, "an update never finishes: $a",
          "no change of strategy helps; `karl whatif rollout` looks for another fix"),
    FAULT(CLUSTER_HAS_ONE_DOMAIN, SPREAD_SINGLE_DOMAIN, WARNING,
          "the only $t that the pods may use is \"$a\", so $r spreads nothing",
          "add nodes in another $t, or spread on a narrower topology"),
};

static const char *const ADVICE[KARL_ADVICE_COUNT] = {
    [KARL_ADVICE_NEAREST_KEY] = "no node has the label \"$a\"; did you mean \"$b\"?",
    [KARL_ADVICE_UNKNOWN_KEY] = "no node has the label \"$a\"",
    [KARL_ADVICE_KNOWN_VALUES] = "the nodes' values of \"$a\" are $b",
    [KARL_ADVICE_UNCORDON] = "uncordon a node, such as $a",
    [KARL_ADVICE_REPEL] = "there is no field for SPREAD here; REPEL has no such cap, but is only a preference",
    [KARL_ADVICE_SPREAD_ONLY_OWN] = "SPREAD pods(self) has no such cap; keep an AVOID for the other pods that this rule selects",
    [KARL_ADVICE_REVISION_OF_OWN] = "matchLabelKeys=[pod-template-hash] counts each revision on its own, but then no longer counts other workloads that this rule selects",
    [KARL_ADVICE_MEND_NODE] = "nodes such as $a are tainted for being unwell or on their way out; mend or replace them",
    [KARL_ADVICE_OWN_REVISION_KEY] = "this kind labels the pods of each revision with \"$c\"",
    [KARL_ADVICE_OPERATOR] = "the operator makes this rule, so change its settings or the count",
    [KARL_ADVICE_WAY_OUT] = "$b",
    [KARL_ADVICE_LABEL_FIRST] = "use \"$b\", once every node has the same value for it",
};
// clang-format on

karl_lint_code karl_fault_code(karl_fault fault) {
    return WORDINGS[fault].code;
}

karl_level karl_fault_level(karl_fault fault) {
    return WORDINGS[fault].level;
}

// A sentence shows only the start of a very long rule.
static void add_rule(karl_buffer *out, const karl_rule *rule) {
    enum { LONGEST_RULE = 200 };
    size_t start = out->size;
    karl_print_rule(out, rule);
    if (out->size - start > LONGEST_RULE) {
        out->size = start + LONGEST_RULE;
        karl_buffer_add_text(out, "...");
    }
}

static void add_part(karl_buffer *out, const karl_finding *finding, char letter) {
    if (letter == 'r' || letter == 'o') {
        add_rule(out, letter == 'r' ? finding->rule : finding->other);
    } else if (letter == 't') {
        const karl_topology *topology = &finding->rule->topology;
        karl_buffer_add(out, topology->well_known ? karl_topology_short_name(topology)
                                                  : topology->key.text);
    } else if (letter == 'm' || letter == 'h') {
        const char *text = letter == 'm' ? finding->cause->message : finding->cause->hint;
        karl_buffer_add_text(out, text ? text : "");
    } else {
        karl_buffer_add(out, finding->words[letter - 'a']);
    }
}

// Names from a cluster, and values that no validator has passed, may hold anything.
static const char *finish(karl_call *call, karl_buffer *out) {
    unsigned char is_special = 0; // with no early exit, the loop is vectorised
    for (size_t i = 0; i < out->size; i++) {
        is_special |= (out->data[i] < ' ') | (out->data[i] > '~');
    }
    if (is_special) {
        return karl_printable(call, karl_buffer_str(out));
    }
    return out->size > 0 ? karl_buffer_text(out) : NULL;
}

static const char *fill(karl_call *call, const karl_finding *finding, const char *text) {
    karl_buffer out = karl_buffer_in(&call->arena);
    long long number = 0;
    for (const char *mark; (mark = strchr(text, '$')); text = mark + 2) {
        karl_buffer_add(&out, karl_str_between(text, mark));
        if (mark[1] >= 'x') {
            number = finding->numbers[mark[1] - 'x'];
            karl_buffer_add_integer(&out, number);
        } else if (mark[1] == 's') {
            karl_buffer_add_text(&out, number == 1 ? "" : "s");
        } else {
            add_part(&out, finding, mark[1]);
        }
    }
    karl_buffer_add_text(&out, text);
    return finish(call, &out);
}

karl_sentences karl_finding_word(karl_call *call, const karl_finding *finding) {
    const wording *texts = &WORDINGS[finding->fault];
    const char *hint = finding->advice ? ADVICE[finding->advice] : texts->hint;
    karl_sentences sentences = {fill(call, finding, texts->message), fill(call, finding, hint),
                                NULL};
    if (finding->fix) {
        karl_buffer fix = karl_buffer_in(&call->arena);
        karl_print_rule(&fix, finding->fix);
        sentences.fix = finish(call, &fix);
    }
    return sentences;
}
