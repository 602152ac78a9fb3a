// Arrays whose copies share their items until one of them changes some.
//
// The items lie in pages. A copy has its own list of the pages, and copies a page before it first
// writes to it. So a pointer to an item shows later changes only until the next write to the array.
#ifndef KARL_BASE_PAGED_H
#define KARL_BASE_PAGED_H

#include "base/intern.h"

#include <stdatomic.h>

enum { KARL_PAGE_ITEMS = 128, KARL_LARGEST_SPARSE_ITEM = 16 };

typedef struct {
    uint64_t epoch; // of the pager that made it
    uint64_t capacity;
} karl_item_page; // and its items follow

// The right to write to some arrays.
typedef struct {
    karl_arena *arena;      // for pages
    karl_arena *list_arena; // for the lists of those, which no copy needs; at first the same
    _Atomic uint64_t epoch; // its pages are those of this epoch; never 0
} karl_pager;

// All zeros is an empty one. Each function takes the size of an item.
typedef struct {
    karl_item_page **pages;
    uint32_t count, page_capacity;
} karl_paged;

static inline void karl_pager_init(karl_pager *pager, karl_arena *arena) {
    pager->arena = pager->list_arena = arena;
    atomic_init(&pager->epoch, 1);
}

// For copies of the parent's arrays, whose pages neither may then write to. Threads may fork one
// parent together. The parent's arena must outlast the copies.
static inline void karl_pager_fork(karl_pager *pager, karl_arena *arena, const karl_pager *parent) {
    pager->arena = pager->list_arena = arena;
    atomic_init(&pager->epoch, atomic_fetch_add(&((karl_pager *)parent)->epoch, 1) + 1);
}

static inline const void *karl_paged_at(const karl_paged *array, karl_id index, size_t size) {
    return (const char *)(array->pages[index / KARL_PAGE_ITEMS] + 1) +
           index % KARL_PAGE_ITEMS * size;
}

KARL_NOINLINE bool karl_paged_claim(karl_pager *pager, karl_paged *array, karl_id index,
                                    size_t size);

// An item to write to, or NULL when memory ran out. One past the end is added, as zeros. So is one
// further on, with those between, if the items are no larger than KARL_LARGEST_SPARSE_ITEM.
static inline void *karl_paged_edit(karl_pager *pager, karl_paged *array, karl_id index,
                                    size_t size) {
    bool has_page = index < array->count || (index == array->count && index % KARL_PAGE_ITEMS > 0);
    const karl_item_page *page = has_page ? array->pages[index / KARL_PAGE_ITEMS] : NULL;
    if (page && index % KARL_PAGE_ITEMS < page->capacity &&
        page->epoch == atomic_load_explicit(&pager->epoch, memory_order_relaxed)) {
        array->count += index == array->count;
    } else if (!karl_paged_claim(pager, array, index, size)) {
        return NULL;
    }
    return (void *)karl_paged_at(array, index, size);
}

static inline bool karl_paged_put(karl_pager *pager, karl_paged *array, karl_id index,
                                  const void *item, size_t size) {
    void *place = karl_paged_edit(pager, array, index, size);
    return place && memcpy(place, item, size);
}

#define KARL_PAGED_PUT(pager, array, index, item) \
    karl_paged_put(pager, array, index, &(item), sizeof(item))
#define KARL_PAGED_APPEND(pager, array, item) KARL_PAGED_PUT(pager, array, (array)->count, item)

// The first index from `index` on at which an array may differ from one that it was copied from.
static inline karl_id karl_paged_next_change(const karl_paged *array, const karl_paged *older,
                                             karl_id index) {
    while (index < older->count &&
           array->pages[index / KARL_PAGE_ITEMS] == older->pages[index / KARL_PAGE_ITEMS]) {
        index += KARL_PAGE_ITEMS - index % KARL_PAGE_ITEMS;
        index = index < older->count ? index : older->count;
    }
    return index;
}

// Gives a copy of an array's struct a list of pages of its own. A lack of memory shows in the
// arena.
void karl_paged_fork(karl_pager *pager, karl_paged *array);
// The same, and pages of its own too, so that it needs no other arena.
void karl_paged_detach(karl_pager *pager, karl_paged *array, size_t size);

// As karl_intern, in such arrays.
typedef struct {
    karl_paged strings, slots;
    uint64_t seed;
} karl_paged_intern;

enum { KARL_PAGED_SLOT_SIZE = 8 };

static inline karl_str karl_paged_string(const karl_paged_intern *table, karl_id id) {
    return *(const karl_str *)karl_paged_at(&table->strings, id, sizeof(karl_str));
}

static inline void karl_paged_fork_intern(karl_pager *pager, karl_paged_intern *table) {
    karl_paged_fork(pager, &table->strings);
    karl_paged_fork(pager, &table->slots);
}

karl_id karl_paged_keep(karl_pager *pager, karl_paged_intern *table, karl_arena *keeper,
                        karl_str str);
karl_id karl_paged_find(const karl_paged_intern *table, karl_str str);

#endif
