// The API server gives a long list in pages, and each but the last has `metadata.continue`. Pages
// may be loaded in any order, but all of them must be there.
#ifndef KARL_LOAD_PAGES_H
#define KARL_LOAD_PAGES_H

#include "base/intern.h"
#include "doc/input.h"

// One list of a dump. One that is not paged is its own last page.
typedef struct {
    karl_str kind; // such as "PodList"
    size_t item_count;
    size_t remaining_count; // on later pages, where the server says
    bool continues;
} karl_page;

// The pages of one kind that were loaded.
typedef struct {
    size_t item_count;
    size_t promised_count; // the most that one of them says there are
    bool has_last_page;
    karl_input continued; // the file of a page that continues
} karl_listing;

typedef struct {
    karl_arena *arena;
    karl_intern kinds;
    KARL_ARRAY(karl_listing) listings; // by kind
} karl_pages;

// Takes what the `metadata` of a list says of later pages.
void karl_page_read_metadata(const karl_value *metadata, karl_page *page);
// `file` is the page's, and lasts.
bool karl_pages_add(karl_pages *pages, const karl_page *page, karl_str file);
// Fails if a page is missing.
bool karl_pages_check(karl_call *call, const karl_pages *pages);

#endif
