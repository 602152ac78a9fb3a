#include "control/pod_labels.h"

#include "control/controllers.h"

static karl_str hostname_of(const karl_template *template, karl_str pod_name) {
    karl_str own = karl_value_str_or_empty(KARL_GET(karl_template_spec(template), "hostname"));
    karl_str_cut(&pod_name, '.');
    return own.size > 0 ? own : pod_name;
}

// Only a convertor's own labels beat those that are added, and then all but the first.
static bool is_overridden(const karl_template *template, const karl_added_label *label) {
    const karl_workload *workload = &template->subject->workload;
    return workload->layout == &KARL_PLAN_LAYOUTS[1] && label != template->controller->labels &&
           karl_value_find(karl_workload_labels(workload), karl_str_of(label->key));
}

static void add_label_value(karl_buffer *out, const karl_template *template,
                            const karl_added_label *label, karl_str pod_name) {
    const karl_value *metadata = KARL_GET(karl_template_object(template), "metadata");
    karl_str given = label->source == KARL_VALUE_UID
                         ? karl_value_str_or_empty(KARL_GET(metadata, "uid"))
                     : label->source == KARL_VALUE_HOSTNAME ? hostname_of(template, pod_name)
                     : label->source == KARL_VALUE_VM_ID    ? karl_template_vm_id(template)
                                                            : KARL_STR("");
    if (given.size > 0 || label->source == KARL_VALUE_TEXT) {
        karl_buffer_add(out, given.size > 0 ? given : karl_str_of(label->text));
    } else if (label->source == KARL_VALUE_NAME || label->source == KARL_VALUE_JOB_NAME) {
        // A CronJob names each Job after the minute that it is due.
        bool is_timed = label->source == KARL_VALUE_JOB_NAME &&
                        strcmp(template->controller->kind, "CronJob") == 0;
        karl_buffer_add(out, template->name);
        karl_buffer_add_text(out, is_timed ? "-99999999" : "");
    } else if (label->source == KARL_VALUE_ORDINAL || label->source == KARL_VALUE_INDEX) {
        karl_buffer_add_integer(out, template->ordinal - 1);
    } else if (label->source >= KARL_VALUE_POD_NAME) {
        karl_buffer_add(out, pod_name);
    } else if (label->source != KARL_VALUE_UID && template->revision_label.data) {
        karl_buffer_add(out, template->revision_label);
    } else {
        if (label->source != KARL_VALUE_REVISION) {
            karl_buffer_add(out, template->name);
            karl_buffer_add_byte(out, '-');
        }
        karl_buffer_add_hex(out, template->fingerprint.whole >> 24, 10);
    }
}

static bool is_indexed(const karl_template *template) {
    const karl_path *job_spec = template->subject->workload.holder->parent->parent;
    return karl_value_is_text(KARL_GET(job_spec->value, "completionMode"), KARL_STR("Indexed"));
}

void karl_add_controller_labels(karl_arena *arena, karl_cluster *cluster,
                                const karl_template *template, karl_str pod_name,
                                karl_label_set *labels) {
    for (const karl_added_label *label = template->controller->labels; label->key; label++) {
        if ((label->source >= KARL_VALUE_POD_NAME) == (pod_name.data != NULL) &&
            (label->source != KARL_VALUE_INDEX || is_indexed(template)) &&
            !is_overridden(template, label)) {
            karl_buffer value = karl_buffer_in(arena);
            add_label_value(&value, template, label, pod_name);
            karl_labels_add(cluster, arena, labels, karl_str_of(label->key),
                            karl_buffer_str(&value));
        }
    }
}

karl_id karl_revision_of(const karl_cluster *cluster, const karl_template *template,
                         const karl_pod *pod) {
    karl_label_set labels = karl_identity_at(cluster, pod->identity).labels;
    for (const karl_added_label *label = template->controller->labels; label->key; label++) {
        if (label->source == KARL_VALUE_REVISION || label->source == KARL_VALUE_NAMED_REVISION) {
            return karl_label_value(&labels, karl_find_symbol(cluster, karl_str_of(label->key)));
        }
    }
    return KARL_NO_ID;
}

static bool has_key_that_differs(const karl_template *template, const karl_words *keys) {
    KARL_EACH (const karl_word, key, *keys) {
        for (const karl_added_label *label = template->controller->labels; label->key; label++) {
            if (label->source >= KARL_VALUE_POD_NAME &&
                karl_str_equal(key->text, karl_str_of(label->key))) {
                return true;
            }
        }
    }
    return false;
}

bool karl_rules_differ_by_pod(const karl_template *template) {
    bool differ = false;
    for (int verb = 0; verb < KARL_POD_VERB_COUNT; verb++) {
        KARL_EACH (const karl_pod_term, term, template->placement.pod_terms[verb]) {
            differ = differ || has_key_that_differs(template, &term->match_label_keys) ||
                     has_key_that_differs(template, &term->mismatch_label_keys);
        }
    }
    KARL_EACH (const karl_spread, spread, template->placement.spreads) {
        differ = differ || has_key_that_differs(template, &spread->match_label_keys);
    }
    return differ;
}
