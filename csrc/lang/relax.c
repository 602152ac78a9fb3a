#include "lang/relax.h"

#include "base/intern.h"
#include "lang/program.h"

// Adds the soft twin of `rule` with only the one alternative, or as it is if it has none.
static bool add_relaxed(karl_call *call, const karl_rule *rule, karl_selector *alternative,
                        karl_rules *relaxed) {
    karl_rule *twin = karl_rules_add(call, relaxed, karl_verb_relaxed(rule->verb), rule->origin);
    if (!twin) {
        return false;
    }
    twin->section = rule->section;
    twin->target = rule->target;
    twin->text_end = rule->text_end;
    twin->taints = rule->taints;
    twin->topology = rule->topology;
    twin->alternatives = (karl_selectors){alternative, alternative != NULL, alternative != NULL};
    KARL_EACH (const karl_option, option, rule->options) {
        if (karl_rule_takes(twin, option->id) &&
            !KARL_APPEND(&call->arena, &twin->options, *option)) {
            return false;
        }
    }
    return true;
}

static bool relax_section(karl_call *call, const karl_rules *rules, karl_rules *relaxed) {
    karl_intern spread_keys = {0};
    KARL_EACH (const karl_rule, rule, *rules) {
        if (rule->verb == KARL_SPREAD &&
            karl_intern_add(&call->arena, &spread_keys, rule->topology.key.text) == KARL_NO_ID) {
            return false;
        }
    }
    KARL_EACH (const karl_rule, rule, *rules) {
        // Kubernetes allows one BALANCE a key, and the relaxed SPREAD takes that place.
        if (rule->verb == KARL_BALANCE &&
            karl_intern_find(&spread_keys, rule->topology.key.text) != KARL_NO_ID) {
            continue;
        }
        if (rule->target == KARL_TAINTS && !add_relaxed(call, rule, NULL, relaxed)) {
            return false;
        }
        KARL_EACH (karl_selector, alternative, rule->alternatives) {
            if (!add_relaxed(call, rule, alternative, relaxed)) {
                return false;
            }
        }
    }
    return true;
}

bool karl_relax_rules(karl_call *call, const karl_rules *rules, karl_rules *relaxed) {
    for (karl_rules rest = *rules; rest.count > 0;) {
        karl_rules section = karl_rules_take_section(&rest);
        if (!relax_section(call, &section, relaxed)) {
            return false;
        }
    }
    return true;
}
