// Lua values to the core's. A table whose keys are all positive integers is a list, and any other a
// map, in order of key so that results do not depend on Lua's hashing. Metamethods and finalisers
// may change a table while it is read, so its strings are copied and its size is never trusted.
#include "lua/host.h"

#include <stdlib.h>

typedef struct {
    karl_call *call;
    lua_State *L;
    karl_value_budget budget;
} reader;

typedef KARL_ARRAY(karl_member) member_array;

static bool read_top(reader *in, karl_value *value);

static void read_number(lua_State *L, int index, karl_value *value) {
#if LUA_VERSION_NUM >= 503
    if (lua_isinteger(L, index)) {
        *value = (karl_value){KARL_INTEGER, .integer = lua_tointeger(L, index)};
        return;
    }
#endif
    // LuaJIT and cjson have only floats, so a whole one is an integer.
    *value = (karl_value){KARL_FLOAT, .number = lua_tonumber(L, index)};
    long long integer = 0;
    if (karl_value_to_integer(value, &integer)) {
        *value = (karl_value){KARL_INTEGER, .integer = integer};
    }
}

// A callback is its place in the call's list of them.
KARL_NOINLINE static void read_function(karl_call *call, lua_State *L, int index,
                                        karl_value *value) {
    karl_lua_call *host = (karl_lua_call *)call;
    lua_pushvalue(L, index);
    if (host->callback_count == 0) {
        lua_newtable(L);
        lua_replace(L, host->callbacks_index);
    }
    lua_rawseti(L, host->callbacks_index, ++host->callback_count);
    *value = (karl_value){KARL_CALLBACK, .count = (uint32_t)host->callback_count};
}

// Reads anything but a table. A string is borrowed.
static inline bool read_scalar(karl_call *call, lua_State *L, int index, int type,
                               karl_value *value) {
    if (type == LUA_TSTRING) {
        karl_str text;
        text.data = lua_tolstring(L, index, &text.size);
        return karl_value_set_string(call, value, text);
    }
    // cjson.null and ngx.null are null pointers.
    if (type == LUA_TNIL || (type == LUA_TLIGHTUSERDATA && !lua_touserdata(L, index))) {
        *value = (karl_value){.kind = KARL_NULL};
    } else if (type == LUA_TBOOLEAN) {
        *value = (karl_value){KARL_BOOLEAN, .boolean = lua_toboolean(L, index) != 0};
    } else if (type == LUA_TNUMBER) {
        read_number(L, index, value);
    } else if (type == LUA_TFUNCTION) {
        read_function(call, L, index, value);
    } else {
        karl_handle **box = luaL_testudata(L, index, KARL_LUA_HANDLE);
        if (box && *box) {
            *value = (karl_value){KARL_HANDLE, .handle = *box};
            return karl_handle_hold(&call->arena, *box);
        }
        karl_str name = karl_str_of(lua_typename(L, type));
        *value = (karl_value){KARL_FOREIGN, .count = (uint32_t)name.size, .text = name.data};
    }
    return true;
}

// Reads the key and value on top of the stack, and pops the value.
static bool read_entry(reader *in, member_array *members) {
    karl_member member;
    lua_pushvalue(in->L, -2);
    return karl_value_budget_add(in->call, &in->budget, 1) && read_top(in, &member.key) &&
           read_top(in, &member.value) && KARL_APPEND(&in->call->arena, members, member);
}

// Proxies, such as read-only configuration, show their entries through __pairs.
static bool read_proxy_entries(reader *in, member_array *members) {
    lua_State *L = in->L;
    lua_pushvalue(L, -2);
    if (!karl_lua_run(in->call, 1, 3)) {
        return false;
    }
    for (;;) {
        lua_pushvalue(L, -3);
        lua_pushvalue(L, -3);
        lua_pushvalue(L, -3);
        if (!karl_lua_run(in->call, 2, 2)) {
            return false;
        }
        if (lua_isnil(L, -2)) {
            lua_pop(L, 5);
            return true;
        }
        if (!read_entry(in, members)) {
            return false;
        }
        lua_replace(L, -2);
    }
}

static bool read_entries(reader *in, member_array *members) {
    if (luaL_getmetafield(in->L, -1, "__pairs")) {
        return read_proxy_entries(in, members);
    }
    lua_pushnil(in->L);
    while (lua_next(in->L, -2)) {
        if (!read_entry(in, members)) {
            return false;
        }
    }
    return true;
}

static int compare_keys(const void *first, const void *second) {
    const karl_value *a = &((const karl_member *)first)->key;
    const karl_value *b = &((const karl_member *)second)->key;
    if (a->kind != b->kind) {
        return a->kind < b->kind ? -1 : 1;
    }
    if (a->kind == KARL_INTEGER) {
        return (a->integer > b->integer) - (a->integer < b->integer);
    }
    return a->kind == KARL_STRING ? karl_str_compare(karl_value_str(a), karl_value_str(b)) : 0;
}

static bool is_index(const karl_value *key) {
    return key->kind == KARL_INTEGER && key->integer > 0;
}

// A gap in a list is a null, so that a nil among the items is refused, not skipped.
static bool make_list(reader *in, const member_array *sorted, karl_value *value) {
    long long last = sorted->items[sorted->count - 1].key.integer;
    size_t count = last < KARL_MAX_VALUES ? (size_t)last : KARL_MAX_VALUES + 1;
    if (!karl_value_budget_add(in->call, &in->budget,
                               count > sorted->count ? count - sorted->count : 0)) {
        return false;
    }
    karl_value *items = KARL_ZEROS(&in->call->arena, karl_value, count);
    if (!items) {
        return false;
    }
    KARL_EACH (const karl_member, member, *sorted) {
        items[member->key.integer - 1] = member->value;
    }
    *value = (karl_value){KARL_LIST, .count = (uint32_t)count, .items = items};
    return true;
}

static bool read_table(reader *in, karl_value *value) {
    member_array members = {0};
    if (!karl_value_budget_enter(in->call, &in->budget, 0)) {
        return false;
    }
    luaL_checkstack(in->L, 10, "karl's argument");
    if (!read_entries(in, &members)) {
        return false;
    }
    in->budget.depth--;
    if (members.count == 0) {
        *value = (karl_value){.kind = KARL_EMPTY_TABLE};
        return true;
    }
    qsort(members.items, members.count, sizeof *members.items, compare_keys);
    if (is_index(&members.items[0].key) && is_index(&members.items[members.count - 1].key)) {
        return make_list(in, &members, value);
    }
    *value = (karl_value){KARL_MAP, .count = members.count, .members = members.items};
    return true;
}

// Reads and pops. After a failure the stack is left as it is, for karl_lua_end() to clear.
static bool read_top(reader *in, karl_value *value) {
    int type = lua_type(in->L, -1);
    if (!(type == LUA_TTABLE ? read_table(in, value)
                             : read_scalar(in->call, in->L, -1, type, value))) {
        return false;
    }
    if (type == LUA_TSTRING) {
        if (!karl_value_budget_add_text(in->call, &in->budget, value->count)) {
            return false;
        }
        value->text = karl_arena_copy(&in->call->arena, karl_value_str(value)).data;
    }
    lua_pop(in->L, 1);
    return !in->call->arena.exhausted;
}

void karl_lua_read(karl_call *call, int index, karl_value *value) {
    lua_State *L = ((karl_lua_call *)call)->result.L;
    if (karl_call_failed(call)) {
        return;
    }
    int type = lua_type(L, index);
    if (type != LUA_TTABLE) {
        read_scalar(call, L, index, type, value);
    } else {
        reader in = {.call = call, .L = L};
        lua_pushvalue(L, index);
        read_top(&in, value);
    }
}
