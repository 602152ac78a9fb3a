#include "kube/emit.h"

static inline void emit_words(karl_sink *sink, karl_name key, const karl_words *words) {
    if (words->count > 0) {
        karl_sink_open_list(sink, key, words->count);
        KARL_EACH (const karl_word, word, *words) {
            karl_sink_string(sink, KARL_NO_NAME, word->text);
        }
        karl_sink_close(sink);
    }
}

static void emit_number(karl_sink *sink, karl_name key, karl_number number) {
    if (number.origin) {
        karl_sink_integer(sink, key, number.value);
    }
}

static void emit_name(karl_sink *sink, karl_name key, karl_name name) {
    if (name != KARL_NO_NAME) {
        karl_sink_name(sink, key, name);
    }
}

static inline void emit_topology(karl_sink *sink, const karl_topology *topology) {
    if (topology->well_known != KARL_NO_NAME) {
        karl_sink_name(sink, KARL_NAME_TOPOLOGY_KEY, topology->well_known);
    } else {
        karl_sink_string(sink, KARL_NAME_TOPOLOGY_KEY, topology->key.text);
    }
}

static void emit_labels(karl_sink *sink, karl_name key, const karl_requirements *labels) {
    if (labels->count > 0) {
        karl_sink_open_map(sink, key, labels->count);
        KARL_EACH (const karl_requirement, label, *labels) {
            karl_sink_key(sink, label->key.text);
            karl_sink_string(sink, KARL_NO_NAME, label->values.items->text);
        }
        karl_sink_close(sink);
    }
}

void karl_emit_requirement(karl_sink *sink, const karl_requirement *requirement) {
    karl_sink_open_map(sink, KARL_NO_NAME, requirement->values.count > 0 ? 3 : 2);
    if (requirement->on_name) {
        karl_sink_name(sink, KARL_NAME_KEY, KARL_NAME_METADATA_NAME);
    } else {
        karl_sink_string(sink, KARL_NAME_KEY, requirement->key.text);
    }
    karl_sink_name(sink, KARL_NAME_OPERATOR, karl_operator_name(requirement->op));
    emit_words(sink, KARL_NAME_VALUES, &requirement->values);
    karl_sink_close(sink);
}

// The `count` requirements that test the node's name, or those that do not.
static void emit_requirements(karl_sink *sink, const karl_requirements *requirements, bool on_name,
                              size_t count) {
    if (count > 0) {
        karl_sink_open_list(sink, on_name ? KARL_NAME_MATCH_FIELDS : KARL_NAME_MATCH_EXPRESSIONS,
                            count);
        KARL_EACH (const karl_requirement, requirement, *requirements) {
            if (requirement->on_name == on_name) {
                karl_emit_requirement(sink, requirement);
            }
        }
        karl_sink_close(sink);
    }
}

static void emit_label_selector(const karl_emitter *emitter, karl_name key,
                                const karl_selector *selector) {
    if (selector->is_none) {
        return;
    }
    karl_requirements labels = {0};
    karl_requirements expressions = selector->requirements;
    if (emitter->match_labels) {
        karl_selector_split_labels(emitter->arena, selector, &labels, &expressions);
    }
    karl_sink_open_map(emitter->sink, key, (labels.count > 0) + (expressions.count > 0));
    emit_labels(emitter->sink, KARL_NAME_MATCH_LABELS, &labels);
    emit_requirements(emitter->sink, &expressions, false, expressions.count);
    karl_sink_close(emitter->sink);
}

static void emit_node_term(karl_sink *sink, karl_name key, const karl_node_term *term) {
    const karl_requirements *requirements = &term->selector.requirements;
    size_t on_name = 0;
    KARL_EACH (const karl_requirement, requirement, *requirements) {
        on_name += requirement->on_name;
    }
    karl_sink_open_map(sink, key, 1);
    emit_requirements(sink, requirements, false, requirements->count - on_name);
    emit_requirements(sink, requirements, true, on_name);
    karl_sink_close(sink);
}

static void open_weighted(karl_sink *sink, karl_number weight) {
    karl_sink_open_map(sink, KARL_NO_NAME, 2);
    karl_sink_integer(sink, KARL_NAME_WEIGHT, weight.value);
}

static void emit_node_affinity(karl_sink *sink, const karl_node_terms *required,
                               const karl_node_terms *preferred) {
    karl_sink_open_map(sink, KARL_NAME_NODE_AFFINITY, 1);
    if (required->count > 0) {
        karl_sink_open_map(sink, KARL_NAME_REQUIRED, 1);
        karl_sink_open_list(sink, KARL_NAME_NODE_SELECTOR_TERMS, required->count);
        KARL_EACH (const karl_node_term, term, *required) {
            emit_node_term(sink, KARL_NO_NAME, term);
        }
        karl_sink_close(sink);
        karl_sink_close(sink);
    }
    if (preferred->count > 0) {
        karl_sink_open_list(sink, KARL_NAME_PREFERRED, preferred->count);
        KARL_EACH (const karl_node_term, term, *preferred) {
            open_weighted(sink, term->weight);
            emit_node_term(sink, KARL_NAME_PREFERENCE, term);
            karl_sink_close(sink);
        }
        karl_sink_close(sink);
    }
    karl_sink_close(sink);
}

static void emit_pod_term(const karl_emitter *emitter, karl_name key, const karl_pod_term *term) {
    karl_sink *sink = emitter->sink;
    karl_sink_open_map(sink, key, 2);
    emit_label_selector(emitter, KARL_NAME_LABEL_SELECTOR, &term->selector);
    emit_words(sink, KARL_NAME_NAMESPACES, &term->namespaces);
    emit_topology(sink, &term->topology);
    if (term->namespace_selector) {
        emit_label_selector(emitter, KARL_NAME_NAMESPACE_SELECTOR, term->namespace_selector);
    }
    emit_words(sink, KARL_NAME_MATCH_LABEL_KEYS, &term->match_label_keys);
    emit_words(sink, KARL_NAME_MISMATCH_LABEL_KEYS, &term->mismatch_label_keys);
    karl_sink_close(sink);
}

static inline void emit_pod_affinity(const karl_emitter *emitter, karl_name key,
                                     const karl_pod_terms *required,
                                     const karl_pod_terms *preferred) {
    karl_sink *sink = emitter->sink;
    if (required->count + preferred->count == 0) {
        return;
    }
    karl_sink_open_map(sink, key, 1);
    if (required->count > 0) {
        karl_sink_open_list(sink, KARL_NAME_REQUIRED, required->count);
        KARL_EACH (const karl_pod_term, term, *required) {
            emit_pod_term(emitter, KARL_NO_NAME, term);
        }
        karl_sink_close(sink);
    }
    if (preferred->count > 0) {
        karl_sink_open_list(sink, KARL_NAME_PREFERRED, preferred->count);
        KARL_EACH (const karl_pod_term, term, *preferred) {
            open_weighted(sink, term->weight);
            emit_pod_term(emitter, KARL_NAME_POD_AFFINITY_TERM, term);
            karl_sink_close(sink);
        }
        karl_sink_close(sink);
    }
    karl_sink_close(sink);
}

void karl_emit_affinity(const karl_emitter *emitter, karl_name key,
                        const karl_placement *placement) {
    const karl_pod_terms *terms = placement->pod_terms;
    karl_sink_open_map(emitter->sink, key, 1);
    if (placement->required_nodes.count + placement->preferred_nodes.count > 0) {
        emit_node_affinity(emitter->sink, &placement->required_nodes, &placement->preferred_nodes);
    }
    emit_pod_affinity(emitter, KARL_NAME_POD_AFFINITY, &terms[KARL_REQUIRE], &terms[KARL_PREFER]);
    emit_pod_affinity(emitter, KARL_NAME_POD_ANTI_AFFINITY, &terms[KARL_AVOID], &terms[KARL_REPEL]);
    karl_sink_close(emitter->sink);
}

static void emit_toleration(karl_sink *sink, const karl_toleration *toleration) {
    const karl_taint_pattern *taint = &toleration->taint;
    karl_sink_open_map(sink, KARL_NO_NAME, 4);
    if (!taint->any_key) {
        karl_sink_string(sink, KARL_NAME_KEY, taint->key.text);
    }
    karl_sink_name(sink, KARL_NAME_OPERATOR, taint->any_value ? KARL_NAME_EXISTS : KARL_NAME_EQUAL);
    if (!taint->any_value) {
        karl_sink_string(sink, KARL_NAME_VALUE, taint->value.text);
    }
    emit_name(sink, KARL_NAME_EFFECT, taint->effect);
    emit_number(sink, KARL_NAME_TOLERATION_SECONDS, toleration->seconds);
    karl_sink_close(sink);
}

static void emit_spread(const karl_emitter *emitter, const karl_spread *spread) {
    karl_sink *sink = emitter->sink;
    karl_sink_open_map(sink, KARL_NO_NAME, 4);
    karl_sink_integer(sink, KARL_NAME_MAX_SKEW, spread->max_skew.value);
    emit_topology(sink, &spread->topology);
    karl_sink_name(sink, KARL_NAME_WHEN_UNSATISFIABLE,
                   spread->is_hard ? KARL_NAME_DO_NOT_SCHEDULE : KARL_NAME_SCHEDULE_ANYWAY);
    emit_label_selector(emitter, KARL_NAME_LABEL_SELECTOR, &spread->selector);
    emit_number(sink, KARL_NAME_MIN_DOMAINS, spread->min_domains);
    emit_name(sink, KARL_NAME_NODE_AFFINITY_POLICY, spread->node_affinity_policy);
    emit_name(sink, KARL_NAME_NODE_TAINTS_POLICY, spread->node_taints_policy);
    emit_words(sink, KARL_NAME_MATCH_LABEL_KEYS, &spread->match_label_keys);
    karl_sink_close(sink);
}

void karl_emit_placement(const karl_emitter *emitter, karl_name key,
                         const karl_placement *placement) {
    karl_sink *sink = emitter->sink;
    karl_sink_open_map(sink, key, 1);
    emit_labels(sink, KARL_NAME_NODE_SELECTOR, &placement->node_selector.requirements);
    if (karl_placement_has_affinity(placement)) {
        karl_emit_affinity(emitter, KARL_NAME_AFFINITY, placement);
    }
    if (placement->tolerations.count > 0) {
        karl_sink_open_list(sink, KARL_NAME_TOLERATIONS, placement->tolerations.count);
        KARL_EACH (const karl_toleration, toleration, placement->tolerations) {
            emit_toleration(sink, toleration);
        }
        karl_sink_close(sink);
    }
    if (placement->spreads.count > 0) {
        karl_sink_open_list(sink, KARL_NAME_SPREAD_CONSTRAINTS, placement->spreads.count);
        KARL_EACH (const karl_spread, spread, placement->spreads) {
            emit_spread(emitter, spread);
        }
        karl_sink_close(sink);
    }
    karl_sink_close(sink);
}
