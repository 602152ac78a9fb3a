// Finds the objects in a dump, and loads them. A dump is a series of JSON values, YAML documents
// and tables, perhaps with containers' logs between them.
#ifndef KARL_LOAD_DUMP_H
#define KARL_LOAD_DUMP_H

#include "load/kinds.h"
#include "load/pages.h"

// `stream` is one of doc/stream.h, and is never in memory whole. `kind` is that of the objects that
// name none, or is empty.
bool karl_load_dump(karl_loader *loader, karl_pages *pages, const karl_value *stream,
                    karl_str kind);
// The same for a dump that the host has already made values of.
bool karl_load_dump_value(karl_loader *loader, karl_pages *pages, const karl_value *value);

// "Pod" for a PodList, and "" for a List or for no list.
karl_str karl_kind_of_items(karl_str kind);

// Adds the command that makes a dump to an error, and gives false.
KARL_COLD bool karl_hint_at_dump(karl_call *call);

#endif
