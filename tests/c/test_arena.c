// Pieces of all sizes are made, grown and rewound at random. Each must keep its bytes, and the
// sanitizer must know where it ends.
#include "harness.h"

#include <sanitizer/asan_interface.h>

enum { PIECES = 60, RUNS = 300 };

typedef struct {
    char *data;
    size_t size;
} piece;

static size_t draw_size(uint64_t *seed) {
    static const size_t SCALES[] = {1, 20, 20, 300, 9000, 20000, 70000};
    return random_below(seed, SCALES[random_below(seed, COUNT_OF(SCALES))]);
}

static void check(const piece *pieces, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const piece *each = &pieces[i];
        assert_int_equal((uintptr_t)each->data % 8, 0);
        assert_null(__asan_region_is_poisoned(each->data, each->size));
        assert_true(__asan_address_is_poisoned(each->data + each->size));
        assert_true(each->size == 0 || (each->data[0] == (char)i &&
                                        memcmp(each->data, each->data + 1, each->size - 1) == 0));
    }
}

// Makes the pieces from `first` up to `end`, and grows some of them.
static void add_pieces(karl_arena *arena, uint64_t *seed, piece *pieces, size_t first, size_t end) {
    for (size_t count = first; count < end;) {
        bool is_new = count == first || random_below(seed, 2);
        size_t index = is_new ? count++ : count - 1 - random_below(seed, 2) % (count - first);
        piece old = is_new ? (piece){0} : pieces[index];
        size_t size = old.size + draw_size(seed);
        char *data = is_new ? karl_arena_alloc(arena, size)
                            : karl_arena_grow(arena, old.data, old.size, size);
        memset(data + old.size, (int)index, size - old.size);
        pieces[index] = (piece){data, size};
    }
}

static void test_pieces_keep_their_bytes_and_their_edges(void **state) {
    (void)state;
    for (uint64_t run = 1; run <= RUNS; run++) {
        _Alignas(8) char space[512];
        karl_arena arena;
        karl_arena_init(&arena, run % 2 ? space : NULL, sizeof space);
        uint64_t seed = run;
        piece pieces[PIECES];
        size_t kept = random_below(&seed, PIECES);
        add_pieces(&arena, &seed, pieces, 0, kept);
        karl_arena_mark mark = karl_arena_mark_here(&arena);
        for (int pass = 0; pass < 2; pass++) {
            add_pieces(&arena, &seed, pieces, kept, PIECES);
            check(pieces, PIECES);
            karl_arena_rewind(&arena, mark);
            for (size_t i = kept; i < PIECES; i++) {
                assert_true(__asan_address_is_poisoned(pieces[i].data));
            }
        }
        check(pieces, kept);
        karl_arena_free(&arena);
        assert_null(__asan_region_is_poisoned(space, sizeof space));
    }
}

static void test_small_pieces_share_a_block(void **state) {
    (void)state;
    karl_arena arena;
    karl_arena_init(&arena, NULL, 0);
    char *first = karl_arena_alloc(&arena, 5);
    char *second = karl_arena_alloc(&arena, 5);
    assert_ptr_equal(second, first + 8 + KARL_RED_ZONE);
    assert_ptr_equal(karl_arena_grow(&arena, second, 5, 500), second);
    karl_arena_free(&arena);
}

static void test_a_rewind_does_not_revive_an_exhausted_arena(void **state) {
    (void)state;
    karl_arena arena;
    karl_arena_init(&arena, NULL, 0);
    assert_non_null(karl_arena_alloc(&arena, 8));
    karl_arena_mark mark = karl_arena_mark_here(&arena);
    assert_null(karl_arena_alloc(&arena, SIZE_MAX - 1));
    karl_arena_rewind(&arena, mark);
    assert_null(karl_arena_alloc(&arena, 8));
    karl_arena_free(&arena);
}

static void test_a_piece_that_grows_in_its_own_block_is_weighed(void **state) {
    (void)state;
    enum { SIZE = 1 << 16, NEW_SIZE = 1 << 20 };
    karl_arena arena;
    karl_arena_init(&arena, NULL, 0);
    assert_non_null(karl_arena_grow(&arena, karl_arena_alloc(&arena, SIZE), SIZE, NEW_SIZE));
    assert_int_equal(arena.heap_bytes, NEW_SIZE);
    karl_arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_pieces_keep_their_bytes_and_their_edges),
        cmocka_unit_test(test_small_pieces_share_a_block),
        cmocka_unit_test(test_a_rewind_does_not_revive_an_exhausted_arena),
        cmocka_unit_test(test_a_piece_that_grows_in_its_own_block_is_weighed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
