// Names the characters that an error's excerpt can't show, such as a tab or a no-break space.
#ifndef KARL_BASE_INVISIBLE_H
#define KARL_BASE_INVISIBLE_H

#include "base/error.h"

// Both are for a call that has failed at a byte of `text`, and always give false. An invisible
// character is named in the hint. A byte that is not text at all becomes the error.

// Looks only under the caret. That suits rules, in which any blank is as good as a space.
KARL_COLD bool karl_name_invisible_at_error(karl_call *call, karl_str text);
// Looks at the caret's whole line too, and at the line before: libyaml notices a fault late.
KARL_COLD bool karl_name_invisible_near_error(karl_call *call, karl_str text);

#endif
