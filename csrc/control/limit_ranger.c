// LimitRanger, and the API server's own checks of requests against limits.
#include "cluster/demand.h"
#include "cluster/policies.h"
#include "cluster/text.h"
#include "control/admission.h"

#include <math.h>

void karl_default_limits(karl_admitted_pod *pod) {
    KARL_EACH_OBJECT (object, pod->cluster, KARL_LIMIT_RANGE, pod->namespace_name) {
        const karl_limit_range *range = karl_object_at(pod->cluster, object)->record;
        for (uint32_t i = range->count; i-- > 0;) { // the last item wins
            const karl_limit *limit = &range->items[i];
            for (uint32_t at = 0; !limit->is_for_pod && at < pod->spec->containers.count; at++) {
                karl_resources *own = &pod->spec->containers.items[at].resources;
                karl_quantities_default(pod->arena, &own->limits, &limit->default_limits);
                karl_quantities_default(pod->arena, &own->requests, &limit->default_requests);
            }
        }
    }
}

// Several faults, each once, as the API server joins them.
typedef struct {
    karl_admitted_pod *pod;
    karl_intern all;
} faults;

KARL_PRINTF(2) static void add_fault(faults *found, const char *format, ...) {
    karl_buffer text = karl_buffer_in(found->pod->arena);
    va_list arguments;
    va_start(arguments, format);
    karl_buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    karl_intern_add(found->pod->arena, &found->all, karl_buffer_str(&text));
}

static void refuse_for(const faults *found) {
    karl_buffer *out = &found->pod->refusal;
    uint32_t count = out->size > 0 ? 0 : found->all.strings.count;
    for (uint32_t i = 0; i < count; i++) {
        karl_buffer_add_text(out, i > 0 ? ", " : count > 1 ? "[" : "");
        karl_buffer_add(out, found->all.strings.items[i]);
    }
    karl_buffer_add_text(out, count > 1 ? "]" : "");
}

static const char *say(const faults *found, int64_t thousandths) {
    karl_buffer text = karl_buffer_in(found->pod->arena);
    karl_quantity_add_text(&text, thousandths);
    return karl_buffer_text(&text);
}

// The API server looks at the main containers first.
static const karl_container *container_at(const karl_pod_spec *spec, uint32_t place,
                                          uint32_t *index) {
    uint32_t main_count = spec->containers.count - spec->init_count;
    *index = place < main_count ? place : place - main_count;
    return &spec->containers.items[place < main_count ? spec->init_count + place : *index];
}

static void check_requests(faults *found, const karl_resources *own, const char *field,
                           uint32_t index) {
    KARL_EACH (const karl_quantity, request, own->requests) {
        int64_t limit = karl_quantity_of(&own->limits, request->name);
        if (limit >= 0 && request->thousandths > limit) {
            karl_buffer path = karl_buffer_in(found->pod->arena);
            karl_buffer_printf(&path, *field ? "%s[%u]." : "%s", field, (unsigned)index);
            add_fault(found,
                      "spec.%sresources.requests: Invalid value: \"%s\": must be less than or "
                      "equal to %s limit of %s",
                      karl_buffer_text(&path), say(found, request->thousandths),
                      karl_admission_text(found->pod, request->name), say(found, limit));
        }
    }
}

static void check_pod_level(faults *found) {
    const karl_pod_spec *spec = found->pod->spec;
    check_requests(found, &spec->pod_level, "", 0);
    KARL_EACH (const karl_quantity, request, spec->pod_level.requests) {
        int64_t together = karl_containers_total(spec, request->name, false);
        if (together > request->thousandths) {
            add_fault(found,
                      "spec.resources.requests[%s]: Invalid value: \"%s\": must be greater than or "
                      "equal to aggregate container requests of %s",
                      karl_admission_text(found->pod, request->name),
                      say(found, request->thousandths), say(found, together));
        }
    }
    for (uint32_t i = spec->init_count; i < spec->containers.count; i++) {
        KARL_EACH (const karl_quantity, limit, spec->containers.items[i].resources.limits) {
            int64_t most = karl_quantity_of(&spec->pod_level.limits, limit->name);
            if (most >= 0 && limit->thousandths > most) {
                add_fault(found,
                          "spec.resources.containers[%u][%s].limits: Invalid value: \"%s\": must "
                          "be less than or equal to pod limits of %s",
                          (unsigned)(i - spec->init_count),
                          karl_admission_text(found->pod, limit->name),
                          say(found, limit->thousandths), say(found, most));
            }
        }
    }
}

// Of one container, or for NULL of the pod. -1 if there is none.
static int64_t amount_of(const faults *found, const karl_container *container, karl_id resource,
                         bool is_limit) {
    const karl_pod_spec *spec = found->pod->spec;
    const karl_resources *own = container ? &container->resources : &spec->pod_level;
    int64_t amount = karl_quantity_of(is_limit ? &own->limits : &own->requests, resource);
    return container || amount >= 0 ? amount : karl_containers_total(spec, resource, is_limit);
}

static void check_bounds(faults *found, const karl_limit *item, const karl_container *container,
                         bool is_max) {
    KARL_EACH (const karl_quantity, bound, *(is_max ? &item->max : &item->min)) {
        // A maximum is first held against the limit, and a minimum against the request.
        int64_t first = amount_of(found, container, bound->name, is_max);
        int64_t second = amount_of(found, container, bound->name, !is_max);
        bool first_fails =
            first < 0 || (is_max ? first > bound->thousandths : first < bound->thousandths);
        if (!first_fails && (second < 0 || (is_max ? second <= bound->thousandths
                                                   : second >= bound->thousandths))) {
            continue;
        }
        const char *field = is_max == first_fails ? "limit" : "request";
        karl_buffer rest = karl_buffer_in(found->pod->arena);
        if (first < 0) {
            karl_buffer_printf(&rest, ".  No %s is specified", field);
        } else {
            karl_buffer_printf(&rest, ", but %s is %s", field,
                               say(found, first_fails ? first : second));
        }
        add_fault(found, "%s %s usage per %s is %s%s", is_max ? "maximum" : "minimum",
                  karl_admission_text(found->pod, bound->name), container ? "Container" : "Pod",
                  say(found, bound->thousandths), karl_buffer_text(&rest));
    }
}

static void check_item(faults *found, const karl_limit *item, const karl_container *container) {
    check_bounds(found, item, container, false);
    check_bounds(found, item, container, true);
    KARL_EACH (const karl_quantity, most, item->max_ratio) {
        int64_t request = amount_of(found, container, most->name, false);
        int64_t limit = amount_of(found, container, most->name, true);
        karl_buffer rest = karl_buffer_in(found->pod->arena);
        if (request <= 0 || limit <= 0) {
            const char *field = request <= 0 ? "request" : "limit";
            karl_buffer_printf(&rest, "no %s is specified or %s is 0", field, field);
        } else if ((double)limit / (double)request * 1000 > (double)most->thousandths) {
            double millionths =
                round((double)limit / (double)request * 1e6); // printf would follow the locale
            karl_buffer_printf(&rest, "provided ratio is %.0f.%06.0f", floor(millionths / 1e6),
                               fmod(millionths, 1e6));
        } else {
            continue;
        }
        add_fault(found, "%s max limit to request ratio per %s is %s, but %s",
                  karl_admission_text(found->pod, most->name), container ? "Container" : "Pod",
                  say(found, most->thousandths), karl_buffer_text(&rest));
    }
}

void karl_check_limits(karl_admitted_pod *pod) {
    const karl_pod_spec *spec = pod->spec;
    faults found = {.pod = pod};
    uint32_t index = 0;
    for (uint32_t place = 0; place < spec->containers.count; place++) {
        const karl_container *container = container_at(spec, place, &index);
        check_requests(&found, &container->resources,
                       container->role == KARL_MAIN_CONTAINER ? "containers" : "initContainers",
                       index);
    }
    check_pod_level(&found);
    refuse_for(&found);
    KARL_EACH_OBJECT (object, pod->cluster, KARL_LIMIT_RANGE, pod->namespace_name) {
        KARL_EACH (const karl_limit, item,
                   *(const karl_limit_range *)karl_object_at(pod->cluster, object)->record) {
            for (uint32_t place = 0; place < (item->is_for_pod ? 1 : spec->containers.count);
                 place++) {
                check_item(&found, item,
                           item->is_for_pod ? NULL : container_at(spec, place, &index));
            }
        }
        refuse_for(&found);
    }
}
