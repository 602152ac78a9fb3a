// Reads a large JSON list one item at a time, through a window on its text.
//
// A stream is an input (doc/input.h), or the map {"$file": name, "$read": function, "$size":
// bytes}.
#ifndef KARL_DOC_STREAM_H
#define KARL_DOC_STREAM_H

#include "doc/host.h"
#include "doc/text.h"

typedef struct {
    karl_progress *progress;  // counts bytes
    const karl_value *reader; // NULL once there is no more to read
    karl_buffer buffer;
    karl_text window;    // the values of items lie in this
    size_t at;           // what comes before this in the window has been used
    size_t line, column; // of the window's start
    size_t passed;       // the bytes before the window
    bool is_first;       // no item of the open list has been taken
    bool may_drop;       // the text before `at` is not needed any more
} karl_stream;

bool karl_value_is_stream(const karl_value *value);
// The window grows in `arena`, so that the call's own can be rewound after each item.
bool karl_stream_open(karl_progress *progress, karl_arena *arena, const karl_value *value,
                      karl_stream *stream);

// Goes into the list `items` of the JSON object that comes next, if that is what comes next and its
// items are known by a `kind`, theirs or the list's. Sets `*head` to the members before `items`, or
// else to a null, and has then used nothing. `*head` lasts until the next item is taken.
bool karl_stream_enter_list(karl_stream *stream, karl_value *head);
// The next item. At the end of the list `*is_over` is set, and the rest of the object is skipped.
bool karl_stream_next_item(karl_stream *stream, karl_value *item, bool *is_over);
// All that is left, as an input.
bool karl_stream_rest(karl_stream *stream, karl_input *rest);
// Turns a place in that into one in the whole text.
void karl_stream_place_rest(karl_stream *stream, karl_place *place);

#endif
