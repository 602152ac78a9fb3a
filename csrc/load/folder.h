// Chooses the files of a folder that are dumps.
//
// A folder is the map {"$folder": path, "$files": streams}, with a stream (doc/stream.h) for every
// file at any depth, named by a path that begins with the folder's.
#ifndef KARL_LOAD_FOLDER_H
#define KARL_LOAD_FOLDER_H

#include "load/kinds.h"

typedef enum { KARL_NO_BUNDLE, KARL_SUPPORT_BUNDLE, KARL_MUST_GATHER } karl_bundle_type;

typedef struct {
    const karl_value *source;
    karl_str kind; // of its objects, if its path says; else empty
    karl_bundle_type bundle;
} karl_dump_file;

typedef KARL_ARRAY(karl_dump_file) karl_dump_files;

bool karl_value_is_folder(const karl_value *value);
// Appends the folder's dumps, in `arena`. Fails if it has none.
bool karl_folder_choose(karl_call *call, karl_arena *arena, const karl_value *folder,
                        karl_dump_files *files);

// Once they are loaded, gives the cluster a note if a bundle among them plainly lacks some pods.
bool karl_note_partial_bundle(karl_arena *scratch, karl_cluster *cluster,
                              const karl_dump_files *files);

#endif
