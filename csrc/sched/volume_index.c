#include "sched/volume_index.h"

#include "sched/domains.h"

#include <stdlib.h>

// A volume that was free when the index was made.
typedef struct {
    karl_str name; // first, for karl_compare_strs()
    double capacity;
    karl_id object;
    karl_id shelf;
    karl_id previous, next; // on that; KARL_NO_ID at the ends
} spare;

// The free volumes of one class that have the same node affinity, and are kept for the same claim
// or for none.
typedef struct {
    karl_id first; // a spare
    karl_id reach;
} shelf;

typedef struct karl_volume_index {
    KARL_ARRAY(spare) spares;       // in the order in which claims prefer them
    karl_directory spare_directory; // by object
    karl_ids taken;                 // the spares that are off their shelves, the latest last

    KARL_ARRAY(shelf) shelves;
    karl_intern shelf_keys;
    karl_intern audiences;             // a class, and the claim that its volumes are kept for
    karl_postings shelves_by_audience; // an entry's item is a shelf

    KARL_ARRAY(karl_ids) reaches; // the nodes that some terms allow
    karl_intern reach_keys;
    karl_directory capacity_reaches; // by object

    karl_directory examples; // objects, by class
    karl_buffer key;         // for the moment
    karl_ids candidates;     // likewise
    karl_bits nodes;         // likewise
} volume_index;

#define BYTES_OF(value) ((karl_str){(const char *)&(value), sizeof(value)})

static const karl_volume *volume_at(const karl_state *state, karl_id object) {
    return karl_object_at(state->cluster, object)->record;
}

static void spell_terms(karl_buffer *key, const karl_topology_terms *terms) {
    key->size = 0;
    karl_buffer_add(key, BYTES_OF(terms->count));
    KARL_EACH (const karl_matcher, term, *terms) {
        uint32_t term_head[] = {term->is_none, term->tests.count};
        karl_buffer_add(key, BYTES_OF(term_head));
        KARL_EACH (const karl_label_test, test, term->tests) {
            long long test_head[] = {test->key, test->op, test->bound, test->values.count};
            karl_buffer_add(key, BYTES_OF(test_head));
            KARL_EACH (const karl_id, value, test->values) {
                karl_buffer_add(key, BYTES_OF(*value));
            }
        }
    }
}

// An index in `reaches`, or KARL_NO_ID when memory ran out.
static karl_id reach_of(karl_state *state, volume_index *index, const karl_topology_terms *terms) {
    karl_arena *arena = state->arena;
    spell_terms(&index->key, terms);
    karl_id id = karl_intern_keep(arena, &index->reach_keys, arena, karl_buffer_str(&index->key));
    if (id == index->reaches.count) {
        karl_ids nodes = {0};
        karl_bits_fill(index->nodes, false, state->chunks);
        if (terms->count > 0) {
            karl_reject_unmatched(state, terms->items, terms->count, index->nodes);
        }
        karl_bits_invert(index->nodes, state->chunks);
        KARL_EACH_COMMON (node, index->nodes, index->nodes, state->chunks) {
            (void)(node < state->node_count && KARL_APPEND(arena, &nodes, node));
        }
        (void)KARL_APPEND(arena, &index->reaches, nodes);
    }
    return arena->exhausted ? KARL_NO_ID : id;
}

// Between its `previous` and `next`, which stay as they are while it is off the shelf.
static void set_on_shelf(volume_index *index, karl_id id, bool is_on) {
    spare *spares = index->spares.items;
    const spare *own = &spares[id];
    karl_id *link = own->previous == KARL_NO_ID ? &index->shelves.items[own->shelf].first
                                                : &spares[own->previous].next;
    *link = is_on ? id : own->next;
    if (own->next != KARL_NO_ID) {
        spares[own->next].previous = is_on ? id : own->previous;
    }
}

// Puts a spare first on its shelf.
static bool shelve(karl_state *state, volume_index *index, karl_id id) {
    karl_arena *arena = state->arena;
    spare *own = &index->spares.items[id];
    const karl_volume *volume = volume_at(state, own->object);
    bool is_kept = volume->claim_name != KARL_SYMBOL_EMPTY;
    karl_id audience[] = {volume->class_name, is_kept ? volume->claim_namespace : KARL_SYMBOL_EMPTY,
                          volume->claim_name};
    karl_id key[] = {karl_intern_keep(arena, &index->audiences, arena, BYTES_OF(audience)),
                     reach_of(state, index, &volume->affinity)};
    own->shelf = karl_intern_keep(arena, &index->shelf_keys, arena, BYTES_OF(key));
    if (!arena->exhausted && own->shelf == index->shelves.count) {
        (void)KARL_APPEND(arena, &index->shelves, ((shelf){KARL_NO_ID, key[1]}));
        karl_post(&state->pager, &index->shelves_by_audience, key[0],
                  (karl_posting){.item = own->shelf});
    }
    if (arena->exhausted) {
        return false;
    }
    own->next = index->shelves.items[own->shelf].first;
    set_on_shelf(index, id, true);
    return karl_directory_put(&state->pager, &index->spare_directory, own->object, id);
}

static int compare_spares(const void *first, const void *second) {
    const spare *a = first;
    const spare *b = second;
    return a->capacity < b->capacity ? -1 : a->capacity > b->capacity ? 1 : karl_compare_strs(a, b);
}

static void build(karl_state *state, volume_index *index) {
    const karl_cluster *cluster = state->cluster;
    index->key = karl_buffer_in(state->arena);
    index->nodes = KARL_NEW(state->arena, uint64_t, state->chunks);
    KARL_EACH_OBJECT (object, cluster, KARL_PERSISTENT_VOLUME, KARL_SYMBOL_EMPTY) {
        const karl_volume *volume = volume_at(state, object);
        spare found = {karl_symbol_text(cluster, karl_object_at(cluster, object)->name),
                       volume->capacity, object, .previous = KARL_NO_ID};
        (void)(volume->is_available && KARL_APPEND(state->arena, &index->spares, found));
        if (volume->guessed_on == KARL_SYMBOL_EMPTY) {
            karl_directory_put(&state->pager, &index->examples, volume->class_name, object);
        }
    }
    if (index->spares.count > 1) {
        qsort(index->spares.items, index->spares.count, sizeof(spare), compare_spares);
    }
    for (karl_id id = index->spares.count; !state->arena->exhausted && id-- > 0;) {
        shelve(state, index, id);
    }
}

// NULL when memory ran out.
static volume_index *index_of(karl_state *state) {
    if (!state->volumes && (state->volumes = KARL_ZEROS(state->arena, volume_index, 1))) {
        build(state, state->volumes);
    }
    volume_index *index = karl_state_exhausted(state) ? NULL : state->volumes;
    // A roll-back frees the volumes that were taken last.
    for (; index && index->taken.count > 0; index->taken.count--) {
        karl_id last = index->taken.items[index->taken.count - 1];
        if (!volume_at(state, index->spares.items[last].object)->is_available) {
            break;
        }
        set_on_shelf(index, last, true);
    }
    return index;
}

void karl_index_take_volume(karl_state *state, karl_id volume) {
    volume_index *index = index_of(state);
    karl_id id = index && volume_at(state, volume)->is_available
                     ? karl_directory_find(&index->spare_directory, volume)
                     : KARL_NO_ID;
    if (id != KARL_NO_ID && KARL_APPEND(state->arena, &index->taken, id)) {
        set_on_shelf(index, id, false);
    }
}

// The first spare from `id` on along its shelf that suits the claim, or KARL_NO_ID.
static karl_id next_suitable(const karl_state *state, const karl_claim_view *view, karl_id id) {
    const spare *spares = state->volumes->spares.items;
    while (id != KARL_NO_ID &&
           !karl_volume_suits(state->cluster, volume_at(state, spares[id].object), view)) {
        id = spares[id].next;
    }
    return id;
}

static karl_id audience_of(const volume_index *index, const karl_claim_view *view, bool is_kept) {
    karl_id key[] = {view->class_name, is_kept ? view->namespace_name : KARL_SYMBOL_EMPTY,
                     is_kept ? view->name : KARL_SYMBOL_EMPTY};
    return karl_intern_find(&index->audiences, BYTES_OF(key));
}

// Of the spares that are kept for the claim, or of those that are kept for none.
static karl_id best_spare(const karl_state *state, const karl_claim_view *view, bool is_kept) {
    const volume_index *index = state->volumes;
    karl_id best = KARL_NO_ID;
    KARL_EACH_POSTING (entry, &index->shelves_by_audience, audience_of(index, view, is_kept)) {
        karl_id found = next_suitable(state, view, index->shelves.items[entry->item].first);
        best = found < best ? found : best;
    }
    return best;
}

karl_id karl_best_volume(karl_state *state, const karl_claim_view *view) {
    const volume_index *index = index_of(state);
    if (!index) {
        return KARL_NO_ID;
    }
    karl_id best = best_spare(state, view, true);
    best = best == KARL_NO_ID ? best_spare(state, view, false) : best;
    return best == KARL_NO_ID ? best : index->spares.items[best].object;
}

static bool is_taken(const karl_volume_choices *taken, karl_id node, karl_id volume) {
    for (uint32_t i = 0; i < taken->count; i++) {
        if (taken->items[i][node] == volume) {
            return true;
        }
    }
    return false;
}

// Offers a shelf's spares, from `id` on, to the nodes that reach it. `best` has spares, by node.
static void offer(karl_state *state, const karl_claim_view *view, karl_id id,
                  const karl_volume_choices *taken, karl_id *best) {
    volume_index *index = state->volumes;
    const spare *spares = index->spares.items;
    index->candidates.count = 0;
    for (id = next_suitable(state, view, id); id != KARL_NO_ID &&
                                              KARL_APPEND(state->arena, &index->candidates, id) &&
                                              index->candidates.count <= taken->count;) {
        id = next_suitable(state, view, spares[id].next);
    }
    KARL_EACH (const karl_id, candidate, index->candidates) {
        const shelf *home = &index->shelves.items[spares[*candidate].shelf];
        KARL_EACH (const karl_id, node, index->reaches.items[home->reach]) {
            if (*candidate < best[*node] && !is_taken(taken, *node, spares[*candidate].object)) {
                best[*node] = *candidate;
            }
        }
    }
}

void karl_choose_volumes(karl_state *state, const karl_claim_view *view,
                         const karl_volume_choices *taken, karl_id *by_node) {
    const volume_index *index = index_of(state);
    memset(by_node, 0xFF, state->node_count * sizeof *by_node);
    if (!index) {
        return;
    }
    karl_id kept = best_spare(state, view, true);
    if (kept != KARL_NO_ID) {
        offer(state, view, kept, taken, by_node);
    } else {
        KARL_EACH_POSTING (entry, &index->shelves_by_audience, audience_of(index, view, false)) {
            offer(state, view, index->shelves.items[entry->item].first, taken, by_node);
        }
    }
    for (karl_id node = 0; node < state->node_count; node++) {
        karl_id best = by_node[node];
        by_node[node] = best == KARL_NO_ID ? best : index->spares.items[best].object;
    }
}

karl_ids karl_nodes_with_capacity(karl_state *state, karl_id capacity) {
    volume_index *index = index_of(state);
    karl_id reach = index ? karl_directory_find(&index->capacity_reaches, capacity) : KARL_NO_ID;
    if (index && reach == KARL_NO_ID) {
        karl_matcher nodes =
            ((const karl_storage_capacity *)karl_object_at(state->cluster, capacity)->record)
                ->nodes;
        reach = reach_of(state, index, &(karl_topology_terms){&nodes, 1, 1});
        karl_directory_put(&state->pager, &index->capacity_reaches, capacity, reach);
    }
    return reach == KARL_NO_ID ? (karl_ids){0} : index->reaches.items[reach];
}

const karl_volume *karl_example_volume(karl_state *state, karl_id class_name) {
    const volume_index *index = index_of(state);
    karl_id object = index ? karl_directory_find(&index->examples, class_name) : KARL_NO_ID;
    return object == KARL_NO_ID ? NULL : volume_at(state, object);
}
