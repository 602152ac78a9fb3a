// Under ThreadSanitizer, threads make the listed calls at once, on the same inputs and clusters;
// and calls spread their own work over threads.
#include "../calls.h"
#include "../harness.h"

#include <pthread.h>

enum { THREADS = 4, ROUNDS = 3 };

typedef struct {
    const listed_calls *calls;
    karl_handle *cluster; // the thread's own reference
    uint64_t digest;
    size_t wrong_answers;
} worker;

// Gives how many answers were wrong in all.
static size_t run_threads(worker *workers, void *(*work)(void *worker)) {
    pthread_t threads[THREADS];
    size_t wrong_answers = 0;
    for (size_t i = 0; i < THREADS; i++) {
        assert_int_equal(pthread_create(&threads[i], NULL, work, &workers[i]), 0);
    }
    for (size_t i = 0; i < THREADS; i++) {
        assert_int_equal(pthread_join(threads[i], NULL), 0);
        wrong_answers += workers[i].wrong_answers;
    }
    return wrong_answers;
}

static void *make_calls(void *given) {
    worker *self = given;
    for (int round = 0; round < ROUNDS; round++) {
        KARL_EACH (const listed_call, call, *self->calls) {
            answer got = ask(call->function, call->arguments, (fault){0}, NULL);
            self->wrong_answers += !is_same_answer(&got, &call->expected);
        }
    }
    return NULL;
}

static void test_threads_share_inputs_and_clusters(void **state) {
    (void)state;
    karl_call owner;
    karl_call_init(&owner, NULL, 0);
    listed_calls calls = read_calls(&owner);
    worker workers[THREADS];
    for (size_t i = 0; i < THREADS; i++) {
        workers[i] = (worker){.calls = &calls};
    }
    assert_int_equal(run_threads(workers, make_calls), 0);
    karl_arena_free(&owner.arena);
}

// Each cluster is released as soon as the next one has been made from it.
static void *make_descendants(void *given) {
    static const char RULES[] = "SPREAD pods(self) on zone";
    worker *self = given;
    for (int round = 0; round < ROUNDS; round++) {
        karl_handle *parent = self->cluster;
        karl_value arguments[] = {{KARL_HANDLE, .handle = parent},
                                  {KARL_STRING, .count = sizeof RULES - 1, .text = RULES},
                                  {.kind = KARL_MAP}};
        answer got = ask(core_function_named(KARL_STR("cluster_place")), arguments, (fault){0},
                         &self->cluster);
        self->digest += got.digest;
        self->wrong_answers += got.code != KARL_NO_ERROR;
        karl_handle_release(parent);
    }
    karl_handle_release(self->cluster);
    return NULL;
}

static void test_any_thread_may_be_the_last_to_release(void **state) {
    (void)state;
    karl_handle *cluster = NULL;
    ask(core_function_named(KARL_STR("cluster_generate")), &(karl_value){.kind = KARL_MAP},
        (fault){0}, &cluster);
    assert_non_null(cluster);
    worker workers[THREADS];
    for (size_t i = 0; i < THREADS; i++) {
        workers[i] = (worker){.cluster = karl_handle_retain(cluster)};
    }
    karl_handle_release(cluster);
    assert_int_equal(run_threads(workers, make_descendants), 0);
    for (size_t i = 1; i < THREADS; i++) {
        assert_int_equal(workers[i].digest, workers[0].digest);
    }
}

// A race is played several times, so that there is work to spread.
static answer ask_on_threads(const listed_call *call, long long threads, bool is_race) {
    karl_value arguments[3];
    karl_member members[16] = {
        {karl_value_of_str(KARL_STR("threads")), {KARL_INTEGER, .integer = threads}},
        {karl_value_of_str(KARL_STR("runs")), {KARL_INTEGER, .integer = 3}},
    };
    memcpy(arguments, call->arguments, call->function->arity * sizeof *arguments);
    karl_value *options = &arguments[call->function->arity - 1];
    uint32_t count = is_race ? 2 : 1;
    for (uint32_t i = 0; options->kind == KARL_MAP && i < options->count; i++) {
        const karl_value *key = &options->members[i].key;
        if (!karl_value_is_text(key, KARL_STR("threads")) &&
            !karl_value_is_text(key, KARL_STR("runs"))) {
            members[count++] = options->members[i];
        }
    }
    *options = (karl_value){KARL_MAP, .count = count, .members = members};
    return ask(call->function, arguments, (fault){0}, NULL);
}

static void test_a_call_gives_one_answer_on_any_number_of_threads(void **state) {
    (void)state;
    karl_call owner;
    karl_call_init(&owner, NULL, 0);
    listed_calls calls = read_calls(&owner);
    size_t answered = 0;
    KARL_EACH (const listed_call, call, calls) {
        const char *name = call->function->name;
        bool is_race = strstr("cluster_deploy cluster_rollout cluster_drain", name) != NULL;
        if (is_race || strcmp(name, "lint") == 0) {
            answer alone = ask_on_threads(call, 1, is_race);
            answer spread = ask_on_threads(call, THREADS, is_race);
            assert_true(is_same_answer(&spread, &alone));
            answered += spread.code == KARL_NO_ERROR;
        }
    }
    assert_true(answered > 20);
    karl_arena_free(&owner.arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_threads_share_inputs_and_clusters),
        cmocka_unit_test(test_any_thread_may_be_the_last_to_release),
        cmocka_unit_test(test_a_call_gives_one_answer_on_any_number_of_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
