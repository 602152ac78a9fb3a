#include "repetition.h"

enum { MOST_CASES = 64 };

typedef struct {
    const repetition *shape;
    karl_error_code (*check)(karl_str);
} trial;

static void test_repetition(void **state) {
    const trial *given = *state;
    const repetition *shape = given->shape;
    karl_arena arena;
    karl_arena_init(&arena, NULL, 0);
    karl_buffer text = karl_buffer_in(&arena);
    karl_buffer_add_text(&text, shape->head);
    for (size_t repeat = 1; repeat <= shape->repeats; repeat++) {
        for (const char *byte = shape->piece; *byte; byte++) {
            if (*byte == '%' || *byte == '^') {
                karl_buffer_add_integer(&text, (long long)repeat - (*byte == '^'));
            } else {
                karl_buffer_add_byte(&text, *byte);
            }
        }
    }
    karl_buffer_add_text(&text, shape->tail);
    karl_error_code code = given->check(karl_buffer_str(&text));
    karl_arena_free(&arena);
    assert_int_equal(code, shape->expected);
}

int run_repetitions(const repetition *cases, size_t count, karl_error_code (*check)(karl_str)) {
    trial trials[MOST_CASES];
    struct CMUnitTest tests[MOST_CASES];
    assert_true(count <= MOST_CASES);
    for (size_t i = 0; i < count; i++) {
        trials[i] = (trial){&cases[i], check};
        tests[i] = (struct CMUnitTest){
            .name = cases[i].name,
            .test_func = test_repetition,
            .initial_state = &trials[i],
        };
    }
    return _cmocka_run_group_tests("repetitions", tests, count, NULL, NULL);
}
