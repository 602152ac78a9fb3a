// Carries out a draft on the text that its values came from, and leaves every other byte alone.
#ifndef KARL_DOC_SPLICE_H
#define KARL_DOC_SPLICE_H

#include "doc/draft.h"
#include "doc/text.h"

// `draft` is a settled draft of the text's roots. Wherever an alias refers to something that
// changes, its old value is written out, so that the change reaches nothing else. The result is
// read again, and is an error unless it holds exactly the drafted values.
bool karl_splice_text(karl_call *call, karl_text *text, const karl_draft *draft, karl_str *edited);

#endif
