#include "sched/indexing.h"

#include "cluster/storage.h"

static size_t count_identities(const karl_index *index, const karl_ids *values) {
    size_t count = 0;
    KARL_EACH (const karl_id, value, *values) {
        count += karl_count_postings(&index->identities, *value);
    }
    return count;
}

karl_lookup karl_narrowest_lookup(const karl_index *index, const karl_matcher *matcher,
                                  const karl_ids *namespaces) {
    karl_lookup narrowest = {KARL_NO_ID, NULL};
    size_t fewest = SIZE_MAX;
    KARL_EACH (const karl_label_test, test, matcher->tests) {
        size_t count = test->op == KARL_IN ? count_identities(index, &test->values) : SIZE_MAX;
        if (count < fewest) {
            narrowest = (karl_lookup){test->key, &test->values};
            fewest = count;
        }
    }
    return namespaces && count_identities(index, namespaces) < fewest
               ? (karl_lookup){KARL_NO_ID, namespaces}
               : narrowest;
}

static void post_matcher(karl_index *index, karl_postings *postings, karl_lookup lookup,
                         karl_posting entry) {
    entry.key = lookup.key;
    if (!lookup.values) {
        karl_post(index->pager, postings, KARL_ANY_VALUE, entry);
        return;
    }
    KARL_EACH (const karl_id, value, *lookup.values) {
        karl_post(index->pager, postings, *value, entry);
    }
}

static void fork_postings(karl_index *index, karl_postings *own, const karl_postings *older) {
    *own = *older;
    karl_paged_fork(index->pager, &own->firsts);
}

// One that has been replaced may select other pods.
static bool has_same_services(const karl_cluster *cluster, const karl_cluster *older) {
    for (karl_id id = karl_paged_next_change(&cluster->groups, &older->groups, 0);
         id < older->groups.count;
         id = karl_paged_next_change(&cluster->groups, &older->groups, id + 1)) {
        const karl_pod_group *group = karl_group_at(cluster, id);
        if (group->is_service &&
            group->selector.tests.items != karl_group_at(older, id)->selector.tests.items) {
            return false;
        }
    }
    return true;
}

void karl_index_fork(karl_index *index, const karl_index *older) {
    index->identity_count = older->identity_count;
    fork_postings(index, &index->identities, &older->identities);
    fork_postings(index, &index->terms, &older->terms);
    fork_postings(index, &index->ports, &older->ports);
    fork_postings(index, &index->mounts, &older->mounts);
    for (karl_pod_part part = 0; part < KARL_POD_PART_COUNT; part++) {
        fork_postings(index, &index->pods[part], &older->pods[part]);
    }
    index->changed_pods = older->changed_pods;
    karl_paged_fork_intern(index->pager, &index->changed_pods);
    if (has_same_services(index->cluster, older->cluster)) {
        index->group_count = older->group_count;
        fork_postings(index, &index->services, &older->services);
    }
}

void karl_index_catch_up(karl_index *index) {
    const karl_cluster *cluster = index->cluster;
    for (; index->identity_count < cluster->identities.strings.count; index->identity_count++) {
        karl_identity identity = karl_identity_at(cluster, index->identity_count);
        karl_post(index->pager, &index->identities, identity.namespace_name,
                  (karl_posting){KARL_NO_ID, .item = index->identity_count});
        KARL_EACH (const karl_label, label, identity.labels) {
            karl_post(index->pager, &index->identities, label->value,
                      (karl_posting){label->key, .item = index->identity_count});
        }
    }
    for (; index->group_count < cluster->groups.count; index->group_count++) {
        const karl_pod_group *group = karl_group_at(cluster, index->group_count);
        if (group->is_service && group->selector.tests.count > 0) {
            post_matcher(index, &index->services,
                         karl_narrowest_lookup(index, &group->selector, NULL),
                         (karl_posting){.item = index->group_count});
        }
    }
}

// Indexes what rules, a demand or mounts hold, before the first pod that has them. False if they
// hold nothing that a pod is ever looked up by.
static bool post_contents(karl_index *index, karl_pod_part part, karl_id id) {
    const karl_cluster *cluster = index->cluster;
    karl_posting entry = {.item = id};
    if (part == KARL_BY_RULES) {
        const karl_pod_rules *rules = karl_rules_at(cluster, id);
        for (; entry.part < rules->affinity_terms.count; entry.part++) {
            const karl_affinity_term *term = &rules->affinity_terms.items[entry.part];
            post_matcher(index, &index->terms,
                         karl_narrowest_lookup(index, &term->pods, karl_namespaces_named_by(term)),
                         entry);
        }
    } else if (part == KARL_BY_DEMAND) {
        const karl_demand *demand = karl_demand_at(cluster, id);
        for (; entry.part < demand->ports.count; entry.part++) {
            karl_post(index->pager, &index->ports, demand->ports.items[entry.part].number, entry);
        }
    } else if (part == KARL_BY_MOUNTS) {
        for (karl_mounts mounts = karl_mounts_at(cluster, id); entry.part < mounts.count;
             entry.part++) {
            karl_post(index->pager, &index->mounts, mounts.items[entry.part].name, entry);
        }
    }
    return part == KARL_BY_IDENTITY || (part == KARL_BY_WORKLOAD && id != KARL_NO_ID) ||
           entry.part > 0;
}

static karl_posting *post_pod(karl_index *index, karl_pod_part part, karl_id id, karl_id pod) {
    karl_postings *pods = &index->pods[part];
    return karl_first_posting(pods, id) || post_contents(index, part, id)
               ? karl_post(index->pager, pods, id, (karl_posting){.item = pod, .part = 1})
               : NULL;
}

static bool have_same_parts(const karl_pod *a, const karl_pod *b) {
    return a->identity == b->identity && a->rules == b->rules && a->demand == b->demand &&
           a->mounts == b->mounts && a->workload == b->workload;
}

karl_id karl_index_alike_pods(karl_index *index, karl_id first) {
    const karl_cluster *cluster = index->cluster;
    const karl_pod added = *karl_pod_at(cluster, first);
    karl_id end = first + 1;
    while (end < cluster->pods.count && have_same_parts(&added, karl_pod_at(cluster, end))) {
        end++;
    }
    bool joins_run = first > 0 && first == index->run_end &&
                     have_same_parts(&added, karl_pod_at(cluster, first - 1));
    if (!joins_run) {
        karl_index_catch_up(index);
    }
    for (karl_pod_part part = 0; part < KARL_POD_PART_COUNT; part++) {
        karl_posting **run = &index->run[part];
        *run = joins_run ? *run : post_pod(index, part, karl_part_of(&added, part), first);
        if (*run) {
            (*run)->part = end - (*run)->item;
        }
    }
    return index->run_end = end;
}

// Notes that a pod is listed under an id, and returns whether that is news.
static bool remember(karl_index *index, karl_pod_part part, karl_id id, karl_id pod) {
    karl_id key[] = {part, id, pod};
    karl_id next = index->changed_pods.strings.count;
    return karl_paged_keep(index->pager, &index->changed_pods, index->pager->arena,
                           (karl_str){(const char *)key, sizeof key}) == next;
}

void karl_index_change(karl_index *index, karl_id pod, const karl_pod *former) {
    const karl_pod *changed = karl_pod_at(index->cluster, pod);
    if (have_same_parts(changed, former)) {
        return;
    }
    index->run_end = 0;
    for (karl_pod_part part = 0; part < KARL_POD_PART_COUNT; part++) {
        karl_id id = karl_part_of(changed, part);
        if (id != karl_part_of(former, part)) {
            karl_index_catch_up(index);
            remember(index, part, karl_part_of(former, part), pod);
            if (remember(index, part, id, pod)) {
                post_pod(index, part, id, pod);
            }
        }
    }
}
