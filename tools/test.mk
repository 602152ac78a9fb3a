# The test suites, and the builds with the sanitizers.

SAN := build/sanitized
SAN_FLAGS := -g -O1 -pthread -fPIC -fvisibility=hidden -fno-omit-frame-pointer \
	-fsanitize=address,undefined -fno-sanitize-recover=all
SAN_LINK = $(CC) $(SAN_FLAGS) -o $@ $^ -lyaml -lm
SAN_CORE := $(CORE_SOURCES:%.c=$(SAN)/obj/%.o)
# The interpreters are not instrumented, so the runtime has to be loaded ahead of them. They also
# keep memory until they exit, so leaks are left to the C tests.
SAN_ENV = LD_PRELOAD=$(shell $(CC) -print-file-name=libasan.so) ASAN_OPTIONS=detect_leaks=0 \
	UBSAN_OPTIONS=print_stacktrace=1

C_TESTS := $(patsubst tests/c/%.c,$(SAN)/%,$(wildcard tests/c/test_*.c))
C_TEST_HELPERS := $(filter-out tests/c/test_%,$(wildcard tests/c/*.c))

# ThreadSanitizer can't join the others in one build. Unoptimised, it sees every access.
TSAN := build/threads
TSAN_FLAGS := -g -O0 -pthread -fsanitize=thread
TSAN_OBJECTS := $(patsubst %.c,$(TSAN)/%.o,tests/c/threads/test_threads.c $(C_TEST_HELPERS) \
	$(CORE_SOURCES))
# Its memory layout clashes with the wide address randomisation of newer kernels. A container may
# forbid turning that off; the test then runs as it is, and fails if it can't start.
FIXED_ADDRESSES = $(shell setarch -R true 2>/dev/null && echo setarch -R)

TEST_PACKAGES = $(DEV_PACKAGES) git libcmocka-dev lua-busted lua-cjson lua-dkjson luarocks
PYTEST = $(BIN)/python -m pytest $(PYTEST_ARGS)

# Runs the specs under each interpreter by name, since plain `busted` picks Lua 5.1.
# $(1) holds the modules, and $(2) is more environment.
busted = set -e; for lua in $(LUAS); do echo "busted on $$lua, from $(1)"; \
	$(2) $$lua "$$(command -v busted)" --lpath='lua/?.lua;lua/?/init.lua;tests/?.lua' \
	--cpath="$(1)/$$lua/?.so" tests/lua; done

.PHONY: test test-slow test-packages test-c test-threads test-python test-lua test-sanitized test-ansible \
	test-install test-real recordings

test: test-python test-lua ## the package, the command and the rock

test-slow: test-c test-threads test-sanitized test-fuzz test-ansible test-install ## all others but test-real

test-packages:
	@tools/need-packages $(TEST_PACKAGES)

test-c: test-packages ## the core alone, under the sanitizers
	@$(BUILD) $(SAN_CORE) $(C_TESTS)
	@set -e; for test in $(C_TESTS); do $$test; done

test-threads: test-packages ## threads that share clusters, under ThreadSanitizer
	@$(BUILD) $(TSAN)/test_threads
	@TSAN_OPTIONS=halt_on_error=1 $(FIXED_ADDRESSES) $(TSAN)/test_threads

test-python: test-packages build-dev ## the Python package and the command
	$(PYTEST) tests/python

test-lua: test-packages build-dev ## the rock, on Lua 5.4 and LuaJIT
	@$(call busted,build)

# These spend their time starting Python or wording reports, which the sanitizers only slow down.
SAN_SKIPPED := cli* display* docs in_place

# A sanitizer ends the process, so its report must not go to a file that pytest captures.
test-sanitized: test-packages build-dev ## test-python and test-lua under the sanitizers
	@$(BUILD) $(SAN)/python/_core.so $(LUAS:%=$(SAN)/%/karl/_core.so)
	@rm -rf $(SAN)/site && cp -R python $(SAN)/site
	@cp $(SAN)/python/_core.so $(EXTENSION:python/%=$(SAN)/site/%)
	$(SAN_ENV) PYTHONMALLOC=malloc PYTHONPATH=$(CURDIR)/$(SAN)/site KARL_LUA_BUILD=$(SAN) \
		$(PYTEST) --capture=sys tests/python $(SAN_SKIPPED:%=--ignore-glob='*/test_%.py')
	@$(call busted,$(SAN),$(SAN_ENV))

test-ansible: build-dev ansible-new ansible-old ## the collection, on a new and an old Ansible
	$(PYTEST) tests/ansible

test-install: test-packages build-dev dist ## installs what `dist` builds, outside the checkout
	$(PYTEST) tests/install

test-real: build-dev kube ansible-new ansible-old ## against real Kubernetes, Helm, nginx and Chromium
	@tools/need-packages $(NGINX_PACKAGES) chromium
	@tools/need-renderers build/renderers
	$(PYTEST) tests/real

recordings: build-dev kube ## record again what the Kubernetes release in KUBE_BIN decides
	PYTHONPATH=tests $(BIN)/python -m support.recorder $(RECORDER_ARGS)

$(SAN)/obj/%.o: %.c
	mkdir -p $(@D)
	$(CC) $(C_FLAGS) $(SAN_FLAGS) -MMD -MP -c $< -o $@

$(C_TESTS): $(SAN)/%: $(SAN)/obj/tests/c/%.o $(C_TEST_HELPERS:%.c=$(SAN)/obj/%.o) $(SAN_CORE)
	$(SAN_LINK) -lcmocka

$(TSAN)/%.o: %.c
	mkdir -p $(@D)
	$(CC) $(C_FLAGS) $(TSAN_FLAGS) -MMD -MP -c $< -o $@

$(TSAN)/test_threads: $(TSAN_OBJECTS)
	$(CC) $(TSAN_FLAGS) -o $@ $^ -lyaml -lm -lcmocka

$(SAN)/python/karl_wrap.c: $(wildcard swig/*.i swig/python/*.i) csrc/karl.h $(VENV)/build.stamp
	mkdir -p $(@D)
	$(BIN)/swig -python -Werror -noproxy -interface _core -Icsrc -o $@ swig/karl.i

$(LUAS:%=$(SAN)/%/karl_wrap.c): $(wildcard swig/*.i swig/lua/*.i) csrc/karl.h lua/Makefile
	$(MAKE) -f lua/Makefile OUT=$(@D) $@

# One host's glue and wrapper, linked with the core's objects, which all hosts share. The arguments
# are the host, its glue, its compiler flags and its module. SWIG's code is not held to our warnings.
define sanitized_binding
$(SAN)/$(1)/%.o: %.c
	mkdir -p $$(@D)
	$$(CC) $$(C_FLAGS) $$(SAN_FLAGS) $(3) -MMD -MP -c $$< -o $$@

$(SAN)/$(1)/karl_wrap.o: $(SAN)/$(1)/karl_wrap.c
	$$(CC) $$(C_FLAGS) $$(SAN_FLAGS) $(3) -w -MMD -MP -c $$< -o $$@

$(SAN)/$(1)/$(4): $(SAN)/$(1)/karl_wrap.o $(2:%.c=$(SAN)/$(1)/%.o) $(SAN_CORE)
	mkdir -p $$(@D)
	$$(SAN_LINK) -shared
endef

$(eval $(call sanitized_binding,python,$(PYTHON_GLUE),$$(PYTHON_FLAGS),_core.so))
$(foreach lua,$(LUAS),$(eval $(call sanitized_binding,$(lua),$(LUA_GLUE), \
	-isystem $(INCDIR_$(lua)) -Dluaopen__core=luaopen_karl__core,karl/_core.so)))

-include $(shell find $(SAN) $(TSAN) -name '*.d' 2>/dev/null)
