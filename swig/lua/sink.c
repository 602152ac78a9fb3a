#include "lua/sink.h"

#include <lauxlib.h>

// A level takes two slots at most, its key and its table. Lua starts a C function with LUA_MINSTACK
// free slots, and the host has used four.
enum { UNCHECKED_LEVELS = (LUA_MINSTACK - 4) / 2 - 1 };

static KARL_INLINE karl_lua_sink *begin_value(karl_sink *sink, karl_name key) {
    karl_lua_sink *lua = (karl_lua_sink *)sink;
    if (key != KARL_NO_NAME) {
        lua_rawgeti(lua->L, lua->names_index, (int)key);
    }
    return lua;
}

// Moves the value on top of the stack into the open table.
static KARL_INLINE void end_value(karl_lua_sink *lua) {
    if (lua->depth == 0) {
        return;
    }
    if (lua->next_index[lua->depth] > 0) {
        lua_rawseti(lua->L, -2, lua->next_index[lua->depth]++);
    } else {
        lua_rawset(lua->L, -3);
    }
}

static KARL_INLINE void open_table(karl_lua_sink *lua, size_t items, size_t members,
                                   int next_index) {
    lua_createtable(lua->L, (int)items, (int)members);
    lua->next_index[++lua->depth] = next_index;
    if (lua->depth > UNCHECKED_LEVELS) {
        luaL_checkstack(lua->L, 4, "karl's result");
    }
}

static void on_open_map(karl_sink *sink, karl_name key, size_t size_hint) {
    open_table(begin_value(sink, key), 0, size_hint, 0);
}

static void on_open_list(karl_sink *sink, karl_name key, size_t exact_size) {
    open_table(begin_value(sink, key), exact_size, 0, 1);
}

static void on_close(karl_sink *sink) {
    karl_lua_sink *lua = (karl_lua_sink *)sink;
    lua->depth--;
    end_value(lua);
}

static void on_key(karl_sink *sink, karl_str key) {
    lua_pushlstring(((karl_lua_sink *)sink)->L, key.data, key.size);
}

static void on_name(karl_sink *sink, karl_name key, karl_name value) {
    karl_lua_sink *lua = begin_value(sink, key);
    lua_rawgeti(lua->L, lua->names_index, (int)value);
    end_value(lua);
}

static void on_string(karl_sink *sink, karl_name key, karl_str value) {
    karl_lua_sink *lua = begin_value(sink, key);
    lua_pushlstring(lua->L, value.data, value.size);
    end_value(lua);
}

static void on_integer(karl_sink *sink, karl_name key, long long value) {
    karl_lua_sink *lua = begin_value(sink, key);
#if LUA_VERSION_NUM < 503
    if (value < -(1LL << 53) || value > 1LL << 53) {
        karl_error_set(lua->call, KARL_LIMIT_EXCEEDED, NULL,
                       "%lld is past the limit of LuaJIT's exact numbers, 2^53", value);
        karl_error_set_hint(lua->call, "JSON and YAML text hold it exactly");
    }
#endif
    lua_pushinteger(lua->L, (lua_Integer)value);
    end_value(lua);
}

static void on_scalar(karl_sink *sink, karl_name key, const karl_value *value) {
    karl_lua_sink *lua = begin_value(sink, key);
    if (value->kind == KARL_NULL) {
        lua_pushlightuserdata(lua->L, NULL); // as cjson.null and ngx.null
    } else if (value->kind == KARL_FLOAT) {
        lua_pushnumber(lua->L, value->number);
    } else {
        lua_pushboolean(lua->L, value->boolean);
    }
    end_value(lua);
}

static void on_handle(karl_sink *sink, karl_name key, karl_handle *handle) {
    karl_lua_sink *lua = begin_value(sink, key);
    luaL_checkstack(lua->L, 2, "karl's result");
    karl_handle **box = lua_newuserdata(lua->L, sizeof(karl_handle *));
    *box = NULL;
    luaL_setmetatable(lua->L, KARL_LUA_HANDLE);
    *box = karl_handle_retain(handle);
    lua->handle_bytes += handle->weigh(handle);
    end_value(lua);
}

const karl_sink_methods KARL_LUA_SINK = {
    .open_map = on_open_map,
    .open_list = on_open_list,
    .close = on_close,
    .key = on_key,
    .name = on_name,
    .string = on_string,
    .bytes = on_string,
    .integer = on_integer,
    .scalar = on_scalar,
    .handle = on_handle,
};
