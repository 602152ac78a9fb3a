#include "base/paged.h"

#include "base/hash.h"

// Stands for each page that was passed over.
static const struct {
    karl_item_page head;
    char items[KARL_PAGE_ITEMS * KARL_LARGEST_SPARSE_ITEM];
} BLANK = {{0, KARL_PAGE_ITEMS}, {0}};

static uint32_t count_pages(uint32_t items) {
    return (items + KARL_PAGE_ITEMS - 1) / KARL_PAGE_ITEMS;
}

static bool copy_page(karl_pager *pager, karl_item_page **page, size_t capacity, size_t size) {
    karl_item_page *copy = karl_arena_alloc(pager->arena, sizeof *copy + capacity * size);
    if (!copy) {
        return false;
    }
    size_t kept = *page == &BLANK.head ? 0 : (*page)->capacity * size;
    *copy = (karl_item_page){atomic_load_explicit(&pager->epoch, memory_order_relaxed), capacity};
    memcpy(copy + 1, *page + 1, kept);
    memset((char *)(copy + 1) + kept, 0, capacity * size - kept);
    *page = copy;
    return true;
}

static bool add_pages(karl_pager *pager, karl_paged *array, size_t wanted, size_t size) {
    uint32_t count = count_pages(array->count);
    if (count == 1 && array->pages[0]->capacity < KARL_PAGE_ITEMS &&
        !copy_page(pager, array->pages, KARL_PAGE_ITEMS, size)) {
        return false;
    }
    if (wanted > array->page_capacity) {
        karl_item_page **pages = KARL_NEW(pager->list_arena, karl_item_page *, 2 * wanted);
        if (!pages) {
            return false;
        }
        for (uint32_t i = 0; i < count; i++) {
            pages[i] = array->pages[i];
        }
        array->pages = pages;
        array->page_capacity = (uint32_t)(2 * wanted);
    }
    for (; count < wanted; count++) {
        array->pages[count] = (karl_item_page *)&BLANK.head;
    }
    return true;
}

bool karl_paged_claim(karl_pager *pager, karl_paged *array, karl_id index, size_t size) {
    enum { FEWEST_ITEMS = 4 }; // a lone page starts small
    uint32_t count = index < array->count ? array->count : index + 1;
    size_t number = index / KARL_PAGE_ITEMS;
    if (number >= count_pages(array->count) && !add_pages(pager, array, number + 1, size)) {
        return false;
    }
    karl_item_page **page = &array->pages[number];
    size_t capacity = *page == &BLANK.head ? FEWEST_ITEMS : (*page)->capacity;
    while (capacity < count && capacity < KARL_PAGE_ITEMS) {
        capacity *= 2;
    }
    if (((*page)->epoch != atomic_load_explicit(&pager->epoch, memory_order_relaxed) ||
         (*page)->capacity < capacity) &&
        !copy_page(pager, page, capacity, size)) {
        return false;
    }
    array->count = count;
    return true;
}

void karl_paged_fork(karl_pager *pager, karl_paged *array) {
    array->page_capacity = count_pages(array->count);
    if (array->count == 0) {
        return;
    }
    array->pages = karl_array_copy(pager->list_arena, array->pages,
                                   array->page_capacity * sizeof(karl_item_page *));
    if (!array->pages) {
        *array = (karl_paged){0};
    }
}

void karl_paged_detach(karl_pager *pager, karl_paged *array, size_t size) {
    karl_paged_fork(pager, array);
    for (uint32_t i = 0; i < array->page_capacity; i++) {
        (void)(array->pages[i] == &BLANK.head ||
               copy_page(pager, &array->pages[i], array->pages[i]->capacity, size));
    }
}

typedef struct {
    uint32_t hash;
    uint32_t number; // the id plus one; 0 in a free slot
} slot;

_Static_assert(sizeof(slot) == KARL_PAGED_SLOT_SIZE, "a table's owner copies its slots");

static const slot *slot_at(const karl_paged *slots, uint32_t at) {
    return karl_paged_at(slots, at, sizeof(slot));
}

// The slot that holds `str`, or the free one where it belongs.
static KARL_INLINE uint32_t place_for(const karl_paged_intern *table, karl_str str, uint32_t hash) {
    uint32_t mask = table->slots.count - 1;
    for (uint32_t at = hash & mask;; at = (at + 1) & mask) {
        const slot *found = slot_at(&table->slots, at);
        if (found->number == 0 ||
            (found->hash == hash &&
             karl_str_equal(karl_paged_string(table, found->number - 1), str))) {
            return at;
        }
    }
}

static bool grow(karl_pager *pager, karl_paged_intern *table) {
    enum { FEWEST_SLOTS = 16 };
    karl_paged grown = {0};
    uint32_t mask = (table->slots.count == 0 ? FEWEST_SLOTS : 2 * table->slots.count) - 1;
    if (!karl_paged_edit(pager, &grown, mask, sizeof(slot))) {
        return false;
    }
    for (uint32_t i = 0; i < table->slots.count; i++) {
        slot old = *slot_at(&table->slots, i);
        uint32_t at = old.hash & mask;
        while (old.number > 0 && slot_at(&grown, at)->number > 0) {
            at = (at + 1) & mask;
        }
        if (old.number > 0 && !KARL_PAGED_PUT(pager, &grown, at, old)) {
            return false;
        }
    }
    table->seed = table->slots.count == 0 ? karl_hash_seed(grown.pages) : table->seed;
    table->slots = grown;
    return true;
}

karl_id karl_paged_keep(karl_pager *pager, karl_paged_intern *table, karl_arena *keeper,
                        karl_str str) {
    if (table->slots.count == 0 && !grow(pager, table)) {
        return KARL_NO_ID;
    }
    slot added = {karl_hash(table->seed, str), table->strings.count + 1};
    uint32_t at = place_for(table, str, added.hash);
    if (slot_at(&table->slots, at)->number > 0) {
        return slot_at(&table->slots, at)->number - 1;
    }
    karl_str kept = karl_arena_copy(keeper, str);
    return kept.data && !pager->arena->exhausted && !pager->list_arena->exhausted &&
                   KARL_PAGED_APPEND(pager, &table->strings, kept) &&
                   KARL_PAGED_PUT(pager, &table->slots, at, added) &&
                   (added.number < table->slots.count / 4 * 3 || grow(pager, table))
               ? added.number - 1
               : KARL_NO_ID;
}

karl_id karl_paged_find(const karl_paged_intern *table, karl_str str) {
    if (table->slots.count == 0) {
        return KARL_NO_ID;
    }
    uint32_t at = place_for(table, str, karl_hash(table->seed, str));
    return slot_at(&table->slots, at)->number - 1; // which is KARL_NO_ID for a free one
}
