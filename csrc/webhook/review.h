// An AdmissionReview and its answer, as JSON text.
#ifndef KARL_WEBHOOK_REVIEW_H
#define KARL_WEBHOOK_REVIEW_H

#include "webhook/verdict.h"

// The review's `request`. NULL if the text is no review.
const karl_value *karl_review_read(karl_call *call, karl_str text);
// An edit that JSON can't hold turns the verdict into a denial. A lack of memory shows in the
// arena.
karl_str karl_review_answer(karl_call *call, const karl_value *request, karl_verdict *verdict);

#endif
