// The annotation `karl/added`, in which the webhook records what it did to a placement, so that it
// can take that back. docs/compatibility.md has the format.
#ifndef KARL_KUBE_RECORD_H
#define KARL_KUBE_RECORD_H

#include "kube/annotation.h"

#define KARL_RECORD_KEY "karl/added"

typedef enum {
    KARL_UNRECORDED,
    KARL_RECORD_ASSUMED, // stored nowhere: all of `karl/rules` is taken to have been added
    KARL_RECORD_ON_OBJECT,
    KARL_RECORD_ON_TEMPLATE,
} karl_record_home;

typedef struct {
    karl_record_home home;
    karl_str rules;               // `karl/rules` as it was then
    karl_placement added;         // the entries that were not there before
    karl_placement replaced;      // the entries that those took the place of
    bool follows_unrecorded;      // the workload has earlier revisions, without a record
    const karl_value *annotation; // that it was read from, or NULL
} karl_record;

// A workload, with what it says.
typedef struct {
    karl_workload workload;
    karl_placement placement;
    karl_record record;
} karl_recorded;

// Reads the workload's record in the annotation `key` of `owner`. Without one, `record` stays.
bool karl_record_read(karl_call *call, const karl_workload *workload, const karl_path *owner,
                      karl_str key, karl_record *record);
// Reads the placement and the record of `recorded->workload`. An error has its place.
bool karl_recorded_read(karl_call *call, karl_recorded *recorded);

// The same for the place that `like` has, in another version of its object.
bool karl_recorded_read_in(karl_call *call, const karl_value *object, const karl_workload *like,
                           karl_recorded *recorded);

// The pod template that a record travels with. NULL for a kind that has none, and for a custom one,
// whose schema may drop a template's annotations.
const karl_path *karl_record_template(const karl_workload *workload);
// The annotation `old`, which may be absent, with this record in it.
bool karl_record_spell(karl_call *call, const karl_record *record, const karl_workload *workload,
                       const karl_value *old, karl_value *annotation);
// Stores the record at its `home`, in a draft of the workload's object. One that was read from an
// annotation keeps its spelling.
bool karl_record_write(karl_call *call, const karl_record *record, const karl_workload *workload,
                       karl_draft *object);

// The first release kept no record, so all of the object's `karl/rules` count as added.
bool karl_assume_record(karl_call *call, karl_recorded *recorded);
// Sets `added` and `replaced` to what leads from one placement to the other. `rules` must be set.
bool karl_record_difference(karl_call *call, const karl_placement *before,
                            const karl_placement *after, karl_record *record);
// Whether the two have the same entries.
bool karl_records_say_the_same(karl_arena *arena, const karl_record *a, const karl_record *b);
// Takes out of the workload what its record says was added, but for the entries of `by_hand`, and
// puts back what those replaced. The placement follows.
bool karl_take_out_recorded(karl_call *call, const karl_placement *by_hand,
                            karl_recorded *recorded);

// The placement as rules, one a line. The data is NULL on an error.
karl_str karl_placement_text(karl_call *call, const karl_placement *placement);

#endif
