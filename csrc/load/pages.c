#include "load/pages.h"

void karl_page_read_metadata(const karl_value *metadata, karl_page *page) {
    page->continues |= karl_value_str_or_empty(KARL_GET(metadata, "continue")).size > 0;
    long long remaining = 0;
    if (karl_value_to_integer(KARL_GET(metadata, "remainingItemCount"), &remaining) &&
        remaining > 0) {
        page->remaining_count = (size_t)remaining;
    }
}

bool karl_pages_add(karl_pages *pages, const karl_page *page, karl_str file) {
    karl_id kind = karl_intern_keep(pages->arena, &pages->kinds, pages->arena, page->kind);
    if (kind == KARL_NO_ID || (kind == pages->listings.count &&
                               !KARL_APPEND(pages->arena, &pages->listings, (karl_listing){0}))) {
        return false;
    }
    karl_listing *listing = &pages->listings.items[kind];
    listing->item_count += page->item_count;
    listing->has_last_page |= !page->continues;
    size_t promised = page->item_count + page->remaining_count;
    if (page->continues && promised >= listing->promised_count) {
        listing->promised_count = promised;
        listing->continued.file = file;
    }
    return true;
}

bool karl_pages_check(karl_call *call, const karl_pages *pages) {
    for (uint32_t kind = 0; kind < pages->listings.count; kind++) {
        const karl_listing *listing = &pages->listings.items[kind];
        if (listing->has_last_page && listing->item_count >= listing->promised_count) {
            continue;
        }
        karl_str name = pages->kinds.strings.items[kind];
        karl_error_set(call, KARL_INVALID_DOCUMENT, NULL,
                       "this %s is one page of several, as it has metadata.continue, and %s",
                       name.size > 0 ? karl_printable(call, name) : "list",
                       listing->has_last_page ? "a later page is missing"
                                              : "the last page is missing");
        call->error.place.file = karl_input_file(call, &listing->continued);
        return karl_hint(call,
                         "give all the pages together, or use `kubectl get`, which joins them");
    }
    return true;
}
