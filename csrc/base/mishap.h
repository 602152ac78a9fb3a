// What happens to a file on its way to karl: a merge, a paste, another encoding.
#ifndef KARL_BASE_MISHAP_H
#define KARL_BASE_MISHAP_H

#include "base/error.h"

// Both are for a call that has failed because `text` can't be parsed, and may read all of it. If
// they find the cause, they put that in the error. They always give false.

// For rules. The error's origin may move, so it has no place yet.
KARL_COLD bool karl_blame_mishap(karl_call *call, karl_str text);
// For YAML, JSON and tables, whose parsers know nothing of look-alike characters.
KARL_COLD bool karl_blame_document_mishap(karl_call *call, karl_str text);

#endif
