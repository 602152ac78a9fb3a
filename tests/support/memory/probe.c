// A Lua module that measures the C heap, and makes Lua run out of memory.
#include <lauxlib.h>
#include <malloc.h>

// NOLINTNEXTLINE(bugprone-reserved-identifier): there if AddressSanitizer has taken over malloc
__attribute__((weak)) size_t __sanitizer_get_current_allocated_bytes(void);

static int heap_bytes(lua_State *L) {
    struct mallinfo2 heap = mallinfo2();
    lua_pushinteger(L, (lua_Integer)(__sanitizer_get_current_allocated_bytes
                                         ? __sanitizer_get_current_allocated_bytes()
                                         : heap.uordblks + heap.hblkhd));
    return 1;
}

typedef struct {
    lua_Alloc allocate;
    void *state;
    lua_Integer left;
} ration;

// Lua tries again after a refusal, so all later requests are refused too.
static void *allocate(void *state, void *block, size_t old_size, size_t size) {
    ration *given = state;
    if (size > (block ? old_size : 0) && --given->left < 0) {
        return NULL;
    }
    return given->allocate(given->state, block, old_size, size);
}

// Calls a function with only so many allocations. Gives whether it wanted more, and then what
// pcall() would, with two results.
static int call_with_allocations(lua_State *L) {
    ration given = {.left = luaL_checkinteger(L, 1)};
    given.allocate = lua_getallocf(L, &given.state);
    lua_setallocf(L, allocate, &given);
    int status = lua_pcall(L, 0, 2, 0);
    lua_setallocf(L, given.allocate, given.state);
    lua_settop(L, 3);
    lua_pushboolean(L, status == 0);
    lua_replace(L, 1);
    lua_pushboolean(L, given.left < 0);
    lua_insert(L, 1);
    return 4;
}

int luaopen_probe(lua_State *L) {
    static const luaL_Reg FUNCTIONS[] = {
        {"heap_bytes", heap_bytes},
        {"call_with_allocations", call_with_allocations},
        {NULL, NULL},
    };
    luaL_newlib(L, FUNCTIONS);
    return 1;
}
