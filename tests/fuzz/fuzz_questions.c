// Questions, each about the cluster that the one before left. Every answer keeps the laws of
// placement, and depends on nothing but the cluster and the question: not on what was asked before,
// nor on the form of the dump.
#include "placement_laws.h"

enum { ROUNDS = 3 };

void fuzz(karl_call *call, karl_str text) {
    choices from = choices_of(text);
    scenario world = choose_scenario(&from);
    karl_value objects = objects_of_cluster(call, &world);
    karl_value cluster = load(call, objects).cluster;
    karl_value twin = load(call, dump_of(call, &objects, choose(&from, FORM_COUNT))).cluster;
    LAW(call, cluster.kind == KARL_HANDLE && twin.kind == KARL_HANDLE);

    for (int round = 0; round < ROUNDS; round++) {
        question asked = choose_question(call, &from, &world);
        question other = choose_question(call, &from, &world);
        report looks = description_of(call, cluster);
        report first = report_on(call, cluster, &asked);
        if (first.cluster.kind == KARL_HANDLE) {
            check_placement_laws(call, &world, cluster, &asked, &first);
        }

        karl_value arguments[] = {cluster, other.subject, other.options};
        check_call(call, other.function, arguments, NULL);
        report again = report_on(call, cluster, &asked);
        report afresh = report_on(call, twin, &asked);
        report looks_now = description_of(call, cluster);
        LAW(call, are_same_reports(call, &first, &again));
        LAW(call, are_same_reports(call, &first, &afresh));
        LAW(call, are_same_reports(call, &looks, &looks_now));
        if (first.cluster.kind == KARL_HANDLE) {
            cluster = again.cluster;
            twin = afresh.cluster;
        }
    }
}
