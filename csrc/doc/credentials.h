// Keeps credentials out of errors, which end up in logs. A text that can't be parsed has only its
// words to go by, so these err on the side of showing less.
#ifndef KARL_DOC_CREDENTIALS_H
#define KARL_DOC_CREDENTIALS_H

#include "base/error.h"

// Whether a Secret or a kubeconfig shares the line of `at`, as it may in compact JSON. `*clean`
// starts as NULL for each text, and remembers a part of it that needs no search.
bool karl_line_may_hold_credentials(karl_str text, const char *at, const char *_Atomic *clean);
// Whether a text that is malformed at `at` may have a credential there.
KARL_COLD bool karl_fault_may_hold_credentials(karl_str text, const char *at);
// Takes out of the call's error all that it quotes of the text. Its line and column stay.
KARL_COLD void karl_error_withhold_text(karl_call *call);

#endif
