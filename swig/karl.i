// The core's functions, for both languages. Each host's typemaps.i says how a call begins and ends
// and how an argument is converted; the functions themselves are declared once, in karl.h.
%module _core

#if defined(SWIGPYTHON)
%include "python/typemaps.i"
#elif defined(SWIGLUA)
%include "lua/typemaps.i"
#endif

// An argument that could not be converted has already failed the call.
%exception {
    if (!karl_call_failed(arg1)) {
        $action
    }
}

%rename("%(strip:[karl_])s", %$isfunction) "";
%rename(VERSION) KARL_VERSION;

%include "karl.h"
