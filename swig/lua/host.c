#include "lua/host.h"

#include "doc/error_report.h"
#include "doc/host.h"

// The registry holds a table under this address: each name's string at its id, and after those what
// must be at hand without allocating, and how many calls are inside karl_lua_run().
static const char SHARED_KEY = 0;
enum { NEW_OWNER_INDEX = KARL_NAME_COUNT, RELAY_INDEX, OVERFLOW_MESSAGE_INDEX, NESTING_INDEX };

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

static int release_handle(lua_State *L) {
    karl_handle **box = luaL_checkudata(L, 1, KARL_LUA_HANDLE);
    karl_handle_release(*box);
    *box = NULL;
    return 0;
}

// Takes a progress function, the address of a stage's name, and two counts. Making that name a
// string may raise, so it is done here, within the protected call.
static int relay_progress(lua_State *L) {
    lua_pushstring(L, lua_touserdata(L, 2));
    lua_replace(L, 2);
    lua_call(L, 3, 0);
    return 0;
}

void karl_lua_load(lua_State *L) {
    luaL_newmetatable(L, KARL_LUA_HANDLE);
    lua_pushcfunction(L, release_handle);
    lua_setfield(L, -2, "__gc");
    lua_pop(L, 1);
    lua_pushlightuserdata(L, (void *)&SHARED_KEY);
    lua_createtable(L, NESTING_INDEX, 0);
    for (int name = KARL_NO_NAME + 1; name < KARL_NAME_COUNT; name++) {
        lua_pushstring(L, KARL_NAME_TEXTS[name].data);
        lua_rawseti(L, -2, name);
    }
    lua_createtable(L, 0, 1);
    lua_pushcfunction(L, free_owned_blocks);
    lua_setfield(L, -2, "__gc");
    lua_pushcclosure(L, new_owner, 1);
    lua_rawseti(L, -2, NEW_OWNER_INDEX);
    lua_pushcfunction(L, relay_progress);
    lua_rawseti(L, -2, RELAY_INDEX);
    lua_pushliteral(L, "stack overflow (calls of karl within calls of karl)");
    lua_rawseti(L, -2, OVERFLOW_MESSAGE_INDEX);
    lua_pushinteger(L, 0);
    lua_rawseti(L, -2, NESTING_INDEX);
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

// Gives the new count.
static lua_Integer add_nesting(karl_lua_call *host, int change) {
    lua_State *L = host->result.L;
    lua_rawgeti(L, host->result.names_index, NESTING_INDEX);
    lua_Integer nesting = lua_tointeger(L, -1) + change;
    lua_pop(L, 1);
    lua_pushinteger(L, nesting);
    lua_rawseti(L, host->result.names_index, NESTING_INDEX);
    return nesting;
}

bool karl_lua_run(karl_call *call, int argument_count, int result_count) {
    // The code may call karl again, and neither Lua's own limit comes before the C stack ends.
    enum { MOST_NESTING = 16 };
    karl_lua_call *host = (karl_lua_call *)call;
    lua_State *L = host->result.L;
    bool may_run = add_nesting(host, 1) <= MOST_NESTING;
    bool has_worked = may_run && lua_pcall(L, argument_count, result_count, 0) == 0;
    add_nesting(host, -1);
    if (has_worked) {
        return true;
    }
    if (!may_run) {
        lua_pop(L, argument_count + 1);
        lua_rawgeti(L, host->result.names_index, OVERFLOW_MESSAGE_INDEX);
    }
    lua_replace(L, host->callbacks_index);
    host->has_raised = true;
    return karl_call_abandon(call);
}

// NULL when the call has failed.
static lua_State *push_callback(karl_call *call, const karl_value *callback) {
    karl_lua_call *host = (karl_lua_call *)call;
    if (call->arena.exhausted || !lua_checkstack(host->result.L, 6)) {
        return karl_arena_exhaust(&call->arena);
    }
    lua_rawgeti(host->result.L, host->callbacks_index, (int)callback->count);
    return host->result.L;
}

static bool report(karl_call *call, const karl_value *callback, const char *stage, size_t done,
                   size_t total) {
    lua_State *L = push_callback(call, callback);
    if (!L) {
        return false;
    }
    lua_rawgeti(L, ((karl_lua_call *)call)->result.names_index, RELAY_INDEX);
    lua_insert(L, -2);
    lua_pushlightuserdata(L, (void *)stage);
    lua_pushinteger(L, (lua_Integer)done);
    lua_pushinteger(L, (lua_Integer)total);
    return karl_lua_run(call, 4, 0);
}

// The function answers as a file's `read` does: a string, nil at the end, or nil and a message.
static bool read_piece(karl_call *call, const karl_value *callback, karl_str *piece) {
    lua_State *L = push_callback(call, callback);
    if (!L || !karl_lua_run(call, 0, 2)) {
        return false;
    }
    if (lua_type(L, -1) == LUA_TSTRING) {
        return karl_fail(call, KARL_INVALID_ARGUMENT, NULL, "the file can't be read: %s",
                         karl_printable(call, karl_str_of(lua_tostring(L, -1))));
    }
    lua_pop(L, 1);
    *piece = KARL_STR("");
    if (lua_type(L, -1) == LUA_TSTRING) {
        piece->data = lua_tolstring(L, -1, &piece->size);
    }
    lua_rawseti(L, ((karl_lua_call *)call)->callbacks_index, 0); // keeps it alive
    return true;
}

static const karl_host HOST = {.report = report, .read = read_piece};

void karl_lua_begin(karl_call *call) {
    karl_lua_call *host = (karl_lua_call *)call;
    lua_State *L = host->result.L;
    karl_call_init(call, host->space, sizeof host->space);
    call->arena.find_block_list = find_block_list;
    call->host = &HOST;
    lua_pushnil(L);
    lua_pushnil(L);
    host->owner_index = lua_gettop(L);
    host->callbacks_index = host->owner_index - 1;
    host->callback_count = 0;
    host->has_raised = false;
    lua_pushlightuserdata(L, (void *)&SHARED_KEY);
    lua_rawget(L, LUA_REGISTRYINDEX);
    karl_lua_sink_init(&host->result, call, host->owner_index + 1);
}

// To Lua a handle is a few bytes, so dead ones would pile up long before it thought of collecting.
static void tell_collector(lua_State *L, size_t bytes) {
    if (lua_gc(L, LUA_GCISRUNNING, 0) == 1) {
        lua_gc(L, LUA_GCSTEP, (int)(bytes >> 10) + 1);
    }
}

int karl_lua_end(karl_call *call) {
    karl_lua_call *host = (karl_lua_call *)call;
    karl_lua_sink *result = &host->result;
    if (host->has_raised) {
        karl_arena_free(&call->arena);
        lua_settop(result->L, host->callbacks_index);
        return lua_error(result->L);
    }
    size_t handle_bytes = result->handle_bytes;
    bool has_failed = karl_call_failed(call);
    if (has_failed) {
        lua_settop(result->L, result->names_index);
        lua_pushnil(result->L);
        karl_lua_sink_init(result, call, result->names_index);
        karl_report_error(call, &call->error, KARL_NO_NAME, &result->sink);
    }
    karl_arena_free(&call->arena);
    if (handle_bytes > 0) {
        tell_collector(result->L, handle_bytes);
    }
    return has_failed ? 2 : 1;
}
