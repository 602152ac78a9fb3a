#include "load/fingerprint.h"

#include "cluster/quantity.h"

#include <stdlib.h>

#define IS_AMONG(text, words) karl_str_is_among(text, words, KARL_COUNT(words))
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

static const karl_str FREE_FORM[] = {KARL_STR_INIT("labels"), KARL_STR_INIT("annotations"),
                                     KARL_STR_INIT("matchLabels"), KARL_STR_INIT("nodeSelector")};
static const karl_str QUANTITY_MAPS[] = {KARL_STR_INIT("requests"), KARL_STR_INIT("limits"),
                                         KARL_STR_INIT("overhead")};
static const karl_str QUANTITIES[] = {KARL_STR_INIT("sizeLimit"), KARL_STR_INIT("divisor")};
static const karl_str PLACEMENT[] = {KARL_STR_INIT("nodeSelector"), KARL_STR_INIT("affinity"),
                                     KARL_STR_INIT("tolerations"),
                                     KARL_STR_INIT("topologySpreadConstraints")};
static const karl_str MEANT_WHEN_EMPTY[] = {KARL_STR_INIT("labelSelector"),
                                            KARL_STR_INIT("namespaceSelector")};
// The server drops these when they are false or 0. Other fields differ from being absent.
static const karl_str DROPPED_WHEN_ZERO[] = {
    KARL_STR_INIT("hostNetwork"), KARL_STR_INIT("hostPID"),  KARL_STR_INIT("hostIPC"),
    KARL_STR_INIT("readOnly"),    KARL_STR_INIT("stdin"),    KARL_STR_INIT("stdinOnce"),
    KARL_STR_INIT("tty"),         KARL_STR_INIT("hostPort"), KARL_STR_INIT("initialDelaySeconds")};
// The server takes 0 for unset in these, and puts in the default.
static const karl_str UNSET_WHEN_ZERO[] = {
    KARL_STR_INIT("timeoutSeconds"), KARL_STR_INIT("periodSeconds"),
    KARL_STR_INIT("successThreshold"), KARL_STR_INIT("failureThreshold")};
// What controllers, kubectl and karl's webhook write into a template.
static const karl_str STAMPS[] = {KARL_STR_INIT("pod-template-hash"),
                                  KARL_STR_INIT("controller-uid"),
                                  KARL_STR_INIT("job-name"),
                                  KARL_STR_INIT("batch.kubernetes.io/controller-uid"),
                                  KARL_STR_INIT("batch.kubernetes.io/job-name"),
                                  KARL_STR_INIT("kubectl.kubernetes.io/restartedAt"),
                                  KARL_STR_INIT("karl/rules"),
                                  KARL_STR_INIT("karl/added")};

#define PROBES WORDS("livenessProbe", "readinessProbe", "startupProbe")

static const struct {
    const char *const *parents;
    karl_str key;
    const char *text; // or else
    long long number;
} DEFAULTS[] = {
    {WORDS("spec"), KARL_STR_INIT("restartPolicy"), "Always", 0},
    {WORDS("spec"), KARL_STR_INIT("dnsPolicy"), "ClusterFirst", 0},
    {WORDS("spec"), KARL_STR_INIT("schedulerName"), "default-scheduler", 0},
    {WORDS("spec"), KARL_STR_INIT("terminationGracePeriodSeconds"), NULL, 30},
    {WORDS("spec"), KARL_STR_INIT("volumeMode"), "Filesystem", 0},
    {WORDS("containers", "initContainers"), KARL_STR_INIT("terminationMessagePath"),
     "/dev/termination-log", 0},
    {WORDS("containers", "initContainers"), KARL_STR_INIT("terminationMessagePolicy"), "File", 0},
    {WORDS("ports"), KARL_STR_INIT("protocol"), "TCP", 0},
    {WORDS("httpGet"), KARL_STR_INIT("path"), "/", 0},
    {WORDS("httpGet"), KARL_STR_INIT("scheme"), "HTTP", 0},
    {PROBES, KARL_STR_INIT("timeoutSeconds"), NULL, 1},
    {PROBES, KARL_STR_INIT("periodSeconds"), NULL, 10},
    {PROBES, KARL_STR_INIT("successThreshold"), NULL, 1},
    {PROBES, KARL_STR_INIT("failureThreshold"), NULL, 3},
    {WORDS("secret", "configMap", "downwardAPI", "projected"), KARL_STR_INIT("defaultMode"), NULL,
     0644},
    {WORDS("serviceAccountToken"), KARL_STR_INIT("expirationSeconds"), NULL, 3600},
    {WORDS("fieldRef"), KARL_STR_INIT("apiVersion"), "v1", 0},
    {WORDS("resourceFieldRef"), KARL_STR_INIT("divisor"), "0", 0},
    {WORDS("onPodConditions"), KARL_STR_INIT("status"), "True", 0},
    {WORDS("iscsi"), KARL_STR_INIT("iscsiInterface"), "default", 0},
    {WORDS("rbd"), KARL_STR_INIT("pool"), "rbd", 0},
    {WORDS("rbd"), KARL_STR_INIT("user"), "admin", 0},
    {WORDS("rbd"), KARL_STR_INIT("keyring"), "/etc/ceph/keyring", 0},
};

static bool is_default_pull_policy(const karl_value *holder, const karl_value *policy) {
    const karl_value *image = KARL_GET(holder, "image");
    karl_str name =
        karl_value_str_or_empty(image->kind == KARL_NULL ? KARL_GET(holder, "reference") : image);
    bool has_digest = karl_str_cut(&name, '@').size > 0;
    while (karl_str_has(name, '/')) {
        name = karl_str_cut(&(karl_str){name.data, name.size}, '/');
    }
    karl_str tag = karl_str_cut(&name, ':');
    bool is_latest = tag.size > 0 ? karl_str_equal(tag, KARL_STR("latest")) : !has_digest;
    return karl_value_is_text(policy, is_latest ? KARL_STR("Always") : KARL_STR("IfNotPresent"));
}

static bool is_default(const karl_value *map, karl_str parent, karl_str key,
                       const karl_value *value) {
    if (value->kind == KARL_MAP || value->kind == KARL_LIST) {
        return false;
    }
    long long number = value->kind == KARL_BOOLEAN ? value->boolean : -1;
    (void)karl_value_to_integer(value, &number);
    for (size_t i = 0; i < KARL_COUNT(DEFAULTS); i++) {
        if (karl_str_equal(key, DEFAULTS[i].key) &&
            karl_str_is_listed(parent, DEFAULTS[i].parents)) {
            return DEFAULTS[i].text ? karl_value_is_text(value, karl_str_of(DEFAULTS[i].text))
                                    : number == DEFAULTS[i].number ||
                                          (number == 0 && IS_AMONG(key, UNSET_WHEN_ZERO));
        }
    }
    if (karl_str_equal(key, KARL_STR("imagePullPolicy")) ||
        karl_str_equal(key, KARL_STR("pullPolicy"))) {
        return is_default_pull_policy(map, value);
    }
    // The server keeps this old name in step with the new one.
    if (karl_str_equal(key, KARL_STR("serviceAccount"))) {
        return KARL_GET(map, "serviceAccountName")->kind != KARL_NULL;
    }
    return number == 0 && IS_AMONG(key, DROPPED_WHEN_ZERO);
}

static uint64_t stir(uint64_t hash, uint64_t more) {
    hash = (hash ^ more) * 0x9E3779B97F4A7C15U;
    return hash ^ hash >> 32;
}

// Little-endian on every machine, as a snapshot keeps hashes. Compilers make it one load.
static uint64_t eight_bytes(const char *text) {
    const unsigned char *at = (const unsigned char *)text;
    return at[0] | (uint64_t)at[1] << 8 | (uint64_t)at[2] << 16 | (uint64_t)at[3] << 24 |
           (uint64_t)at[4] << 32 | (uint64_t)at[5] << 40 | (uint64_t)at[6] << 48 |
           (uint64_t)at[7] << 56;
}

// 0 for the empty text.
static uint64_t hash_text(karl_str text) {
    uint64_t hash = stir(0, text.size);
    if (text.size < 8) {
        uint64_t bytes = 0;
        for (size_t at = 0; at < text.size; at++) {
            bytes = bytes << 8 | (unsigned char)text.data[at];
        }
        return stir(hash, bytes);
    }
    for (size_t at = 0; at + 8 < text.size; at += 8) {
        hash = stir(hash, eight_bytes(text.data + at));
    }
    return stir(hash, eight_bytes(karl_str_end(text) - 8));
}

static uint64_t hash_value(karl_call *call, karl_str key, const karl_value *value);

static uint64_t hash_quantity(karl_call *call, const karl_value *value) {
    int64_t thousandths = 0;
    if (value->kind == KARL_NULL || karl_read_quantity(call, value, &thousandths)) {
        return value->kind == KARL_NULL ? 0 : stir(1, (uint64_t)thousandths);
    }
    (void)karl_call_recover(call, &(karl_error){0}); // whoever reads it for its worth will say
    return hash_value(call, KARL_STR(""), value);
}

static uint64_t hash_map(karl_call *call, karl_str parent, const karl_value *map,
                         bool skips_placement) {
    bool is_free_form = IS_AMONG(parent, FREE_FORM);
    bool holds_quantities = IS_AMONG(parent, QUANTITY_MAPS);
    uint64_t hash = 0;
    for (uint32_t i = 0; map->kind == KARL_MAP && i < map->count; i++) {
        karl_str key = karl_value_str_or_empty(&map->members[i].key);
        const karl_value *value = &map->members[i].value;
        if (is_free_form ? IS_AMONG(key, STAMPS)
                         : (skips_placement && IS_AMONG(key, PLACEMENT)) ||
                               is_default(map, parent, key, value)) {
            continue;
        }
        uint64_t part = holds_quantities || IS_AMONG(key, QUANTITIES)
                            ? hash_quantity(call, value)
                            : hash_value(call, key, value);
        if (part != 0 || is_free_form ||
            (value->kind != KARL_NULL && IS_AMONG(key, MEANT_WHEN_EMPTY))) {
            bool is_old_name = karl_str_equal(key, KARL_STR("serviceAccount"));
            hash +=
                stir(stir(0, hash_text(is_old_name ? KARL_STR("serviceAccountName") : key)), part);
        }
    }
    return hash;
}

// 0 for what is null or empty, and so may as well be absent.
static uint64_t hash_value(karl_call *call, karl_str key, const karl_value *value) {
    uint64_t hash = 0;
    long long integer = 0;
    if (karl_value_to_integer(value, &integer)) {
        return stir(KARL_INTEGER, (uint64_t)integer << 8);
    }
    for (uint32_t i = 0; value->kind == KARL_LIST && i < value->count; i++) {
        hash = stir(hash + 1, hash_value(call, key, &value->items[i]));
    }
    if (value->kind == KARL_FLOAT) {
        memcpy(&hash, &value->number, sizeof hash);
    }
    return value->kind == KARL_MAP       ? hash_map(call, key, value, false)
           : value->kind == KARL_STRING  ? hash_text(karl_value_str(value))
           : value->kind == KARL_BOOLEAN ? 1U + value->boolean
                                         : hash;
}

static uint64_t hash_field(karl_call *call, const karl_value *map, const char *key) {
    return hash_value(call, karl_str_of(key), karl_value_get(map, karl_str_of(key)));
}

static uint64_t read_kept(karl_call *call, karl_str kept) {
    karl_buffer digits = karl_buffer_in(&call->arena);
    karl_buffer_add(&digits, kept);
    return strtoull(karl_buffer_text(&digits), NULL, 16);
}

static uint64_t hash_contents(karl_call *call, const karl_value *object,
                              const karl_value *template) {
    karl_str kept = karl_value_str_or_empty(KARL_GET(object, KARL_CONTENTS_FIELD));
    if (kept.size > 0) {
        return read_kept(call, kept);
    }
    return stir(hash_field(call, template, "metadata"),
                hash_map(call, KARL_STR("spec"), KARL_GET(template, "spec"), true));
}

karl_fingerprint karl_fingerprint_template(karl_call *call, const karl_value *object,
                                           const karl_value *template) {
    uint64_t contents = hash_contents(call, object, template);
    uint64_t whole = contents;
    const karl_value *spec = KARL_GET(template, "spec");
    for (size_t i = 0; i < KARL_COUNT(PLACEMENT); i++) {
        whole = stir(whole + 1, hash_value(call, PLACEMENT[i], karl_value_get(spec, PLACEMENT[i])));
    }
    return (karl_fingerprint){contents, whole};
}

uint64_t karl_fingerprint_claim_metadata(karl_call *call, const karl_value *object) {
    karl_str kept = karl_value_str_or_empty(KARL_GET(object, KARL_CLAIM_METADATA_FIELD));
    if (kept.size > 0) {
        return read_kept(call, kept);
    }
    const karl_value *claims = KARL_GET(KARL_GET(object, "spec"), "volumeClaimTemplates");
    uint64_t hash = 0;
    for (uint32_t i = 0; claims->kind == KARL_LIST && i < claims->count; i++) {
        const karl_value *metadata = KARL_GET(&claims->items[i], "metadata");
        hash = stir(hash, hash_field(call, metadata, "labels"));
        hash = stir(hash, hash_field(call, metadata, "annotations"));
    }
    return hash;
}

// An Indexed Job may be given more completions or fewer.
static uint64_t hash_completions(const karl_value *spec) {
    if (karl_value_is_text(KARL_GET(spec, "completionMode"), KARL_STR("Indexed"))) {
        return 0;
    }
    long long completions = KARL_GET(spec, "parallelism")->kind == KARL_NULL ? 1 : -1;
    (void)karl_value_to_integer(KARL_GET(spec, "completions"), &completions);
    return (uint64_t)completions + 2;
}

// The server makes up the selector of a Job that does not ask for its own.
static uint64_t hash_job(karl_call *call, const karl_value *object) {
    static const char *const FIXED[] = {"podFailurePolicy", "successPolicy", "backoffLimitPerIndex",
                                        "managedBy"};
    const karl_value *spec = KARL_GET(object, "spec");
    uint64_t hash = stir(karl_fingerprint_template(call, object, KARL_GET(spec, "template")).whole,
                         hash_completions(spec));
    for (size_t i = 0; i < KARL_COUNT(FIXED); i++) {
        hash = stir(hash + 1, hash_field(call, spec, FIXED[i]));
    }
    bool has_selector = karl_value_is_true(KARL_GET(spec, "manualSelector"));
    return stir(hash, has_selector ? hash_field(call, spec, "selector") : 0);
}

uint64_t karl_fingerprint_immutable(karl_call *call, karl_str kind, const karl_value *object) {
    const karl_value *spec = KARL_GET(object, "spec");
    const karl_value *claims = KARL_GET(spec, "volumeClaimTemplates");
    if (karl_str_equal(kind, KARL_STR("Job"))) {
        return hash_job(call, object);
    }
    if (karl_str_equal(kind, KARL_STR("ReplicationController"))) {
        return 0;
    }
    uint64_t hash = stir(hash_field(call, spec, "selector"), hash_field(call, spec, "serviceName"));
    for (uint32_t i = 0; claims->kind == KARL_LIST && i < claims->count; i++) {
        hash = stir(hash, hash_field(call, KARL_GET(&claims->items[i], "metadata"), "name"));
        hash = stir(hash, hash_field(call, &claims->items[i], "spec"));
    }
    hash = stir(hash, karl_fingerprint_claim_metadata(call, object));
    return hash + karl_value_is_text(KARL_GET(spec, "podManagementPolicy"), KARL_STR("Parallel"));
}
