// The rows of kube/operators.h. Private to kube.
#ifndef KARL_KUBE_OPERATOR_TABLE_H
#define KARL_KUBE_OPERATOR_TABLE_H

#include "kube/operators.h"

// The last has no group. Of two rows that reach one holder, the first counts.
extern const karl_operand_kind KARL_OPERAND_KINDS[];

#endif
