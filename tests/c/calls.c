#include "calls.h"

#include "harness.h"

#include "doc/host.h"
#include "doc/yaml_reader.h"

#include <stdio.h>

karl_str read_file(karl_arena *arena, const char *path) {
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    karl_buffer text = karl_buffer_in(arena);
    for (int byte = fgetc(file); byte != EOF; byte = fgetc(file)) {
        karl_buffer_add_byte(&text, (char)byte);
    }
    assert_int_equal(fclose(file), 0);
    return karl_buffer_str(&text);
}

static listed_call prepare(karl_arena *arena, const karl_value *written, karl_handle **cluster);

typedef struct {
    karl_sink sink;
    karl_arena *arena;
    karl_value report;
} report_sink;

static void keep_report(karl_sink *sink, karl_name key, karl_handle *report) {
    (void)key;
    assert_true(karl_handle_hold(((report_sink *)sink)->arena, report));
    ((report_sink *)sink)->report = (karl_value){KARL_HANDLE, .handle = report};
}

static karl_value packed_report(karl_arena *arena, listed_call question) {
    report_sink result = {{&(karl_sink_methods){.handle = keep_report}}, .arena = arena};
    karl_call call;
    karl_call_init(&call, NULL, 0);
    call.host = &(karl_host){.unpacks_reports = true};
    question.function->run(&call, &result.sink, question.arguments);
    karl_arena_free(&call.arena);
    return result.report;
}

// A copy, with clusters, callbacks and texts in place of the maps that stand for them.
static karl_value to_argument(karl_arena *arena, const karl_value *written) {
    if (karl_value_find(written, KARL_STR("$callback"))) {
        return (karl_value){KARL_CALLBACK, .callback = (void *)KARL_GET(written, "$callback")};
    }
    if (karl_value_find(written, KARL_STR("$text"))) {
        karl_buffer path = karl_buffer_in(arena);
        karl_buffer_add(&path, karl_value_str(KARL_GET(written, "$text")));
        return karl_value_of_str(read_file(arena, karl_buffer_text(&path)));
    }
    if (karl_value_find(written, KARL_STR("$cluster"))) {
        karl_handle *cluster = NULL;
        assert_string_equal(
            prepare(arena, KARL_GET(written, "$cluster"), &cluster).expected.message, "");
        assert_true(cluster && karl_handle_hold(arena, cluster));
        karl_handle_release(cluster);
        return (karl_value){KARL_HANDLE, .handle = cluster};
    }
    if (karl_value_find(written, KARL_STR("$report"))) {
        return packed_report(arena, prepare(arena, KARL_GET(written, "$report"), NULL));
    }
    karl_value copy = *written;
    if (written->kind == KARL_LIST || written->kind == KARL_MAP) {
        size_t count = (size_t)written->count * (written->kind == KARL_MAP ? 2 : 1);
        karl_value *parts = KARL_NEW(arena, karl_value, count);
        for (size_t i = 0; i < count; i++) {
            parts[i] = to_argument(arena, &written->items[i]);
        }
        copy.items = parts;
    }
    return copy;
}

static listed_call prepare(karl_arena *arena, const karl_value *written, karl_handle **cluster) {
    listed_call call = {
        .function = core_function_named(karl_value_str(&written->items[0])),
        .arguments = to_argument(arena, written).items + 1,
    };
    assert_true(call.function && call.function->arity == written->count - 1);
    call.expected = ask(call.function, call.arguments, (fault){0}, cluster);
    return call;
}

listed_calls read_calls(karl_call *owner) {
    karl_yaml yaml = {0};
    if (!karl_yaml_read(owner, read_file(&owner->arena, "tests/c/calls.yaml"), 1, &yaml)) {
        fail_msg("calls.yaml: %s", owner->error.message);
    }
    listed_calls calls = {0};
    const karl_value *groups = KARL_GET(yaml.roots.items, "calls");
    for (const karl_member *group = groups->members; group < groups->members + groups->count;
         group++) {
        for (uint32_t i = 0; i < group->value.count; i++) {
            listed_call call = prepare(&owner->arena, &group->value.items[i], NULL);
            const char *end = call.expected.code ? karl_error_code_name(call.expected.code) : "ok";
            if (!karl_value_is_text(&group->key, karl_str_of(end))) {
                fail_msg("call %u, of %s, gave %s: %s", calls.count + 1, call.function->name, end,
                         call.expected.message);
            }
            assert_true(KARL_APPEND(&owner->arena, &calls, call));
        }
    }
    return calls;
}
