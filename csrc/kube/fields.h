// Reads the fields of Kubernetes' structs as strictly as the API server does. A null is an absent
// field, or an empty struct, list or string.
#ifndef KARL_KUBE_FIELDS_H
#define KARL_KUBE_FIELDS_H

#include "doc/value.h"
#include "lang/selector.h"

// Sets `values[i]` to the field `names[i]` of `map`, or to KARL_ABSENT. Any other key is an error,
// and so is a key that is given twice. `role` names the map in a message.
bool karl_read_fields(karl_call *call, const karl_value *map, const char *role,
                      const karl_name *names, size_t count, const karl_value **values);
// Fails, blaming `map`, if `value`, its field `name`, is absent.
bool karl_require_field(karl_call *call, const karl_value *map, const karl_value *value,
                        karl_name name);

// Sets `*count` to the list's length.
bool karl_read_list(karl_call *call, const karl_value *list, karl_name name, uint32_t *count);
bool karl_read_word(karl_call *call, const karl_value *value, const char *role, karl_word *word);
bool karl_read_words(karl_call *call, const karl_value *list, karl_name name, karl_words *words);
// Leaves `number` as it is if the field is absent.
bool karl_read_number(karl_call *call, const karl_value *value, karl_name name,
                      karl_number *number);
// One of the `choices`, which end with KARL_NO_NAME, exactly as spelt. An absent field gives that.
bool karl_read_choice(karl_call *call, const karl_value *value, karl_name name,
                      const karl_name *choices, karl_name *chosen);
// Adds an equality for each entry of a map of labels, in order of key.
bool karl_read_label_map(karl_call *call, const karl_value *map, const char *role,
                         karl_selector *selector);

KARL_COLD bool karl_fail_duplicate_key(karl_call *call, const karl_value *key);
// `known` are the fields that could have stood there.
KARL_COLD bool karl_fail_unknown_field(karl_call *call, const karl_value *key, const char *role,
                                       const karl_name *known, size_t count);

#endif
