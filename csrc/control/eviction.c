#include "control/eviction.h"

#include "cluster/owners.h"
#include "cluster/policies.h"
#include "cluster/workloads.h"
#include "sched/budgets.h"

typedef struct {
    long long healthy, pods;
    long long replicas; // of its pods' controllers
    karl_id unscalable; // a workload of its pods that has no replicas to count, or 0
    bool has_guess;     // some workload's pods were counted for want of its object
    bool has_simulated; // so its status is out of date
} account;

typedef struct {
    karl_ids budgets;
    bool is_known;
} selection;

typedef struct karl_budget_ledger {
    karl_state *state;
    karl_budget_index index;
    account *accounts;                // by object
    KARL_ARRAY(selection) selections; // by identity
} ledger;

static karl_ids find(ledger *book, const karl_pod *pod) {
    karl_state *state = book->state;
    while (book->selections.count <= pod->identity) {
        if (!KARL_APPEND(state->arena, &book->selections, (selection){0})) {
            return (karl_ids){0};
        }
    }
    selection *own = &book->selections.items[pod->identity];
    if (!own->is_known) {
        karl_find_budgets(state, &book->index, karl_identity_at(state->cluster, pod->identity),
                          &own->budgets);
        own->is_known = true;
    }
    return own->budgets;
}

static bool is_healthy(const karl_pod *pod) {
    return pod->node_name != KARL_NO_ID && !pod->is_unready && !pod->is_terminating;
}

static void count_pod(void *context, karl_id id, int sign) {
    ledger *book = context;
    const karl_pod *pod = karl_state_pod(book->state, id);
    karl_ids budgets = pod->is_deleted ? (karl_ids){0} : find(book, pod);
    KARL_EACH (const karl_id, budget, budgets) {
        book->accounts[*budget].pods += sign;
        book->accounts[*budget].healthy += is_healthy(pod) ? sign : 0;
    }
}

// `seen` holds the workloads that each budget has counted.
static void add_replicas(ledger *book, karl_intern *seen, karl_id budget, const karl_pod *pod) {
    const karl_cluster *cluster = book->state->cluster;
    const karl_stored_workload *stored = karl_workload_of(cluster, pod);
    account *own = &book->accounts[budget];
    karl_id key[] = {budget, pod->workload};
    uint32_t known = seen->strings.count;
    own->has_simulated |= pod->is_simulated;
    if (karl_pod_is_daemon(cluster, pod) || karl_pod_is_of_kind(cluster, pod, KARL_STR("Job/"))) {
        own->unscalable = pod->workload;
    } else if (!stored) {
        own->has_guess = true;
        own->replicas += karl_pod_is_replaced(cluster, pod) && !pod->is_terminating;
    } else if (karl_intern_keep(book->state->arena, seen, book->state->arena,
                                (karl_str){(const char *)key, sizeof key}) == known) {
        own->replicas += stored->replicas;
    }
}

// A budget's status may know of pods that the dump lacks, or does not show to be unready.
static void heed_status(const karl_budget *budget, account *own) {
    if (own->has_simulated) {
        return;
    }
    if (own->has_guess && budget->recorded_expected > own->replicas) {
        own->replicas = budget->recorded_expected;
    }
    if (budget->recorded_healthy >= 0 && budget->recorded_healthy < own->healthy) {
        own->healthy = budget->recorded_healthy;
    }
}

bool karl_budgets_begin(karl_simulation *sim) {
    const karl_cluster *cluster = sim->cluster;
    karl_arena *arena = sim->state->arena;
    bool has_budget = false;
    for (karl_id at = 0; at < cluster->objects.count; at++) {
        const karl_stored_object *object = karl_object_at(cluster, at);
        has_budget |= object->type == KARL_POD_DISRUPTION_BUDGET && object->record;
    }
    if (sim->budgets || !has_budget) {
        return true;
    }
    ledger blank = {sim->state, .accounts = KARL_ZEROS(arena, account, cluster->objects.count)};
    ledger *book = blank.accounts ? karl_array_copy(arena, &blank, sizeof blank) : NULL;
    karl_intern seen = {0};
    for (karl_id id = 0; book && id < cluster->pods.count; id++) {
        const karl_pod *pod = karl_pod_at(cluster, id);
        karl_ids budgets = pod->is_deleted ? (karl_ids){0} : find(book, pod);
        count_pod(book, id, 1);
        KARL_EACH (const karl_id, budget, budgets) {
            add_replicas(book, &seen, *budget, pod);
        }
    }
    for (karl_id id = 0; book && id < cluster->objects.count; id++) {
        if (book->accounts[id].pods > 0) {
            heed_status(karl_object_at(cluster, id)->record, &book->accounts[id]);
        }
    }
    sim->budgets = book;
    return book &&
           karl_state_observe(sim->state, (karl_observer){.count_pod = count_pod, .context = book});
}

karl_ids karl_budgets_of(karl_simulation *sim, const karl_pod *pod) {
    return sim->budgets ? find(sim->budgets, pod) : (karl_ids){0};
}

static bool counts_replicas(const karl_budget *budget) {
    return budget->caps_unavailable || budget->share.is_percentage;
}

// -1 if the controller can't work it out, or expects no pod. Then it allows no disruption.
static long long desired_healthy(const karl_budget *budget, const account *own) {
    if (!budget->has_share ||
        (counts_replicas(budget) && (own->unscalable || own->replicas == 0))) {
        return -1;
    }
    long long share = budget->share.is_percentage
                          ? (budget->share.number * own->replicas + 99) / 100
                          : budget->share.number;
    return !budget->caps_unavailable ? share : own->replicas > share ? own->replicas - share : 0;
}

static void add_reason(karl_buffer *out, const karl_cluster *cluster, const karl_budget *budget,
                       const account *own) {
    long long desired = desired_healthy(budget, own);
    if (desired >= 0) {
        karl_buffer_printf(out, "lets no pod go: it needs %lld healthy %s, and has %lld", desired,
                           desired == 1 ? "pod" : "pods", own->healthy);
    } else if (!budget->has_share) {
        karl_buffer_add_text(out,
                             "has neither minAvailable nor maxUnavailable, so it allows nothing");
    } else if (own->unscalable) {
        karl_buffer_printf(out, "allows nothing, as %.*s has no replicas for it to count",
                           KARL_STR_ARGS(karl_symbol_text(cluster, own->unscalable)));
    } else {
        karl_buffer_add_text(out, "allows nothing, as its pods have no replicas for it to count");
    }
}

karl_eviction_refusal karl_ask_budgets(karl_simulation *sim, const karl_pod *pod, bool is_wanted) {
    static const karl_eviction_refusal ALLOWED = {.budget = KARL_NO_ID};
    karl_ids budgets = karl_budgets_of(sim, pod);
    if (budgets.count == 0) {
        return ALLOWED;
    }
    const karl_stored_object *object = karl_object_at(sim->cluster, *budgets.items);
    const karl_budget *budget = object->record;
    const account *own = &sim->budgets->accounts[*budgets.items];
    long long desired = desired_healthy(budget, own);
    bool goes_free = pod->is_unready &&
                     (budget->always_allows_unready || (desired > 0 && own->healthy >= desired));
    if (budgets.count == 1 && (goes_free || (desired >= 0 && own->healthy > desired))) {
        return ALLOWED;
    }
    karl_buffer message = karl_buffer_in(sim->state->arena);
    if (is_wanted) {
        karl_buffer_printf(&message, "the budget %.*s ",
                           KARL_STR_ARGS(karl_symbol_text(sim->cluster, object->name)));
        if (budgets.count == 1) {
            add_reason(&message, sim->cluster, budget, own);
        } else {
            karl_buffer_printf(
                &message, "and the budget %.*s both select it, and such a pod can't be evicted",
                KARL_STR_ARGS(karl_symbol_text(
                    sim->cluster, karl_object_at(sim->cluster, budgets.items[1])->name)));
        }
    }
    return (karl_eviction_refusal){object->name, karl_buffer_str(&message)};
}
