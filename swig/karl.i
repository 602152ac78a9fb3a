// The core's functions, for both languages. Each host's typemaps.i says how a call begins and ends
// and how an argument is converted; the functions themselves are declared once, in karl.h.
%module _core

#if defined(SWIGPYTHON)
%include "python/typemaps.i"
// The package reads files and iterators itself, and stops just past these.
%{
#include "base/limits.h"
%}
%constant int MAX_RULE_BYTES = KARL_MAX_RULE_BYTES;
%constant int MAX_TEXT_BYTES = KARL_MAX_TEXT_BYTES;
%constant int MAX_VALUES = KARL_MAX_VALUES;
#elif defined(SWIGLUA)
%include "lua/typemaps.i"
%ignore karl_report_read; // Lua gets its reports as tables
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
