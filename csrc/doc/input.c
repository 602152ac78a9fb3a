#include "doc/input.h"

bool karl_input_read_file(karl_call *call, const karl_value *file, karl_input *input) {
    const karl_value *name = karl_value_get(file, KARL_STR("$file"));
    input->file = name->kind == KARL_STRING ? karl_value_str(name) : KARL_STR("");
    input->text = karl_value_str(karl_value_get(file, KARL_STR("$content")));
    if (karl_decode(call, &input->text, &input->encoding)) {
        return true;
    }
    call->error.place.file = karl_input_file(call, input);
    return false;
}

const char *karl_input_file(karl_call *call, const karl_input *input) {
    return input->file.size > 0 ? karl_printable(call, input->file) : NULL;
}
