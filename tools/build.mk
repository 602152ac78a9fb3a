# What the goals are made from: system packages, the virtual environment and the bindings.

VENV := .venv
BIN := $(VENV)/bin
PIP := $(BIN)/python -m pip --quiet --disable-pip-version-check
EXTENSION := python/karl/_core.abi3.so

CORE_SOURCES := $(wildcard csrc/*/*.c)
CORE_HEADERS := $(wildcard csrc/*.h csrc/*/*.h)
PYTHON_GLUE := $(wildcard swig/python/*.c)
LUA_GLUE := $(wildcard swig/lua/*.c)

LUAS := lua5.4 luajit
INCDIR_lua5.4 ?= /usr/include/lua5.4
INCDIR_luajit ?= /usr/include/luajit-2.1
INCDIR_python = $(shell $(PYTHON) -c 'import sysconfig; print(sysconfig.get_path("include"))')

C_FLAGS := -std=c11 -Wall -Wextra -Werror -Icsrc -Iswig
PYTHON_FLAGS = -isystem $(INCDIR_python) -DPy_LIMITED_API=0x030A0000

# A compiler or a Python from elsewhere, such as pyenv, is as good as Debian's.
COMPILER_PACKAGES = $(shell echo '#include <stdio.h>' | $(CC) -E - >/dev/null 2>&1 \
	|| echo gcc libc6-dev)
PYTHON_PACKAGES = $(shell { $(PYTHON) -c 'import ensurepip' && test -f $(INCDIR_python)/Python.h; } \
	2>/dev/null || echo python3-venv python3-dev)
BUILD_PACKAGES = $(COMPILER_PACKAGES) $(PYTHON_PACKAGES) libyaml-dev
# Debian's two LuaJITs conflict. OpenResty's is the one to test, unless the other is already there.
LUAJIT_PACKAGES = $(if $(filter installed,$(shell dpkg-query -Wf '$${db:Status-Status}' luajit \
	2>/dev/null)),luajit libluajit-5.1-dev,luajit2 libluajit2-5.1-dev)
DEV_PACKAGES = $(BUILD_PACKAGES) $(LUAJIT_PACKAGES) swig lua5.4 liblua5.4-dev
NGINX_PACKAGES := nginx libnginx-mod-http-lua lua-cjson procps

.PHONY: build-packages build-dev kube $(LUAS:%=module-%)

build-packages:
	@tools/need-packages $(BUILD_PACKAGES)

build-dev: ## build the bindings for Python and both Luas, and install the Python tools
	@tools/need-packages $(DEV_PACKAGES)
	@$(BUILD) $(VENV)/dev.stamp
	@$(BUILD) $(EXTENSION) $(LUAS:%=module-%)

# Dependency groups need pip 25.1.
$(VENV)/build.stamp: pyproject.toml
	echo "Setting up $(VENV)"
	test -x $(BIN)/pip || $(PYTHON) -m venv $(VENV)
	$(PIP) install 'pip>=25.1'
	$(PIP) install --group build
	touch $@

$(VENV)/dev.stamp: $(VENV)/build.stamp
	$(PIP) install --group dev
	touch $@

# Through pip, so that the tests and the benchmarks run what users get.
$(EXTENSION): $(VENV)/build.stamp setup.py $(CORE_SOURCES) $(CORE_HEADERS) \
		$(wildcard swig/*.i swig/python/*)
	echo "Building $@"
	PATH="$(CURDIR)/$(BIN):$$PATH" $(PIP) install --no-build-isolation --editable .
	touch $@

$(LUAS:%=module-%): module-%:
	$(MAKE) -f lua/Makefile OUT=build/$* LUA_INCDIR=$(INCDIR_$*)

KUBE_DEFAULT := $(CURDIR)/build/kube/bin
export KUBE_BIN ?= $(KUBE_DEFAULT)

kube:
	@tools/need-packages openssl
ifeq ($(KUBE_BIN),$(KUBE_DEFAULT))
	@tools/need-kube build/kube
endif
