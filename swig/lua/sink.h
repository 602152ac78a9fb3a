// Builds Lua values, and leaves the root on the stack.
#ifndef KARL_LUA_SINK_H
#define KARL_LUA_SINK_H

#include "base/limits.h"
#include "doc/sink.h"

#include <lua.h>

typedef struct {
    karl_sink sink;
    lua_State *L;
    karl_call *call;
    int names_index; // where on the stack the table of names is
    int depth;
    size_t handle_bytes;                // the weight of the handles in the result
    int next_index[KARL_MAX_DEPTH + 1]; // of each open list, by depth; 0 for a map
} karl_lua_sink;

// The name of the metatable of a userdata that holds a karl_handle pointer.
#define KARL_LUA_HANDLE "karl.handle"

extern const karl_sink_methods KARL_LUA_SINK;

static inline void karl_lua_sink_init(karl_lua_sink *lua, karl_call *call, int names_index) {
    lua->sink.methods = &KARL_LUA_SINK;
    lua->call = call;
    lua->names_index = names_index;
    lua->depth = 0;
    lua->handle_bytes = 0;
}

#endif
