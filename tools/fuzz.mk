# Coverage-guided fuzzing, with libFuzzer under the sanitizers.

FUZZ := build/fuzz
FUZZ_TARGETS ?= $(patsubst tests/fuzz/fuzz_%.c,%,$(wildcard tests/fuzz/fuzz_*.c))
FUZZ_CORPUS ?= $(FUZZ)/corpus
FUZZ_SECONDS ?= 600
FUZZ_LIMIT ?= -max_total_time=$(FUZZ_SECONDS)
FUZZ_CC = clang -std=c11 -Icsrc -g -O1 -fsanitize=address,undefined -fno-sanitize-recover=all \
	$(FUZZ_FLAGS)
FUZZ_HELPERS := $(filter-out tests/fuzz/fuzz_%,$(wildcard tests/fuzz/*.c)) \
	tests/c/strict_host.c tests/c/core_functions.c
FUZZ_SEEDS_editing = manifests
FUZZ_SEEDS_questions = choices
FUZZ_SEEDS_changes = choices
FUZZ_SEEDS_objects = objects clusters
FUZZ_SEEDS = $(wildcard $(addprefix tests/fuzz/seeds/,$(or $(FUZZ_SEEDS_$*),$*)))
# An input of these is a whole cluster and several questions, so the short pass has fewer.
FUZZ_RUNS_objects = 1000
FUZZ_RUNS_questions = 300
FUZZ_RUNS_changes = 500
FUZZ_RUNS = $(or $(FUZZ_RUNS_$*),8000)
FUZZ_WORDS_objects = $(FUZZ_WORDS_clusters) csrc/virt/*.c
FUZZ_WORDS_rules = csrc/lang/*.[ch]
FUZZ_WORDS_policies = csrc/lang/*.[ch] csrc/doc/names.h csrc/kube/policy.c
FUZZ_WORDS_clusters = csrc/doc/names.h csrc/kube/*.c csrc/cluster/*.[ch] csrc/load/*.c
FUZZ_WORDS = $(or $(FUZZ_WORDS_$*),csrc/doc/names.h csrc/kube/*.c csrc/api/*.c)

.PHONY: fuzz test-fuzz $(FUZZ_TARGETS:%=fuzzing-%)

fuzz: ## fuzz each target for FUZZ_SECONDS (600), JOBS at a time; findings land in build/fuzz
	@tools/need-packages libyaml-dev clang libclang-rt-dev
	@$(BUILD) $(FUZZ_TARGETS:%=$(FUZZ)/fuzz_%)
	@$(BUILD) --keep-going $(FUZZ_TARGETS:%=fuzzing-%)

test-fuzz: ## a short, seeded pass of each fuzz target
	@$(MAKE) fuzz FUZZ_LIMIT='-seed=1 -runs=$$(FUZZ_RUNS)' FUZZ_CORPUS=$(FUZZ)/short
	@rm -rf $(FUZZ)/short

# The dictionary has the punctuation of the formats, and each word that the core looks for.
$(FUZZ_TARGETS:%=fuzzing-%): fuzzing-%:
	mkdir -p $(FUZZ_CORPUS)/$*
	grep -ohE '"[A-Za-z@][-A-Za-z0-9./_]{1,50}"' $(FUZZ_WORDS) | grep -v '\.h"' | sort -u \
		| cat tests/fuzz/punctuation.dict - >$(FUZZ)/$*.dict
	$(FUZZ)/fuzz_$* $(FUZZ_LIMIT) -max_len=4096 -timeout=10 -dict=$(FUZZ)/$*.dict \
		-artifact_prefix=$(FUZZ)/$*- $(FUZZ_CORPUS)/$* $(FUZZ_SEEDS) \
		2>$(FUZZ)/$*.log || { grep -v '^#[0-9]' $(FUZZ)/$*.log; exit 1; }
	echo "$*: $$(grep '^#[0-9]*.DONE' $(FUZZ)/$*.log)"

$(FUZZ)/obj/%.o: %.c
	mkdir -p $(@D)
	$(FUZZ_CC) $(if $(filter csrc/%,$<),-fsanitize=fuzzer-no-link) -MMD -MP -c $< -o $@

$(FUZZ_TARGETS:%=$(FUZZ)/fuzz_%): $(FUZZ)/%: $(FUZZ)/obj/tests/fuzz/%.o \
		$(patsubst %.c,$(FUZZ)/obj/%.o,$(FUZZ_HELPERS) $(CORE_SOURCES))
	$(FUZZ_CC) -fsanitize=fuzzer -o $@ $^ -lyaml -lm

-include $(shell find $(FUZZ)/obj -name '*.d' 2>/dev/null)
