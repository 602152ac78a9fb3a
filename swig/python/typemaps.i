%{
#include "python/host.h"
%}

%init %{
    if (!karl_python_load_names()) {
        return -1;
    }
%}

%typemap(in, numinputs=0) (karl_call *call, karl_sink *result) (karl_python_call host)
    "karl_python_begin(&host); $1 = &host.call; $2 = &host.result.sink;"

%typemap(in) karl_arg (karl_value value)
    "karl_python_read(arg1, $input, &value); $1 = &value;"

%typemap(in) karl_arg options (karl_value value)
    "karl_python_read_options(arg1, $input, &value); $1 = &value;"

%typemap(out) void
    "$result = karl_python_end(arg1);"
