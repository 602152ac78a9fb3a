// Fails each allocation of each listed call in turn, libyaml's and libc's too, and then each use of
// the host. The call must report that or give its usual answer, and must give back all its memory.
#include "calls.h"
#include "harness.h"

#include <stdlib.h>

// NOLINTBEGIN(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name)
// AddressSanitizer's names for its own allocator.
void *__interceptor_malloc(size_t size);
void *__interceptor_calloc(size_t count, size_t size);
void *__interceptor_realloc(void *block, size_t size);
char *__interceptor_strdup(const char *text);
size_t __sanitizer_get_current_allocated_bytes(void);

// The sanitizer itself allocates as a thread starts, and can't bear to be refused. So a worker is
// refused only the pieces of its arenas.
static _Thread_local bool is_main_thread;

// These run before the sanitizers have started.
#define UNCHECKED __attribute__((visibility("default"), no_sanitize("address", "undefined")))
#define UNLESS_REFUSED(allocation) \
    (allocations_left > 0 && is_main_thread && --allocations_left == 0 ? NULL : (allocation))

UNCHECKED void *malloc(size_t size) {
    return UNLESS_REFUSED(__interceptor_malloc(size));
}

UNCHECKED void *calloc(size_t count, size_t size) {
    return UNLESS_REFUSED(__interceptor_calloc(count, size));
}

UNCHECKED void *realloc(void *block, size_t size) {
    return UNLESS_REFUSED(__interceptor_realloc(block, size));
}

UNCHECKED char *strdup(const char *text) {
    return UNLESS_REFUSED(__interceptor_strdup(text));
}
// NOLINTEND(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name)

static karl_call owner;
static listed_calls calls;

static int set_up(void **state) {
    (void)state;
    is_main_thread = true;
    karl_call_init(&owner, NULL, 0);
    calls = read_calls(&owner);
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    karl_arena_free(&owner.arena);
    return 0;
}

// Whether there is more to try: the call got as far as the fault, and bore it.
static bool check_fault(const listed_call *call, fault planned, size_t *wrong) {
    size_t bytes = __sanitizer_get_current_allocated_bytes();
    answer given = ask(call->function, call->arguments, planned, NULL);
    bytes = __sanitizer_get_current_allocated_bytes() - bytes;
    // The core may do without an allocation, but never without the host.
    bool is_right = given.code == KARL_OUT_OF_MEMORY
                        ? given.met_fault
                        : is_same_answer(&given, &call->expected) &&
                              (planned.kind == NO_MEMORY || !given.met_fault);
    if (!is_right || bytes > 0) {
        print_error("call %td, of %s, failing at step %ld: leaked %zu bytes, gave %s answer. %s\n",
                    call - calls.items + 1, call->function->name, planned.step, bytes,
                    is_right ? "a right" : "a wrong", given.message);
        ++*wrong;
        return false;
    }
    return given.met_fault;
}

static void fail_each_step(fault_kind kind) {
    size_t faults = 0;
    size_t wrong = 0;
    KARL_EACH (const listed_call, call, calls) {
        for (long step = 1; check_fault(call, (fault){kind, step}, &wrong); step++) {
            faults++;
        }
    }
    print_message("%zu faults in %u calls\n", faults, calls.count);
    assert_int_equal(wrong, 0);
    assert_true(faults > (size_t)10 * calls.count);
}

static void test_each_allocation_may_fail(void **state) {
    (void)state;
    fail_each_step(NO_MEMORY);
}

static void test_the_host_may_raise_at_each_step(void **state) {
    (void)state;
    fail_each_step(HOST_RAISES);
}

static void test_the_host_may_jump_out_at_each_step(void **state) {
    (void)state;
    fail_each_step(HOST_JUMPS);
}

typedef struct {
    karl_sink sink;
    karl_handle *cluster;
} cluster_sink;

static void keep_cluster(karl_sink *sink, karl_name key, karl_handle *cluster) {
    (void)key;
    ((cluster_sink *)sink)->cluster = karl_handle_retain(cluster);
}

// ask() would put a question to it, to see that it is whole.
static karl_value load_unasked(karl_str dump) {
    cluster_sink result = {{&(karl_sink_methods){.handle = keep_cluster}}, NULL};
    karl_value source = karl_value_of_str(dump);
    karl_call call;
    karl_call_init(&call, NULL, 0);
    karl_cluster_add(&call, &result.sink, &KARL_ABSENT, &source, &KARL_ABSENT);
    karl_arena_free(&call.arena);
    assert_non_null(result.cluster);
    return (karl_value){KARL_HANDLE, .handle = result.cluster};
}

// That question makes the indexes that the cluster keeps, and must not leave it half of them.
static void test_a_cluster_outlives_a_first_question_that_fails(void **state) {
    (void)state;
    const core_function *explain = core_function_named(KARL_STR("cluster_explain"));
    karl_str dump = read_file(&owner.arena, "tests/fuzz/seeds/clusters/running.yaml");
    karl_value arguments[] = {
        load_unasked(dump), karl_value_of_str(KARL_STR("AVOID pods(app=db) on node")), KARL_ABSENT};
    answer expected = ask(explain, arguments, (fault){0}, NULL);
    karl_handle_release(arguments->handle);
    assert_int_equal(expected.code, KARL_NO_ERROR);
    answer starved = {.met_fault = true};
    for (long step = 1; starved.met_fault; step++) {
        *arguments = load_unasked(dump);
        starved = ask(explain, arguments, (fault){NO_MEMORY, step}, NULL);
        answer next = ask(explain, arguments, (fault){0}, NULL);
        karl_handle_release(arguments->handle);
        assert_true(starved.code == KARL_OUT_OF_MEMORY || is_same_answer(&starved, &expected));
        assert_true(is_same_answer(&next, &expected));
    }
}

static bool has_working_call(karl_str name) {
    KARL_EACH (const listed_call, call, calls) {
        if (call->function == core_function_named(name) && call->expected.code == KARL_NO_ERROR) {
            return true;
        }
    }
    return false;
}

static void test_every_function_is_listed(void **state) {
    (void)state;
    static const char OPENING[] = "\nKARL_FUNCTION(";
    karl_buffer header = karl_buffer_in(&owner.arena);
    karl_buffer_add(&header, read_file(&owner.arena, "csrc/karl.h"));
    const char *at = strstr(karl_buffer_text(&header), OPENING);
    assert_non_null(at);
    for (; at; at = strstr(at, OPENING)) {
        at += strlen(OPENING);
        karl_str name = {at, strcspn(at, ",")};
        if (!has_working_call(name)) {
            fail_msg("add %.*s to core_functions.c and calls.yaml", (int)name.size, name.data);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_every_function_is_listed),
        cmocka_unit_test(test_each_allocation_may_fail),
        cmocka_unit_test(test_a_cluster_outlives_a_first_question_that_fails),
        cmocka_unit_test(test_the_host_may_raise_at_each_step),
        cmocka_unit_test(test_the_host_may_jump_out_at_each_step),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
