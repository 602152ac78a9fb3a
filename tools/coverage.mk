# How much of the core the C and Python tests reach. It uses test.mk's builds, with other flags.

COVERAGE := build/coverage
# Some tests use threads. gcov keeps no counts for a function that is cloned for wider vectors.
COVERAGE_FLAGS := -O0 -fPIC -fvisibility=hidden --coverage -fprofile-update=atomic \
	'-Dtarget_clones(...)=noinline'
# The C tests need AddressSanitizer's allocator. Python runs faster without it.
COVERAGE_C := SAN=$(COVERAGE)/c SAN_FLAGS="$(COVERAGE_FLAGS) -fsanitize=address"
COVERAGE_HOSTS := SAN=$(COVERAGE) SAN_FLAGS="$(COVERAGE_FLAGS)"
# Test files that spend their time outside the core, or on thousands of like calls.
COVERAGE_SKIPPED := cli* display* docs in_place limits memory threads *properties

.PHONY: coverage

# gcov derives some counts from others, and a jump out of a function can make one negative. Such a
# count is taken as 0.
coverage: test-packages build-dev ## the core's line and branch coverage; fails under 95% of lines
	@$(BUILD) $(COVERAGE_HOSTS) $(COVERAGE)/python/_core.so $(LUAS:%=$(COVERAGE)/%/karl/_core.so)
	@find $(COVERAGE) -name '*.gcda' -delete
	@$(MAKE) $(COVERAGE_C) test-c
	@rm -rf $(COVERAGE)/site && cp -R python $(COVERAGE)/site
	@cp $(COVERAGE)/python/_core.so $(EXTENSION:python/%=$(COVERAGE)/site/%)
	PYTHONPATH=$(CURDIR)/$(COVERAGE)/site KARL_LUA_BUILD=$(COVERAGE) KARL_WITHOUT_SHARED=1 \
		$(PYTEST) tests/python $(COVERAGE_SKIPPED:%=--ignore-glob='*/test_%.py')
	$(BIN)/gcovr -j $(JOBS) $(COVERAGE)/obj/csrc $(COVERAGE)/c/obj/csrc --filter csrc/ \
		--merge-lines --gcov-ignore-parse-errors negative_hits.warn_once_per_file \
		--txt $(COVERAGE)/missed.txt --print-summary --fail-under-line 95
