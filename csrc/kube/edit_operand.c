// What an edit must mind in an operator's resource: the rules that the pods inherit, which the
// first entry of their own would put an end to, and the fields that the schema demands.
#include "kube/editor.h"
#include "kube/entries.h"
#include "kube/lower.h"
#include "kube/node_terms.h"
#include "kube/operator_pods.h"
#include "kube/operator_rules.h"
#include "kube/strays.h"

static bool is_displaced(const karl_editor *editor, karl_list_id inherited) {
    for (karl_list_id list = 0; list < KARL_LIST_COUNT; list++) {
        if (karl_list_length(&editor->wanted, list) > 0 &&
            karl_displaces(editor->workload, list, inherited)) {
            return true;
        }
    }
    return false;
}

// Puts `kept` before what is wanted. Of two entries about one thing, the wanted one stays.
static bool want_also(karl_editor *editor, karl_placement kept) {
    karl_call *call = editor->call;
    karl_placement *wanted = &editor->wanted;
    karl_node_terms factors[] = {kept.required_nodes, wanted->required_nodes};
    kept.required_nodes = (karl_node_terms){0};
    karl_placement overwritten = karl_entries_under(&call->arena, &kept, wanted);
    karl_placement rest = karl_entries_without(&call->arena, &kept, &overwritten);
    karl_placement both = {0};
    for (karl_list_id list = 0; list < KARL_LIST_COUNT; list++) {
        karl_entries_copy_all(&call->arena, &rest, list, &both);
        karl_entries_copy_all(&call->arena, wanted, list, &both);
    }
    *wanted = both;
    if (factors[0].count == 0 || factors[1].count == 0) {
        wanted->required_nodes = factors[factors[0].count == 0];
        return !call->arena.exhausted;
    }
    karl_node_product product = {0};
    karl_origin origin = factors[1].items->selector.origin;
    wanted->required_nodes = (karl_node_terms){0};
    return karl_node_product_add(call, &product, &factors[0], origin) &&
           karl_node_product_add(call, &product, &factors[1], origin) &&
           karl_node_product_expand(call, &product, &wanted->required_nodes);
}

// ECK's default is no rule of the user's, so it outlasts a replacement, even once it is written
// out.
static bool keep_eck_default(karl_editor *editor) {
    karl_placement usual = {0};
    if (!karl_add_eck_default(editor->call, editor->workload, &usual)) {
        return false;
    }
    return KARL_GET(editor->workload->holder->value, "affinity")->kind == KARL_NULL
               ? want_also(editor, usual)
               : editor->edit->mode != KARL_EDIT_REPLACE ||
                     want_also(editor,
                               karl_entries_within(&editor->call->arena, &usual, &editor->old));
}

// A node pool's `pod` takes the place of its Kafka's whole, with its security context and all.
static void copy_other_fields(karl_editor *editor, const karl_value *lender) {
    for (uint32_t i = 0; lender->kind == KARL_MAP && i < lender->count; i++) {
        const karl_member *field = &lender->members[i];
        if (!karl_placement_field_like(&field->key)) {
            karl_draft_set(karl_draft_field(&editor->call->arena, editor->holder,
                                            karl_value_str_or_empty(&field->key)),
                           &field->value);
        }
    }
}

// What a Kafka in another file lends can't be kept.
static bool check_lender_is_seen(const karl_editor *editor) {
    const karl_workload *workload = editor->workload;
    karl_call *call = editor->call;
    karl_str kafka = karl_object_label(workload->object, KARL_STR("strimzi.io/cluster"));
    if (workload->operand->kind->inherits != KARL_INHERITS_KAFKA || workload->operand->kafka ||
        kafka.size == 0 || workload->holder->value->kind != KARL_NULL ||
        karl_placement_is_empty(&editor->wanted)) {
        return true;
    }
    karl_error_set(call, KARL_CANNOT_EDIT, KARL_GET(workload->object->path->value, "kind"),
                   "a template.pod in this node pool would replace that of the Kafka %s, which is "
                   "not in the same file",
                   karl_quote(call, kafka));
    karl_workload_locate(call, workload, &call->error);
    return karl_hint(
        call, "copy the Kafka's template.pod into the pool, or write \"template: {pod: {}}\" "
              "if it has none");
}

bool karl_keep_inherited(karl_editor *editor, unsigned *fields) {
    karl_arena *arena = &editor->call->arena;
    const karl_workload *workload = editor->workload;
    bool replaces = editor->edit->mode == KARL_EDIT_REPLACE;
    karl_placement inherited;
    const karl_value *lender = NULL;
    if (editor->edit->mode == KARL_EDIT_REMOVE) {
        return true;
    }
    if (workload->operand->kind->inherits == KARL_INHERITS_ECK_DEFAULT) {
        return !karl_placement_has_affinity(&editor->wanted) || keep_eck_default(editor);
    }
    if (!check_lender_is_seen(editor) ||
        !karl_read_inherited(editor->call, workload, KARL_ACCEPTED, &inherited, &lender)) {
        return false;
    }
    if (!replaces) {
        editor->wanted = karl_entries_without(arena, &editor->wanted, &inherited);
    }
    unsigned replaced = replaces ? *fields : 0;
    karl_placement kept = {0};
    for (karl_list_id list = 0; list < KARL_LIST_COUNT; list++) {
        unsigned field = 1U << karl_field_of_list(list);
        if (karl_list_length(&inherited, list) > 0 && !(replaced & field) &&
            is_displaced(editor, list)) {
            karl_entries_copy_all(arena, &inherited, list, &kept);
            *fields |= field;
        }
    }
    if (workload->operand->kafka && !karl_placement_is_empty(&editor->wanted)) {
        copy_other_fields(editor, lender);
    }
    return want_also(editor, kept);
}

static const karl_value *list_in(const karl_value *holder, karl_list_keys keys) {
    for (size_t i = 0; i < keys.count; i++) {
        holder = karl_value_get(holder, KARL_NAME_TEXTS[keys.names[i]]);
    }
    return keys.count > 0 ? holder : &KARL_ABSENT;
}

// For a pod spec that is about to get its first field. In a patch, this would empty the base's
// list.
static void add_containers(karl_arena *arena, const karl_workload *workload, karl_draft *spec) {
    if (workload->holder->value->count == 0 && workload->nature == KARL_WHOLE) {
        karl_draft_set(karl_draft_field(arena, spec, KARL_STR("containers")),
                       &(karl_value){.kind = KARL_LIST});
    }
}

karl_draft *karl_operand_holder_of(karl_editor *editor, karl_list_id list,
                                   const karl_layout **layout) {
    karl_arena *arena = &editor->call->arena;
    const karl_workload *workload = editor->workload;
    bool adds =
        editor->edit->mode != KARL_EDIT_REMOVE && karl_list_length(&editor->wanted, list) > 0;
    if (!workload->layout->overlay) {
        if (adds && workload->layout->needs_containers) {
            add_containers(arena, workload, editor->holder);
        }
        return editor->holder;
    }
    karl_workload overlay = karl_overlay_of(arena, workload);
    if (!overlay.holder ||
        (list_in(overlay.holder->value, karl_keys_in_layout(overlay.layout, list))->count == 0 &&
         workload->layout->fields[karl_field_of_list(list)])) {
        return editor->holder;
    }
    karl_draft *spec = karl_draft_at(arena, editor->holder, workload->holder, overlay.holder);
    if (adds) {
        add_containers(arena, &overlay, spec);
    }
    *layout = overlay.layout;
    return spec;
}

static void draft_lists(karl_arena *arena, const karl_workload *workload, bool needs_containers,
                        const karl_value *other, karl_draft *holder) {
    for (karl_list_id list = 0; list < KARL_LIST_COUNT; list++) {
        karl_list_keys keys = karl_keys_in_layout(workload->layout, list);
        const karl_value *value = list_in(other, keys);
        if (karl_value_equal(list_in(workload->holder->value, keys), value)) {
            continue;
        }
        if (needs_containers) {
            add_containers(arena, workload, holder);
        }
        karl_draft *draft = karl_draft_list(arena, holder, keys);
        karl_draft_set(draft, value);
        if (value == &KARL_ABSENT) {
            karl_draft_remove(draft);
        }
    }
}

void karl_draft_operand_lists(karl_arena *arena, const karl_workload *workload,
                              const karl_value *other, karl_draft *holder) {
    const karl_layout *layout = workload->layout;
    draft_lists(arena, workload, layout->needs_containers, other, holder);
    karl_workload overlay = layout->overlay ? karl_overlay_of(arena, workload) : (karl_workload){0};
    if (overlay.holder) {
        draft_lists(arena, &overlay, true, karl_value_at_keys(other, karl_str_of(layout->overlay)),
                    karl_draft_at(arena, holder, workload->holder, overlay.holder));
    }
}

bool karl_check_operand_has_field(karl_call *call, const karl_workload *workload,
                                  const karl_rule *rule) {
    const karl_layout *layout = workload->layout;
    karl_field field = karl_field_of_verb(rule->verb);
    bool has_field = layout->overlay || layout->fields[field] ||
                     (field == KARL_FIELD_AFFINITY && layout->is_affinity &&
                      (rule->target == KARL_NODES || karl_affinity_fields_of(layout)[1]));
    if (has_field) {
        return true;
    }
    const char *title = karl_object_title(call, workload->object);
    karl_error_set(call, KARL_UNSUPPORTED_RULE, rule->origin, "%s has no field for %s%s",
                   title ? title : workload->operand->kind->kind, KARL_VERB_NAMES[rule->verb].data,
                   field == KARL_FIELD_AFFINITY && layout->is_affinity ? " pods(...)" : "");
    return karl_hint(
        call, !layout->fields[KARL_FIELD_TOLERATIONS]
                  ? "a sidecar runs in other pods, so place those"
              : field == KARL_FIELD_NODE_SELECTOR
                  ? "write REQUIRE for SELECT, which chooses the same nodes"
                  : "the operator's own settings decide that; SPREAD and BALANCE have a field");
}
