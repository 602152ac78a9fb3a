// Calls of karl.h whose results a law can read, and the forms in which a cluster can be given.
#ifndef KARL_FUZZ_REPORTS_H
#define KARL_FUZZ_REPORTS_H

#include "laws.h"

// All of it lasts as long as the call that asked.
typedef struct {
    karl_str text;      // the result as JSON, or the error's code
    karl_value fields;  // a null after an error
    karl_value cluster; // a null if the result has none
} report;

typedef struct {
    const char *function;
    karl_value subject, options;
} question;

// With FUZZ_TRACE in the environment, prints each call and its result.
report report_of(karl_call *call, const char *function, const karl_value *arguments);
report report_on(karl_call *call, karl_value cluster, const question *asked);
report description_of(karl_call *call, karl_value cluster);

// Whether they say the same, and hold clusters that look the same. If not, prints the difference.
bool are_same_reports(karl_call *call, const report *a, const report *b);

// The value of YAML that the fuzzer itself writes.
KARL_PRINTF(2) karl_value yaml(karl_call *call, const char *format, ...);
karl_str json_of(karl_call *call, const karl_value *value);

typedef enum {
    AS_VALUES,
    AS_LIST,         // what `kubectl get -o json` prints
    AS_SNAPSHOT,     // likewise, cut down
    AS_CLUSTER_INFO, // typed lists, with logs between them
    AS_FOLDER,       // a file for each object
    FORM_COUNT,
} dump_form;

// A source for cluster_add, of a list of objects.
karl_value dump_of(karl_call *call, const karl_value *objects, dump_form form);
report load(karl_call *call, karl_value dump);

static inline const karl_value *items_of(const karl_value *list) {
    return list->kind == KARL_LIST && list->count > 0 ? list->items : &KARL_ABSENT;
}

// Loops `item` over a list. Any other value has no items.
// NOLINTBEGIN(bugprone-macro-parentheses): a declaration takes none
#define EACH_ITEM(item, list)                     \
    for (const karl_value *item = items_of(list); \
         item != &KARL_ABSENT && item < (list)->items + (list)->count; item++)
// NOLINTEND(bugprone-macro-parentheses)

static inline karl_value list_of(karl_values items) {
    return (karl_value){KARL_LIST, .count = items.count, .items = items.items};
}

#endif
