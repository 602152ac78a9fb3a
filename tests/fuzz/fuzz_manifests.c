// Manifests: each placement is refused, or decompiles and compiles back to an equivalent. Any
// source can be listed and linted.
#include "laws.h"

void fuzz(karl_call *call, karl_str text) {
    karl_value arguments[] = {karl_value_of_str(text), NO_OPTIONS};
    check_call(call, text.size % 2 ? "lint" : "workloads", arguments, NULL);

    karl_source source;
    karl_workload_list workloads = {0};
    if (is_refused(call, read_source(call, text, &source) &&
                             karl_find_workloads(call, &source, (karl_choice){0}, &workloads))) {
        return;
    }
    KARL_EACH (const karl_workload, workload, workloads) {
        karl_placement placement;
        karl_error error;
        if (is_refused(call, karl_workload_read(call, workload, KARL_SOUND, &placement))) {
            LAW(call, karl_call_recover(call, &error) && error.place.path);
        } else {
            check_round_trip(call, &placement);
        }
    }
}
