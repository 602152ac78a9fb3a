// What the fuzz targets share. A broken law aborts, which is how libFuzzer learns of it.
#ifndef KARL_FUZZ_LAWS_H
#define KARL_FUZZ_LAWS_H

#include "../c/strict_host.h"

#include "doc/tree.h"
#include "kube/read.h"
#include "lang/program.h"

#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// Each target defines this. The text is an exact heap block, and the call is freed afterwards.
void fuzz(karl_call *call, karl_str text);

#define LAW(call, condition) ((condition) ? (void)0 : break_law(call, #condition))
_Noreturn void break_law(const karl_call *call, const char *law);

// Whether the call has failed, in which case its error must be a proper one.
bool is_refused(karl_call *call, bool has_succeeded);
// The rules' canonical text, one a line.
karl_str text_of_rules(karl_call *call, const karl_rules *rules);
// Parses and checks text.
bool read_rules(karl_call *call, karl_str text, karl_program *program);
bool read_source(karl_call *call, karl_str text, karl_source *source);
// The second law: a sound placement can be written in KARL, and compiles back to an equivalent.
void check_round_trip(karl_call *call, const karl_placement *placement);

#define TEXT(literal) \
    { KARL_STRING, .count = sizeof(literal) - 1, .text = (literal) }
#define MAP_OF(array) ((karl_value){KARL_MAP, .count = KARL_COUNT(array), .members = (array)})
#define NO_OPTIONS ((karl_value){.kind = KARL_MAP})

// Calls a function of karl.h as a host does, and then again with one allocation refused, which must
// give the same answer or a lack of memory. `cluster` is as for ask().
answer check_call(karl_call *call, const char *name, const karl_value *arguments,
                  karl_handle **cluster);

#endif
