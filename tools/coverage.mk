# How much of the core the C and Python tests reach.

COVERAGE := build/coverage
COVERAGE_LEAST := 95
# gcov keeps no counts for a function that is cloned for wider vectors.
COVERAGE_FLAGS := -O0 -fPIC -fvisibility=hidden --coverage '-Dtarget_clones(...)=noinline'
# test.mk's rules for an instrumented build, with counters in place of the sanitizers.
COVERAGE_BUILD = $(BUILD) SAN=$(COVERAGE) SAN_FLAGS="$(COVERAGE_FLAGS)"
COVERAGE_C_TESTS := $(C_TESTS:$(SAN)/%=$(COVERAGE)/%)
# These spend their time in Python, or repeat calls that other tests make.
COVERAGE_SKIPPED := cli* display* docs in_place memory threads

.PHONY: coverage

# The C tests fail allocations through AddressSanitizer's allocator, so they link with that.
coverage: test-packages build-dev ## line and branch coverage of the core; fails under 95% of lines
	@$(COVERAGE_BUILD) $(COVERAGE)/python/_core.so $(LUAS:%=$(COVERAGE)/%/karl/_core.so)
	@$(COVERAGE_BUILD) SAN_LINK='$$(CC) --coverage -fsanitize=address -o $$@ $$^ -lyaml -lm' \
		$(COVERAGE_C_TESTS)
	@find $(COVERAGE) -name '*.gcda' -delete
	@rm -rf $(COVERAGE)/site && cp -R python $(COVERAGE)/site
	@cp $(COVERAGE)/python/_core.so $(EXTENSION:python/%=$(COVERAGE)/site/%)
	@set -e; for test in $(COVERAGE_C_TESTS); do $$test; done
	PYTHONPATH=$(CURDIR)/$(COVERAGE)/site KARL_LUA_BUILD=$(COVERAGE) KARL_WITHOUT_SHARED=1 \
		$(PYTEST) tests/python $(COVERAGE_SKIPPED:%=--ignore-glob='*/test_%.py')
	@mkdir -p $(COVERAGE)/html
	$(BIN)/gcovr $(COVERAGE)/obj/csrc --filter csrc/ --merge-lines --txt $(COVERAGE)/missed.txt \
		--html-details $(COVERAGE)/html/index.html --print-summary --fail-under-line $(COVERAGE_LEAST)
