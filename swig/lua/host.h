// One call from Lua 5.4 or LuaJIT into the core.
//
// An error in Lua code that karl runs is caught, and raised again once the call has been freed. Lua
// itself may still jump out, as when it runs out of memory. Nothing leaks then either: the call
// lives on the C stack, and a userdata on the Lua stack owns whatever it took from the heap.
#ifndef KARL_LUA_HOST_H
#define KARL_LUA_HOST_H

#include "karl.h"
#include "lua/sink.h"

#include <lauxlib.h>

typedef struct {
    karl_call call; // first, so that either stands for the other
    karl_lua_sink result;
    int owner_index;     // the stack slot that is kept for that userdata
    int callbacks_index; // and for a list of the functions among the arguments
    int callback_count;
    bool has_raised;              // the error has taken the place of that list
    _Alignas(8) char space[8192]; // a few rules need no heap
} karl_lua_call;

// Once for each Lua state.
void karl_lua_load(lua_State *L);

// The call's `result.L` must be set.
void karl_lua_begin(karl_call *call);
// Converts the argument at `index`, or fails the call.
void karl_lua_read(karl_call *call, int index, karl_value *value);
// Like lua_call(), but an error fails the call, and leaves nothing on the stack.
bool karl_lua_run(karl_call *call, int argument_count, int result_count);
// Frees the call, and leaves on the stack its result, or nil and a table. Returns how many. Raises
// what karl_lua_run() caught.
int karl_lua_end(karl_call *call);

#endif
