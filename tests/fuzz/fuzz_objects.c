// Objects of every kind, mutated value by value, so that they stay well formed and reach the
// loaders. They are both a cluster and a release for it; those without a kind are an inventory.
// What loads gives the same answers in every form of dump, a snapshot among them.
#include "choices.h"
#include "reports.h"

#include "doc/yaml_reader.h"

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed);
size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *other,
                                 size_t other_size, uint8_t *out, size_t most, unsigned seed);

static void read_objects(karl_call *call, karl_str text, karl_values *objects) {
    karl_yaml read = {0};
    if (!karl_yaml_read(call, text, 1, &read)) {
        (void)karl_call_recover(call, &(karl_error){0});
        return;
    }
    KARL_EACH (const karl_value, root, read.roots) {
        LAW(call, root->kind != KARL_MAP || KARL_APPEND(&call->arena, objects, *root));
        EACH_ITEM (item, root) {
            LAW(call, item->kind != KARL_MAP || KARL_APPEND(&call->arena, objects, *item));
        }
    }
}

// A list's items, or a map's keys and values in turn.
static size_t count_parts(const karl_value *value) {
    return value->kind == KARL_MAP    ? 2 * (size_t)value->count
           : value->kind == KARL_LIST ? value->count
                                      : 0;
}

static size_t choose_part(choices *from, const karl_value *value) {
    size_t index = (size_t)choose(from, (int)value->count);
    return value->kind == KARL_MAP ? 2 * index + 1 : index;
}

static const karl_value *choose_within(choices *from, const karl_value *value) {
    while (count_parts(value) > 0 && !one_in(from, 6)) {
        value = &value->items[choose_part(from, value)];
    }
    return value;
}

// Other text comes from libFuzzer, which knows the dictionary and what the core compares with.
static karl_value choose_scalar(karl_call *call, choices *from, const karl_value *like) {
    enum { LONGEST = 64 };
    if (like->kind != KARL_STRING || one_in(from, 4)) {
        karl_value odd =
            yaml(call, "[null, true, false, 0, 1, 2, 3, -1, 9, 2147483647, 2147483648, "
                       "9223372036854775807, 0.5, 1e30, '', '50%%', '0%%', 1m, 8Ei, [], {}]");
        return odd.items[choose(from, (int)odd.count)];
    }
    uint8_t *bytes = KARL_NEW(&call->arena, uint8_t, LONGEST);
    size_t size = one_in(from, 2) || like->count > LONGEST ? 0 : like->count;
    memcpy(bytes, like->text, size);
    size = LLVMFuzzerMutate(bytes, size, LONGEST);
    for (size_t i = 0; i < size; i++) {
        bytes[i] = bytes[i] < ' ' || bytes[i] > '~' ? 'a' : bytes[i];
    }
    return karl_value_of_str((karl_str){(const char *)bytes, size});
}

// A copy with one part changed, dropped or added. New parts may come from anywhere in `all`.
static karl_value mutate(karl_call *call, choices *from, const karl_value *all, karl_value value) {
    size_t count = count_parts(&value);
    if (count == 0 || (value.items != all->items && one_in(from, 12))) {
        return one_in(from, 3) ? *choose_within(from, all) : choose_scalar(call, from, &value);
    }
    size_t width = value.kind == KARL_MAP ? 2 : 1;
    size_t at = choose_part(from, &value);
    karl_value *parts = KARL_NEW(&call->arena, karl_value, count + width);
    memcpy(parts, value.items, count * sizeof *parts);
    const karl_value *donor = value.kind == KARL_MAP ? choose_within(from, all) : &value;
    if (one_in(from, 16)) {
        memmove(&parts[at + 1 - width], &parts[at + 1], (count - at - 1) * sizeof *parts);
        value.count--;
    } else if (donor->kind == value.kind && donor->count > 0 && one_in(from, 6)) {
        memcpy(&parts[count], &donor->items[choose_part(from, donor) + 1 - width],
               width * sizeof *parts);
        value.count += width == 1 || !karl_value_find(&value, karl_value_str(&parts[count]));
    } else {
        parts[at] = mutate(call, from, all, parts[at]);
    }
    value.items = parts;
    return value;
}

// 0 if it does not fit, which makes libFuzzer try something else.
static size_t write_objects(karl_call *call, karl_value objects, uint8_t *out, size_t most) {
    karl_str text = json_of(call, &objects);
    size_t size = text.size <= most ? text.size : 0;
    memcpy(out, text.data, size);
    karl_arena_free(&call->arena);
    return size;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed) {
    karl_call call;
    karl_call_init(&call, NULL, 0);
    choices from = {.random = seed};
    karl_values objects = {0};
    read_objects(&call, (karl_str){(const char *)data, size}, &objects);
    karl_value all = list_of(objects);
    return write_objects(&call, mutate(&call, &from, &all, all), data, most);
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *other,
                                 size_t other_size, uint8_t *out, size_t most, unsigned seed) {
    karl_call call;
    karl_call_init(&call, NULL, 0);
    choices from = {.random = seed};
    karl_values objects = {0};
    karl_values others = {0};
    read_objects(&call, (karl_str){(const char *)data, size}, &objects);
    read_objects(&call, (karl_str){(const char *)other, other_size}, &others);
    KARL_EACH (const karl_value, object, others) {
        LAW(&call, !one_in(&from, 4) || KARL_APPEND(&call.arena, &objects, *object));
    }
    return write_objects(&call, list_of(objects), out, most);
}

static question choose_question(karl_call *call, choices *from, karl_value release,
                                karl_value inventory) {
    karl_str vms = json_of(call, &inventory);
    karl_value few = yaml(call, "{inventory: %.*s, replicas: 2}", KARL_STR_ARGS(vms));
    const question questions[] = {
        {"cluster_place", release, few},
        {"cluster_place", release,
         yaml(call, "{inventory: %.*s, at: convertor}", KARL_STR_ARGS(vms))},
        {"cluster_deploy", release, yaml(call, "{inventory: %.*s, runs: 2}", KARL_STR_ARGS(vms))},
        {"cluster_grow", release, few},
        {"cluster_rollout", TEXT("sts/db"), yaml(call, "{runs: 2}")},
        {"cluster_explain", TEXT("pod/p"), NO_OPTIONS},
        {"cluster_suggest", TEXT("pod/p"), NO_OPTIONS},
        {"cluster_drain", yaml(call, "[]"), yaml(call, "{runs: 2, each: node, rolling: true}")},
        {"cluster_drain", yaml(call, "[a]"), yaml(call, "{runs: 2, crash: true}")},
        {"cluster_shrink", yaml(call, "[]"), yaml(call, "{seed: 1}")},
    };
    return questions[choose(from, KARL_COUNT(questions))];
}

void fuzz(karl_call *call, karl_str text) {
    karl_values all = {0};
    karl_values objects = {0};
    karl_values release = {0};
    karl_values inventory = {0};
    read_objects(call, text, &all);
    KARL_EACH (const karl_value, each, all) {
        const karl_value *kind = KARL_GET(each, "kind");
        LAW(call,
            KARL_APPEND(&call->arena, kind->kind == KARL_NULL ? &inventory : &objects, *each));
        LAW(call, kind->kind == KARL_NULL || karl_value_is_text(kind, KARL_STR("Pod")) ||
                      KARL_APPEND(&call->arena, &release, *each));
    }
    karl_value list = list_of(objects);
    karl_value dump = dump_of(call, &list, AS_LIST);
    choices from = {.random = check_call(call, "cluster_add",
                                         (karl_value[]){KARL_ABSENT, dump, NO_OPTIONS}, NULL)
                                  .digest +
                              text.size};
    report first = load(call, dump);
    if (first.cluster.kind == KARL_NULL || objects.count == 0) {
        return;
    }
    // The note on an unsound pod quotes it, and a snapshot has redacted that.
    bool is_sound =
        !karl_str_find(description_of(call, first.cluster).text, KARL_STR("unsound-pod"));
    dump_form form = one_in(&from, 2) ? AS_SNAPSHOT : choose(&from, FORM_COUNT);
    report second =
        load(call, dump_of(call, &list, form == AS_SNAPSHOT && !is_sound ? AS_VALUES : form));
    LAW(call, are_same_reports(call, &first, &second));
    for (int round = 0; round < 2 && first.cluster.kind == KARL_HANDLE; round++) {
        question asked = choose_question(call, &from, list_of(release), list_of(inventory));
        check_call(call, asked.function,
                   (karl_value[]){first.cluster, asked.subject, asked.options}, NULL);
        first = report_on(call, first.cluster, &asked);
        second = report_on(call, second.cluster, &asked);
        LAW(call, are_same_reports(call, &first, &second));
    }
}
