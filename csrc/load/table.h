// What `kubectl get nodes --show-labels` and `kubectl get pods -o wide --show-labels` print.
#ifndef KARL_LOAD_TABLE_H
#define KARL_LOAD_TABLE_H

#include "load/kinds.h"

bool karl_is_table(karl_str text);
// Takes several tables in one text too. An error has its place.
bool karl_load_table(karl_loader *loader, karl_text *text);

#endif
