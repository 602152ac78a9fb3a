# Formatters and linters.

# Files that git tracks or would track, so that a new folder is never missed.
files = $(wildcard $(shell git ls-files --cached --others --exclude-standard $(1)))
C_FILES = $(call files,'*.c' '*.h')
LUA_FILES = $(call files,'*.lua')
# A test includes a sanitizer's header, of which clang-tidy needs clang's own copy.
LINT_PACKAGES = $(DEV_PACKAGES) clang-format clang-tidy git libclang-rt-dev libcmocka-dev lua-check

.PHONY: lint lint-tools lint-c lint-python lint-lua lint-ansible format

lint: lint-python lint-lua lint-ansible lint-c ## check formatting, types and warnings

lint-tools:
	@tools/need-packages $(LINT_PACKAGES)
	@$(BUILD) $(VENV)/dev.stamp

lint-python: lint-tools
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

lint-lua: lint-tools
	@luacheck --quiet $(LUA_FILES)

lint-ansible: ansible-new
	cd examples/ansible && PATH="$(CURDIR)/$(ANSIBLE_NEW)/bin:$$PATH" PYTHONPATH=$(CURDIR)/python \
		ansible-lint --offline --strict --profile production

lint-c: lint-tools
	@clang-format --dry-run --Werror $(C_FILES)
	@$(BUILD) --keep-going $(patsubst %.c,build/lint/%.stamp,$(filter %.c,$(C_FILES)))

format: lint-tools ## rewrite C and Python in the project's style
	@clang-format -i $(C_FILES)
	$(BIN)/ruff check --fix-only --quiet
	$(BIN)/ruff format

build/lint/swig/python/%: HOST_FLAGS = $(PYTHON_FLAGS)
build/lint/swig/lua/%: HOST_FLAGS = -isystem $(INCDIR_lua5.4)
build/lint/tests/support/%: HOST_FLAGS = -isystem $(INCDIR_lua5.4)

# The compiler finds some faults only as it optimises. It also lists the headers that a stamp needs.
build/lint/%.stamp: %.c .clang-tidy
	mkdir -p $(@D)
	$(CC) $(C_FLAGS) $(HOST_FLAGS) -O2 -MMD -MP -MT $@ -MF $(@:.stamp=.d) -S $< -o /dev/null
	clang-tidy --quiet $< -- $(C_FLAGS) $(HOST_FLAGS) -fno-caret-diagnostics
	touch $@

-include $(shell find build/lint -name '*.d' 2>/dev/null)
