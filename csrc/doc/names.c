#include "doc/names.h"

#define TEXT(id, spelling) [id] = KARL_STR_INIT(spelling),
const karl_str KARL_NAME_TEXTS[KARL_NAME_COUNT] = {[KARL_NO_NAME] = KARL_STR_INIT(""),
                                                   KARL_NAMES(TEXT)};
