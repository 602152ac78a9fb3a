// Edits the lists of a placement whose entries stand each for itself.
#include "kube/editor.h"

// The keys from a pod spec to each list.
static const karl_name KEYS[KARL_LIST_COUNT][5] = {
    [KARL_REQUIRE] = {KARL_NAME_AFFINITY, KARL_NAME_POD_AFFINITY, KARL_NAME_REQUIRED},
    [KARL_PREFER] = {KARL_NAME_AFFINITY, KARL_NAME_POD_AFFINITY, KARL_NAME_PREFERRED},
    [KARL_AVOID] = {KARL_NAME_AFFINITY, KARL_NAME_POD_ANTI_AFFINITY, KARL_NAME_REQUIRED},
    [KARL_REPEL] = {KARL_NAME_AFFINITY, KARL_NAME_POD_ANTI_AFFINITY, KARL_NAME_PREFERRED},
    [KARL_LIST_LABELS] = {KARL_NAME_NODE_SELECTOR},
    [KARL_LIST_REQUIRED_NODES] = {KARL_NAME_AFFINITY, KARL_NAME_NODE_AFFINITY, KARL_NAME_REQUIRED,
                                  KARL_NAME_NODE_SELECTOR_TERMS},
    [KARL_LIST_PREFERRED_NODES] = {KARL_NAME_AFFINITY, KARL_NAME_NODE_AFFINITY,
                                   KARL_NAME_PREFERRED},
    [KARL_LIST_TOLERATIONS] = {KARL_NAME_TOLERATIONS},
    [KARL_LIST_SPREADS] = {KARL_NAME_SPREAD_CONSTRAINTS},
};

const karl_name *karl_keys_of_list(karl_list_id list) {
    return KEYS[list];
}

karl_field karl_field_of_list(karl_list_id list) {
    karl_field field = 0;
    while (field + 1 < KARL_FIELD_COUNT && KARL_POD_SPEC_LAYOUT.fields[field] != KEYS[list][0]) {
        field++;
    }
    return field;
}

karl_list_keys karl_keys_in_layout(const karl_layout *layout, karl_list_id list) {
    karl_list_keys keys = {0};
    karl_field field = karl_field_of_list(list);
    if (layout->nests_in_affinity &&
        (field == KARL_FIELD_NODE_SELECTOR || field == KARL_FIELD_TOLERATIONS)) {
        keys.names[keys.count++] = KARL_NAME_AFFINITY;
    }
    for (const karl_name *key = KEYS[list]; *key; key++) {
        karl_name name = key == KEYS[list] ? layout->fields[field] : *key;
        for (size_t i = 0; layout->affinities && i < KARL_AFFINITY_COUNT; i++) {
            name = *key == KARL_AFFINITY_FIELDS[i] ? layout->affinities[i] : name;
        }
        if (name == KARL_NO_NAME && !(*key == KARL_NAME_AFFINITY && layout->is_affinity)) {
            return (karl_list_keys){0};
        }
        keys.names[keys.count] = name;
        keys.count += name != KARL_NO_NAME;
    }
    return keys;
}

karl_draft *karl_draft_list(karl_arena *arena, karl_draft *holder, karl_list_keys keys) {
    for (size_t i = 0; i < keys.count; i++) {
        holder = karl_draft_pruned(karl_draft_field(arena, holder, KARL_NAME_TEXTS[keys.names[i]]));
    }
    return keys.count > 0 ? holder : NULL;
}

karl_draft *karl_editor_list(karl_editor *editor, karl_list_id list) {
    const karl_layout *layout = editor->workload->layout;
    karl_draft *holder =
        editor->workload->operand ? karl_operand_holder_of(editor, list, &layout) : editor->holder;
    return karl_draft_list(&editor->call->arena, holder, karl_keys_in_layout(layout, list));
}

const karl_value *karl_editor_wanted_list(const karl_editor *editor, karl_list_id list) {
    const karl_value *value = editor->wanted_fields;
    for (const karl_name *key = KEYS[list]; *key; key++) {
        value = karl_value_get(value, KARL_NAME_TEXTS[*key]);
    }
    return value;
}

// Pairs each wanted entry with an old one.
typedef struct {
    karl_editor *editor;
    karl_arena *arena;
    karl_list_id list;
    karl_draft *draft;
    const karl_value *values; // of the wanted entries
    karl_entries old, wanted;
    uint32_t *partner; // of each wanted entry: an index in `old`, or KARL_NO_ID
    bool *is_taken;    // of each old entry
} matching;

static uint32_t *no_ids(karl_arena *arena, size_t count) {
    uint32_t *ids = KARL_NEW(arena, uint32_t, count);
    return ids ? memset(ids, 0xFF, count * sizeof *ids) : NULL;
}

static karl_id id_of(const karl_entry *entry, bool is_whole) {
    return is_whole ? entry->whole : entry->identity;
}

// Gives each wanted entry without a partner the first free old one that has its id. Where repeats
// don't count, or all are to go, one partner serves all and takes all.
static bool pair_up(matching *match, bool is_whole, bool takes_all) {
    const karl_canon *canon = &match->editor->canon;
    uint32_t *first =
        no_ids(match->arena, (size_t)canon->tuples.strings.count + canon->words.strings.count);
    uint32_t *next = no_ids(match->arena, match->old.count);
    if (!first || !next) {
        return false;
    }
    for (uint32_t i = match->old.count; i-- > 0;) {
        if (!match->is_taken[i]) {
            karl_id id = id_of(&match->old.items[i], is_whole);
            next[i] = first[id];
            first[id] = i;
        }
    }
    for (uint32_t i = 0; i < match->wanted.count; i++) {
        uint32_t *chain = &first[id_of(&match->wanted.items[i], is_whole)];
        if (match->partner[i] != KARL_NO_ID || *chain == KARL_NO_ID) {
            continue;
        }
        match->partner[i] = *chain;
        for (uint32_t at = *chain; at != KARL_NO_ID && !match->is_taken[at];
             at = takes_all ? next[at] : KARL_NO_ID) {
            match->is_taken[at] = true;
        }
        *chain = takes_all ? *chain : next[*chain];
    }
    return true;
}

static karl_draft *old_entry(const matching *match, uint32_t index) {
    if (match->list != KARL_LIST_LABELS) {
        return karl_draft_item(match->arena, match->draft, index);
    }
    const karl_requirement *label = &match->editor->old.node_selector.requirements.items[index];
    return karl_draft_field(match->arena, match->draft, label->key.text);
}

static void set_label(const matching *match, uint32_t index) {
    const karl_member *label = &match->values->members[index];
    karl_draft_set(karl_draft_field(match->arena, match->draft, karl_value_str(&label->key)),
                   &label->value);
}

// Sets or removes one field of an old entry, unless it is as wanted already.
static void copy_field(const matching *match, karl_draft *entry, const karl_value *wanted,
                       karl_name name) {
    const karl_value *value = karl_value_get(wanted, KARL_NAME_TEXTS[name]);
    karl_draft *field = karl_draft_field(match->arena, entry, KARL_NAME_TEXTS[name]);
    if (field && !karl_value_equal(&field->value, value)) {
        karl_draft_set(field, value);
        if (value->kind == KARL_NULL) {
            karl_draft_remove(field);
        }
    }
}

static void overwrite_spread(const matching *match, uint32_t index, karl_draft *entry) {
    static const karl_name FIELDS[] = {
        KARL_NAME_MAX_SKEW,           KARL_NAME_MIN_DOMAINS,      KARL_NAME_NODE_AFFINITY_POLICY,
        KARL_NAME_NODE_TAINTS_POLICY, KARL_NAME_MATCH_LABEL_KEYS,
    };
    karl_editor *editor = match->editor;
    const karl_value *wanted = &match->values->items[index];
    const karl_spread *old = &editor->old.spreads.items[match->partner[index]];
    if (karl_canon_selector(&editor->canon, &old->selector) !=
        karl_canon_selector(&editor->canon, &editor->wanted.spreads.items[index].selector)) {
        copy_field(match, entry, wanted, KARL_NAME_LABEL_SELECTOR);
        copy_field(match, entry, wanted, KARL_NAME_ADDITIONAL_LABEL_SELECTORS);
    }
    for (size_t i = 0; i < KARL_COUNT(FIELDS); i++) {
        copy_field(match, entry, wanted, FIELDS[i]);
    }
}

// The wanted entry is about the same thing as its partner, but differs.
static void overwrite(const matching *match, uint32_t index) {
    if (match->list == KARL_LIST_LABELS) {
        set_label(match, index);
        return;
    }
    karl_draft *entry = old_entry(match, match->partner[index]);
    if (match->list == KARL_LIST_SPREADS) {
        overwrite_spread(match, index, entry);
    } else {
        copy_field(match, entry, &match->values->items[index],
                   match->list == KARL_LIST_TOLERATIONS ? KARL_NAME_TOLERATION_SECONDS
                                                        : KARL_NAME_WEIGHT);
    }
}

// A wanted entry goes before the old one at `place`.
static void insert(const matching *match, uint32_t index, uint32_t place) {
    if (match->list == KARL_LIST_LABELS) {
        set_label(match, index);
    } else {
        karl_draft_insert(match->arena, match->draft, place, &match->values->items[index]);
    }
}

static void write_wanted(const matching *match) {
    const karl_editor *editor = match->editor;
    const karl_tolerations *old = &editor->old.tolerations;
    const uint32_t *deciding =
        match->list == KARL_LIST_TOLERATIONS && editor->edit->mode == KARL_EDIT_ADD
            ? karl_deciding_tolerations(&match->editor->canon, old, &editor->wanted.tolerations)
            : NULL;
    for (uint32_t i = 0; i < match->wanted.count; i++) {
        uint32_t partner = match->partner[i];
        if (partner != KARL_NO_ID) {
            if (match->old.items[partner].whole != match->wanted.items[i].whole) {
                overwrite(match, i);
            }
        } else {
            // The first toleration of a taint decides, so a new one goes before any that hides it.
            bool is_hidden = deciding && deciding[i] != KARL_NO_ID &&
                             !karl_number_equal(old->items[deciding[i]].seconds,
                                                editor->wanted.tolerations.items[i].seconds);
            insert(match, i, is_hidden ? deciding[i] : match->old.count);
        }
    }
}

// Whether old tolerations that are kept, with the new ones after them, are equivalent to the
// wanted.
static bool keeps_order(const matching *match) {
    karl_editor *editor = match->editor;
    const karl_tolerations *wanted = &editor->wanted.tolerations;
    karl_placement result = {0};
    uint32_t *source = no_ids(match->arena, match->old.count);
    for (uint32_t i = 0; source && i < wanted->count; i++) {
        if (match->partner[i] != KARL_NO_ID) {
            source[match->partner[i]] = i;
        }
    }
    for (uint32_t i = 0; source && i < match->old.count; i++) {
        (void)(source[i] == KARL_NO_ID ||
               KARL_APPEND(match->arena, &result.tolerations, wanted->items[source[i]]));
    }
    for (uint32_t i = 0; i < wanted->count; i++) {
        (void)(match->partner[i] != KARL_NO_ID ||
               KARL_APPEND(match->arena, &result.tolerations, wanted->items[i]));
    }
    return karl_lists_equivalent(&editor->canon, &result, &editor->wanted, KARL_LIST_TOLERATIONS);
}

static void remove_old(const matching *match, bool taken) {
    for (uint32_t i = 0; i < match->old.count; i++) {
        if (match->is_taken[i] == taken) {
            karl_draft_remove(old_entry(match, i));
        }
    }
}

void karl_edit_list(karl_editor *editor, karl_list_id list) {
    karl_edit_mode mode = editor->edit->mode;
    if (mode == KARL_EDIT_REPLACE &&
        karl_lists_equivalent(&editor->canon, &editor->old, &editor->wanted, list)) {
        return;
    }
    matching match = {
        .editor = editor,
        .arena = &editor->call->arena,
        .list = list,
        .draft = karl_editor_list(editor, list),
        .values = karl_editor_wanted_list(editor, list),
        .old = karl_canon_entries(&editor->canon, &editor->old, list),
    };
    if (karl_list_length(&editor->old, list) == 0) { // nothing to pair with
        uint32_t count = mode == KARL_EDIT_REMOVE ? 0 : karl_list_length(&editor->wanted, list);
        for (uint32_t i = 0; i < count; i++) {
            insert(&match, i, 0);
        }
        return;
    }
    match.wanted = karl_canon_entries(&editor->canon, &editor->wanted, list);
    match.partner = no_ids(match.arena, match.wanted.count);
    match.is_taken = KARL_ZEROS(match.arena, bool, match.old.count);
    if (!match.partner || !match.is_taken || match.arena->exhausted) {
        return;
    }
    bool takes_all = mode == KARL_EDIT_REMOVE || !karl_list_counts_repeats(list);
    if (!pair_up(&match, true, takes_all) ||
        (mode != KARL_EDIT_REMOVE && !pair_up(&match, false, false))) {
        return;
    }
    if (mode == KARL_EDIT_REPLACE && list == KARL_LIST_TOLERATIONS && !keeps_order(&match)) {
        karl_draft_set(match.draft, match.values);
        return;
    }
    if (mode != KARL_EDIT_ADD) {
        remove_old(&match, mode == KARL_EDIT_REMOVE);
    }
    if (mode != KARL_EDIT_REMOVE) {
        write_wanted(&match);
    }
}
