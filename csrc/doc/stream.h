// A text of any size, seen through a window that moves along it. stream_json.h and stream_yaml.h
// read values from it.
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
    karl_buffer undecoded;    // bytes of the file that are not in the window yet
    karl_buffer buffer;       // holds the window, if there is a reader
    karl_text window;         // UTF-8; it moves in memory whenever more is read
    size_t line, column;      // of the window's start
    size_t kept;              // the window's text before this offset is no longer needed
    size_t at;                // the cursor: an offset in the window, never before `kept`
    size_t bytes_read;        // of this file and those before it
    karl_yaml_weight
        weight; // of the texts that were read; whoever keeps one brings this up to date
} karl_stream;

bool karl_value_is_stream(const karl_value *value);
// The size in bytes of the stream, or 0 if that is unknown.
size_t karl_stream_size(const karl_value *value);
// The window grows in `arena`, so that the call's own can be rewound after each value.
bool karl_stream_open(karl_progress *progress, karl_arena *arena, const karl_value *value,
                      karl_stream *stream);

// The window's text from the cursor on.
static inline karl_str karl_stream_ahead(const karl_stream *stream) {
    return karl_str_from(stream->window.input.text, stream->at);
}

// Widens the window. Only for a stream that still has a reader.
bool karl_stream_read_more(karl_stream *stream);
// Sets `*text` to what follows the white space at the cursor: 64 bytes or more, or all that is
// left.
bool karl_stream_peek(karl_stream *stream, karl_str *text);
// Sets `*line` to the line at the cursor, with its line break. It is empty at the end of the text.
bool karl_stream_peek_line(karl_stream *stream, karl_str *line);
// Moves the cursor past the next `mark`, and releases the text on the way.
bool karl_stream_skip_past(karl_stream *stream, karl_str mark, bool *is_found);
// Lets go of the text before the cursor.
void karl_stream_release(karl_stream *stream);

// Puts the cursor back where the text was last released.
static inline void karl_stream_rewind(karl_stream *stream) {
    stream->at = stream->kept;
}

// A text, not yet read, of the last `size` bytes before the cursor. It knows its place in the file.
karl_text karl_stream_text_behind(karl_stream *stream, size_t size);

// What one step through a list gives. It lasts until the stream is used again.
typedef struct {
    karl_text *text;   // that the values lie in
    karl_value items;  // a list
    karl_value fields; // a map of the fields that stand around `items`, or a null
    bool is_last;
} karl_list_part;

// A list that is being read a part at a time: a bare one, or the field `items` of a mapping.
typedef struct karl_open_list {
    // NULL if no list was opened.
    bool (*next)(karl_stream *stream, struct karl_open_list *list, karl_list_part *part);
    karl_value head; // the fields before `items`, until next() is called; a null for a bare list
    karl_text *head_text;
    bool is_yaml;
    bool has_begun; // JSON: an item has been read
    size_t indent;  // YAML: of the items' dashes
} karl_open_list;

#endif
