// Reads YAML from a stream: a block list one item at a time, and any other document whole.
//
// Items are told apart by their indentation alone, and each is then parsed as a text of its own.
// Where that could change the meaning, as when an item defines an anchor, the rest of the document
// is parsed in one piece.
#ifndef KARL_DOC_STREAM_YAML_H
#define KARL_DOC_STREAM_YAML_H

#include "doc/stream.h"

// What `kubectl cluster-info dump` prints between its documents. Each line ends a document.
#define KARL_LOG_START KARL_STR("==== START logs for ")
#define KARL_DUMP_END KARL_STR("Cluster info dumped to ")

// Opens the list at the cursor, if the document is a block list or has one as its `items`. Text
// that is something else is no error, but leaves the cursor anywhere.
bool karl_stream_open_yaml_list(karl_stream *stream, karl_open_list *list);
// Takes the document at the cursor, as a text that is not yet read.
bool karl_stream_take_document(karl_stream *stream, karl_text *text);

#endif
