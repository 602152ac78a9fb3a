# Builds and installs the rock. LuaRocks runs this from the root of the source, and so does the
# main Makefile, once for each interpreter.

LUA_INCDIR ?= /usr/include/lua5.4
CFLAGS ?= -O2 -fPIC
LIBFLAG ?= -shared
SWIG ?= swig
# LuaRocks builds for any version of Lua in one checkout, so each has its own folder.
OUT ?= build/rock$(subst /,-,$(LUA_INCDIR))
# A source rock brings the wrapper, and so needs no SWIG.
WRAPPER := $(or $(wildcard lua/karl_wrap.c),$(OUT)/karl_wrap.c)

SOURCES := $(wildcard csrc/*/*.c swig/lua/*.c)
HEADERS := $(wildcard csrc/*.h csrc/*/*.h swig/lua/*.h)
TUNING ?= -O3 -flto=auto -fno-plt -fno-tree-slp-vectorize -fno-trapping-math
INCLUDES := -Icsrc -Iswig -isystem $(LUA_INCDIR) $(addprefix -I,$(YAML_INCDIR))

$(OUT)/karl/_core.so: $(WRAPPER) $(SOURCES) $(HEADERS) lua/Makefile
	@mkdir -p $(@D)
	$(CC) -std=c11 -pthread $(CFLAGS) $(TUNING) -fvisibility=hidden $(INCLUDES) $(LIBFLAG) -o $@ \
		-Dluaopen__core=luaopen_karl__core $< $(SOURCES) $(addprefix -L,$(YAML_LIBDIR)) -lyaml -lm

$(OUT)/karl_wrap.c: swig/karl.i swig/lua/typemaps.i csrc/karl.h
	@mkdir -p $(@D)
	$(SWIG) -lua -Werror -nomoduleglobal -no-old-metatable-bindings -Icsrc -o $@ $<

.PHONY: install
install: $(OUT)/karl/_core.so
	mkdir -p "$(LIBDIR)/karl" "$(LUADIR)/karl"
	cp $< "$(LIBDIR)/karl/"
	cp lua/karl/*.lua "$(LUADIR)/karl/"
