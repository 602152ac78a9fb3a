#include "strict_host.h"

#include "base/limits.h"
#include "doc/error_report.h"
#include "doc/host.h"
#include "doc/packed.h"
#include "webhook/settings.h"

#include <pthread.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define PROMISE(condition) ((condition) ? (void)0 : break_promise(#condition))

enum { IN_A_MAP = -1 };

typedef struct {
    karl_call call; // first, so that either stands for the other
    karl_sink sink;
    fault planned; // its step counts down
    jmp_buf escape;
    pthread_t thread;
    uint64_t digest;
    karl_handle *cluster;
    bool is_away; // between `leave` and `enter`
    bool has_key;
    size_t depth;
    long items_left[KARL_MAX_DEPTH + 1]; // by depth; the root is like the only item of a list
    size_t bytes_read;
    char piece[61];
    _Alignas(8) char space[2048];
} strict_host;

_Atomic long allocations_left;

bool karl_guard_refuses_piece(void) {
    return allocations_left > 0 && --allocations_left == 0;
}

// Time races, so that even short work leaves the host and reports its progress.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's are reserved
int timespec_get(struct timespec *now, int base) {
    static _Thread_local long milliseconds;
    milliseconds += 30;
    *now = (struct timespec){milliseconds / 1000, milliseconds % 1000 * 1000000};
    return base;
}

static _Noreturn void break_promise(const char *promise) {
    (void)fprintf(stderr, "the core broke a promise to its host: %s\n", promise);
    abort();
}

// Counts one use of the host. False once the call is lost.
static bool use(strict_host *host) {
    PROMISE(!host->is_away && pthread_equal(pthread_self(), host->thread));
    if (host->planned.kind >= HOST_RAISES && --host->planned.step == 0) {
        karl_call_abandon(&host->call);
        if (host->planned.kind == HOST_JUMPS) {
            longjmp(host->escape, 1);
        }
    }
    return !host->call.arena.exhausted;
}

static void digest(strict_host *host, const void *data, size_t size) {
    static const uint64_t FNV_PRIME = 0x100000001B3;
    host->digest = (host->digest ^ size) * FNV_PRIME;
    for (size_t i = 0; i < size; i++) {
        host->digest = (host->digest ^ ((const unsigned char *)data)[i]) * FNV_PRIME;
    }
}

static strict_host *host_of(karl_sink *sink) {
    return (strict_host *)((char *)sink - offsetof(strict_host, sink));
}

// Like Lua's sink, this one goes on after the call has failed, so the stream must stay well formed.
static strict_host *add(karl_sink *sink, karl_name key, const void *data, size_t size) {
    strict_host *host = host_of(sink);
    use(host);
    long *left = &host->items_left[host->depth];
    PROMISE((key != KARL_NO_NAME) + host->has_key == (*left == IN_A_MAP));
    PROMISE(*left != 0 || karl_call_failed(&host->call));
    *left -= *left > 0;
    host->has_key = false;
    digest(host, &key, sizeof key);
    digest(host, data, size);
    return host;
}

static void open_level(strict_host *host, long items) {
    PROMISE(host->depth < KARL_MAX_DEPTH);
    host->items_left[++host->depth] = items;
}

static void on_open_map(karl_sink *sink, karl_name key, size_t size_hint) {
    (void)size_hint;
    open_level(add(sink, key, "{", 1), IN_A_MAP);
}

static void on_open_list(karl_sink *sink, karl_name key, size_t exact_size) {
    open_level(add(sink, key, "[", 1), (long)exact_size);
}

static void on_close(karl_sink *sink) {
    strict_host *host = host_of(sink);
    PROMISE(!host->is_away && host->depth > 0 && !host->has_key);
    PROMISE(host->items_left[host->depth] <= 0 || karl_call_failed(&host->call));
    host->depth--;
    digest(host, NULL, 0);
}

static void on_key(karl_sink *sink, karl_str key) {
    strict_host *host = host_of(sink);
    use(host);
    PROMISE(host->items_left[host->depth] == IN_A_MAP && !host->has_key);
    host->has_key = true;
    digest(host, key.data, key.size);
}

static void on_name(karl_sink *sink, karl_name key, karl_name value) {
    PROMISE(value > KARL_NO_NAME && value < KARL_NAME_COUNT);
    add(sink, key, &value, sizeof value);
}

static void on_string(karl_sink *sink, karl_name key, karl_str value) {
    add(sink, key, value.data, value.size);
}

static void on_integer(karl_sink *sink, karl_name key, long long value) {
    add(sink, key, &value, sizeof value);
}

static void on_scalar(karl_sink *sink, karl_name key, const karl_value *value) {
    double parts[] = {value->kind, value->kind == KARL_FLOAT
                                       ? value->number
                                       : value->kind == KARL_BOOLEAN && value->boolean};
    add(sink, key, parts, sizeof parts);
}

static void on_handle(karl_sink *sink, karl_name key, karl_handle *handle) {
    const karl_packed *packed = karl_packed_of(&(karl_value){KARL_HANDLE, .handle = handle});
    if (packed) {
        karl_unpack(packed, sink);
        return;
    }
    strict_host *host = add(sink, key, NULL, 0);
    PROMISE(!host->cluster);
    host->cluster = karl_handle_retain(handle);
}

static bool report(karl_call *call, const karl_value *callback, const char *stage, size_t done,
                   size_t total) {
    (void)done;
    (void)total;
    PROMISE(callback->kind == KARL_CALLBACK && *stage);
    strict_host *host = (strict_host *)call;
    // Threads may be at work, so here no host may jump.
    fault_kind kind = host->planned.kind;
    host->planned.kind = kind == HOST_JUMPS ? HOST_RAISES : kind;
    bool goes_on = use(host);
    host->planned.kind = kind;
    return goes_on;
}

static bool read_piece(karl_call *call, const karl_value *callback, karl_str *piece) {
    strict_host *host = (strict_host *)call;
    karl_str text = karl_value_str(callback->callback);
    size_t left = text.size - host->bytes_read;
    *piece = (karl_str){host->piece, left < sizeof host->piece ? left : sizeof host->piece};
    memcpy(host->piece, text.data + host->bytes_read, piece->size);
    host->bytes_read = left > 0 ? host->bytes_read + piece->size : 0;
    return use(host);
}

static void leave(karl_call *call) {
    ((strict_host *)call)->is_away = true;
}

static void enter(karl_call *call) {
    ((strict_host *)call)->is_away = false;
}

static void begin_result(strict_host *host) {
    static const karl_sink_methods METHODS = {
        .open_map = on_open_map,
        .open_list = on_open_list,
        .close = on_close,
        .key = on_key,
        .name = on_name,
        .string = on_string,
        .bytes = on_string,
        .integer = on_integer,
        .scalar = on_scalar,
        .handle = on_handle,
    };
    host->sink.methods = &METHODS;
    host->is_away = host->has_key = false;
    host->digest = host->depth = 0;
    host->items_left[0] = 1;
}

static void run_to_the_end(strict_host *host, const core_function *function,
                           const karl_value *arguments) {
    if (setjmp(host->escape) != 0) {
        return;
    }
    function->run(&host->call, &host->sink, arguments);
    if (karl_call_failed(&host->call)) {
        begin_result(host);
        karl_report_error(&host->call, &host->call.error, KARL_NO_NAME, &host->sink);
    }
    PROMISE(host->depth == 0 && host->items_left[0] == 0);
}

// A cluster that was silently left incomplete answers these differently.
static uint64_t digest_of_cluster(karl_handle *cluster) {
    karl_value arguments[] = {{KARL_HANDLE, .handle = cluster}, KARL_ABSENT};
    if (karl_webhook_settings_of(arguments)) {
        return 0;
    }
    const core_function *describe = core_function_named(KARL_STR("cluster_describe"));
    const core_function *violations = core_function_named(KARL_STR("cluster_violations"));
    return ask(describe, arguments, (fault){0}, NULL).digest +
           ask(violations, arguments, (fault){0}, NULL).digest;
}

answer ask(const core_function *function, const karl_value *arguments, fault planned,
           karl_handle **cluster) {
    // So each answer that gets by such a fault shows that packing changes nothing.
    const karl_host methods = {report, read_piece, leave, enter,
                               .unpacks_reports =
                                   planned.kind == NO_MEMORY || planned.kind == HOST_RAISES};
    strict_host host = {.planned = planned, .thread = pthread_self()};
    karl_call_init(&host.call, host.space, sizeof host.space);
    host.call.host = &methods;
    begin_result(&host);

    if (planned.kind == NO_MEMORY) {
        allocations_left = planned.step;
    }
    run_to_the_end(&host, function, arguments);
    if (planned.kind == NO_MEMORY) {
        host.planned.step = allocations_left;
        allocations_left = 0;
    }

    answer given = {host.call.arena.exhausted ? KARL_OUT_OF_MEMORY : host.call.error.code,
                    host.digest, .met_fault = planned.kind != NO_FAULT && host.planned.step <= 0};
    given.steps = planned.step - (given.met_fault ? 0 : host.planned.step);
    if (given.code != KARL_NO_ERROR && given.code != KARL_OUT_OF_MEMORY) {
        (void)snprintf(given.message, sizeof given.message, "%s", host.call.error.message);
    }
    karl_arena_free(&host.call.arena);
    if (host.cluster && given.code == KARL_NO_ERROR) {
        given.digest += digest_of_cluster(host.cluster);
        if (cluster) {
            *cluster = karl_handle_retain(host.cluster);
        }
    }
    karl_handle_release(host.cluster);
    return given;
}
