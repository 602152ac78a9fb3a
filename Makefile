# Every goal installs what it lacks. `make help` lists them.

PYTHON ?= python3
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
# More arguments for each run of pytest, as in `make test-python PYTEST_ARGS='-k relax'`.
PYTEST_ARGS ?=

MAKEFLAGS += --no-print-directory --no-builtin-rules
.DELETE_ON_ERROR:
# Builds run side by side in a sub-make. Installs and tests run in turn, so their output is legible.
BUILD = $(MAKE) --silent --jobs=$(JOBS) --output-sync=target

.PHONY: help run build bench clean

help: ## list the goals
	@sed -n 's/^\([a-z-]*\):.*## /\1\t/p' $(filter-out %.d,$(MAKEFILE_LIST)) | expand -t 18

include tools/build.mk tools/ansible.mk tools/dist.mk tools/test.mk tools/coverage.mk \
	tools/fuzz.mk tools/lint.mk

run: build ## set up, then compile an example
	$(BIN)/karl compile examples/web.karl

build: build-packages ## install karl in .venv
	@$(BUILD) $(EXTENSION)

bench: build-dev kube ## measure speed
	@tools/need-packages $(NGINX_PACKAGES) wrk
	$(BIN)/python -m bench $(BENCH_ARGS)

clean: ## delete all that was built or installed in the checkout
	rm -rf build dist $(VENV) $(EXTENSION) python/*.egg-info .pytest_cache .ruff_cache
	find . -name __pycache__ -prune -exec rm -rf {} +
