// The line `FOR workloads(...)`, which opens a section of a policy.
#ifndef KARL_LANG_SECTION_H
#define KARL_LANG_SECTION_H

#include "lang/selector.h"

typedef struct {
    karl_selector workloads;
    karl_origin origin;
    const char *text_end; // just past its last token
} karl_section;

typedef KARL_ARRAY(karl_section) karl_sections;

// What a section can test beside the labels of a workload's pods.
typedef enum {
    KARL_AT_KIND,
    KARL_AT_NAMESPACE,
    KARL_AT_NAME,
    KARL_AT_REPLICAS,
    KARL_AT_COUNT,
} karl_workload_field;

// Each with its "@".
extern const karl_str KARL_WORKLOAD_FIELDS[KARL_AT_COUNT];

// In any case. KARL_AT_COUNT means that there is none.
karl_workload_field karl_workload_field_find(karl_str word);
// The field that a label key would be with an "@", or NULL. Such a key needs quotes in a section.
// "name" is too common a label for that.
const karl_str *karl_workload_field_like(karl_str key);
// Adds a section for every workload. NULL past the limit, or without memory.
karl_section *karl_sections_add(karl_call *call, karl_sections *sections, karl_origin origin);
// Checks the tests of a section that has them all.
bool karl_section_check(karl_call *call, const karl_section *section);

#endif
