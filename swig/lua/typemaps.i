%{
#include "lua/host.h"
%}

// Even with -nomoduleglobal, SWIG would set the globals swig_type and swig_equals.
%wrapper %{
#undef SWIG_Lua_add_function
#define SWIG_Lua_add_function(L, name, function) (void)(function)
%}

%init %{
    karl_lua_load(L);
    lua_pushlightuserdata(L, NULL);
    lua_setfield(L, -2, "null");
%}

%typemap(in, numinputs=0) (karl_call *call, karl_sink *result) (karl_lua_call host)
    "$1 = &host.call; $2 = &host.result.sink; host.result.L = L;"

// Runs after SWIG has counted the arguments, so the call may now use the stack.
%typemap(in) karl_arg (karl_value value) %{
    if ($input == 1) {
        karl_lua_begin(arg1);
    }
    karl_lua_read(arg1, $input, &value);
    $1 = &value;
%}

%typemap(out) void
    "SWIG_arg += karl_lua_end(arg1);"
