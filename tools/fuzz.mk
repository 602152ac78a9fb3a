# Coverage-guided fuzzing, with libFuzzer under the sanitizers.

FUZZ := build/fuzz
FUZZ_TARGETS ?= $(patsubst tests/fuzz/fuzz_%.c,%,$(wildcard tests/fuzz/fuzz_*.c))
FUZZ_SECONDS ?= 600
FUZZ_LIMIT ?= -max_total_time=$(FUZZ_SECONDS)
FUZZ_CC = clang -std=c11 -Icsrc -g -O1 -fsanitize=address,undefined -fno-sanitize-recover=all \
	-DKARL_ARENA_SEPARATE_PIECES=true $(FUZZ_FLAGS)
FUZZ_SEEDS_editing = manifests

.PHONY: fuzz test-fuzz

fuzz: ## fuzz each target for FUZZ_SECONDS (600); findings land in build/fuzz
	@tools/need-packages libyaml-dev clang libclang-rt-dev
	@$(BUILD) $(FUZZ_TARGETS:%=$(FUZZ)/fuzz_%)
	@set -e; $(foreach target,$(FUZZ_TARGETS),echo "fuzzing $(target)"; \
		mkdir -p $(FUZZ)/corpus/$(target); \
		$(FUZZ)/fuzz_$(target) $(FUZZ_LIMIT) -max_len=4096 -timeout=10 -verbosity=0 \
		-print_final_stats=1 -artifact_prefix=$(FUZZ)/$(target)- $(FUZZ)/corpus/$(target) \
		tests/fuzz/seeds/$(or $(FUZZ_SEEDS_$(target)),$(target));)

test-fuzz: ## a short, seeded pass of each fuzz target
	@$(MAKE) fuzz FUZZ_LIMIT='-seed=1 -runs=20000'

$(FUZZ)/obj/%.o: %.c
	mkdir -p $(@D)
	$(FUZZ_CC) -fsanitize=fuzzer-no-link -MMD -MP -c $< -o $@

$(FUZZ_TARGETS:%=$(FUZZ)/fuzz_%): $(FUZZ)/%: $(FUZZ)/obj/tests/fuzz/%.o $(FUZZ)/obj/tests/fuzz/laws.o \
		$(CORE_SOURCES:%.c=$(FUZZ)/obj/%.o)
	$(FUZZ_CC) -fsanitize=fuzzer -o $@ $^ -lyaml -lm

-include $(shell find $(FUZZ)/obj -name '*.d' 2>/dev/null)
