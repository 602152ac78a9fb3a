// Arrays are written to and copied at random. Each must equal a plain array that was treated alike.
#include "harness.h"

#include "base/paged.h"

enum { COPIES = 6, MOST_ITEMS = 5 * KARL_PAGE_ITEMS, STEPS = 300, RUNS = 60 };

typedef struct {
    karl_pager pager;
    karl_paged array;
    uint64_t plain[MOST_ITEMS];
    uint32_t count;
} twin;

static void check(const twin *both) {
    assert_int_equal(both->array.count, both->count);
    for (karl_id i = 0; i < both->count; i++) {
        assert_int_equal(*(const uint64_t *)karl_paged_at(&both->array, i, sizeof(uint64_t)),
                         both->plain[i]);
    }
}

static void copy(karl_arena *arena, twin *to, const twin *from, bool shares_pages) {
    karl_pager_fork(&to->pager, arena, &from->pager);
    to->array = from->array;
    to->count = from->count;
    memcpy(to->plain, from->plain, sizeof to->plain);
    if (shares_pages) {
        karl_paged_fork(&to->pager, &to->array);
    } else {
        karl_paged_detach(&to->pager, &to->array, sizeof(uint64_t));
    }
}

static void write_to(twin *both, uint64_t *seed) {
    uint32_t reach = both->count + (random_below(seed, 40) == 0 ? 2 * KARL_PAGE_ITEMS : 9);
    karl_id index = random_below(seed, reach < MOST_ITEMS ? reach : MOST_ITEMS);
    both->plain[index] = *seed;
    both->count = index < both->count ? both->count : index + 1;
    assert_true(KARL_PAGED_PUT(&both->pager, &both->array, index, *seed));
}

static void test_copies_go_their_own_ways(void **state) {
    (void)state;
    static twin all[COPIES];
    for (uint64_t run = 1; run <= RUNS; run++) {
        karl_arena arena;
        karl_arena_init(&arena, NULL, 0);
        memset(all, 0, sizeof all);
        karl_pager_init(&all[0].pager, &arena);
        uint64_t seed = run;
        for (uint32_t count = 1, step = 0; step < STEPS; step++) {
            twin *one = &all[random_below(&seed, count)];
            if (count < COPIES && random_below(&seed, 30) == 0) {
                copy(&arena, &all[count++], one, random_below(&seed, 4) > 0);
            }
            write_to(one, &seed);
        }
        for (uint32_t i = 0; i < COPIES; i++) {
            check(&all[i]);
        }
        karl_arena_free(&arena);
    }
}

static void test_a_copy_knows_its_own_strings(void **state) {
    (void)state;
    enum { SHARED = 300, ALL = 2000 };
    karl_arena arena;
    karl_arena_init(&arena, NULL, 0);
    karl_pager pagers[2];
    karl_paged_intern tables[2] = {0};
    karl_pager_init(&pagers[0], &arena);
    for (karl_id id = 0; id < ALL; id++) {
        if (id == SHARED) {
            karl_pager_fork(&pagers[1], &arena, &pagers[0]);
            tables[1] = tables[0];
            karl_paged_fork(&pagers[1], &tables[1].strings);
            karl_paged_fork(&pagers[1], &tables[1].slots);
        }
        for (uint32_t side = 0; side <= (id >= SHARED); side++) {
            karl_id key[] = {side, id};
            karl_str bytes = {(const char *)key, sizeof key};
            assert_int_equal(karl_paged_keep(&pagers[side], &tables[side], &arena, bytes), id);
        }
    }
    for (karl_id id = 0; id < ALL; id++) {
        karl_id key[] = {0, id};
        karl_str bytes = {(const char *)key, sizeof key};
        assert_int_equal(karl_paged_find(&tables[0], bytes), id);
        assert_int_equal(karl_paged_find(&tables[1], bytes), id < SHARED ? id : KARL_NO_ID);
    }
    karl_arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_copies_go_their_own_ways),
        cmocka_unit_test(test_a_copy_knows_its_own_strings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
