#include "lua/host.h"

#include "doc/error_report.h"

// The registry holds a table under this address: each name's string at its id, and after those the
// function that makes an owner of heap blocks.
static const char SHARED_KEY = 0;
enum { NEW_OWNER_INDEX = KARL_NAME_COUNT };

static int free_owned_blocks(lua_State *L) {
    karl_blocks_free(lua_touserdata(L, 1));
    return 0;
}

static int new_owner(lua_State *L) {
    karl_block **blocks = lua_newuserdata(L, sizeof(karl_block *));
    *blocks = NULL;
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_setmetatable(L, -2);
    return 1;
}

void karl_lua_load(lua_State *L) {
    lua_pushlightuserdata(L, (void *)&SHARED_KEY);
    lua_createtable(L, NEW_OWNER_INDEX, 0);
    for (int name = KARL_NO_NAME + 1; name < KARL_NAME_COUNT; name++) {
        lua_pushstring(L, KARL_NAME_TEXTS[name].data);
        lua_rawseti(L, -2, name);
    }
    lua_createtable(L, 0, 1);
    lua_pushcfunction(L, free_owned_blocks);
    lua_setfield(L, -2, "__gc");
    lua_pushcclosure(L, new_owner, 1);
    lua_rawseti(L, -2, NEW_OWNER_INDEX);
    lua_rawset(L, LUA_REGISTRYINDEX);
}

// Runs deep inside the core, and perhaps inside libyaml, so it must not raise.
static karl_block **find_block_list(karl_arena *arena) {
    karl_lua_call *host = (karl_lua_call *)arena;
    lua_State *L = host->result.L;
    if (!lua_checkstack(L, 1)) {
        return NULL;
    }
    lua_rawgeti(L, host->result.names_index, NEW_OWNER_INDEX);
    bool is_made = lua_pcall(L, 0, 1, 0) == 0;
    lua_replace(L, host->owner_index);
    return is_made ? lua_touserdata(L, host->owner_index) : NULL;
}

void karl_lua_begin(karl_call *call) {
    karl_lua_call *host = (karl_lua_call *)call;
    lua_State *L = host->result.L;
    karl_call_init(call, host->space, sizeof host->space);
    call->arena.find_block_list = find_block_list;
    lua_pushnil(L);
    host->owner_index = lua_gettop(L);
    lua_pushlightuserdata(L, (void *)&SHARED_KEY);
    lua_rawget(L, LUA_REGISTRYINDEX);
    karl_lua_sink_init(&host->result, call, host->owner_index + 1);
}

int karl_lua_end(karl_call *call) {
    karl_lua_call *host = (karl_lua_call *)call;
    karl_lua_sink *result = &host->result;
    bool has_failed = karl_call_failed(call);
    if (has_failed) {
        lua_settop(result->L, result->names_index);
        lua_pushnil(result->L);
        karl_lua_sink_init(result, call, result->names_index);
        karl_report_error(call, &call->error, KARL_NO_NAME, &result->sink);
    }
    karl_arena_free(&call->arena);
    return has_failed ? 2 : 1;
}
