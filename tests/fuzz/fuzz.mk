FUZZ_TARGETS := $(basename $(notdir $(filter-out tests/fuzz/harness.c,$(wildcard tests/fuzz/*.c))))
FUZZ_SECONDS ?= 300
FUZZ_CC ?= clang
# Clang's pointer check stops at NULL + 0, the end of an empty array, which compilers define.
FUZZ_FLAGS := $(SANITIZE) -fno-sanitize=pointer-overflow -fsanitize=fuzzer-no-link

BAKED_SEEDS := $(patsubst %,$(BUILD)/seeds/%.bin,harbour every-kind samples/yard samples/project/level)
SEEDS_scene := $(filter-out %.replay.json,$(wildcard testdata/*.json testdata/diagnostics/*.json)) \
	testdata/samples/yard.json testdata/samples/scripted.json
SEEDS_script := $(wildcard testdata/*/*.lua testdata/*/*/*.lua)
SEEDS_gltf := $(wildcard testdata/*/*.gltf testdata/*/*.glb)
SEEDS_project := testdata/samples/project/bake.json testdata/town/bake.json $(SEEDS_gltf)
SEEDS_unity := $(shell find testdata -name limits -prune -o \( -name '*.unity' -o -name '*.prefab' \) -print)
SEEDS_csharp := $(shell find testdata -name '*.cs')
SEEDS_packages := testdata/samples/Packages/manifest.json $(wildcard testdata/samples/Assets/*.meta)
SEEDS_replay := $(wildcard testdata/*.replay.json testdata/*/*.replay.json)
SEEDS_recording := testdata/samples/harbour.jsonl
SEEDS_triangles := $(SEEDS_gltf) $(wildcard testdata/samples/project/art/*.glb)
SEEDS_review := $(wildcard testdata/*/*.report.json testdata/*/*.baseline.json) $(BAKED_SEEDS:.bin=.report.json)
SEEDS_versions := $(wildcard testdata/samples/yard.* testdata/samples/Assets/*.unity)
SEEDS_blob := $(wildcard testdata/*/*.bin) $(BAKED_SEEDS)

.PHONY: fuzz
fuzz: $(BAKED_SEEDS) ## fuzz each reader for FUZZ_SECONDS (300); ONLY='scene blob' runs some
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/fuzz ASSERTIONS=on CC=$(FUZZ_CC) CFLAGS='$(FUZZ_FLAGS)' \
		$(patsubst %,$(BUILD)/fuzz/fuzz-%,$(or $(ONLY),$(FUZZ_TARGETS)))
	@$(foreach target,$(or $(ONLY),$(FUZZ_TARGETS)), \
		sh tests/fuzz/run.sh $(BUILD)/fuzz $(target) $(FUZZ_SECONDS) $(SEEDS_$(target)) &&) true

$(BUILD)/seeds/%.bin: testdata/%.json $(BUILD)/bake
	@mkdir -p $(@D)
	@$(BUILD)/bake -q $< -o $@

FUZZ_SHARED := $(BUILD)/tests/fuzz/harness.o $(BUILD)/tests/robustness/blob_walk.o $(BUILD)/tests/robustness/runtime_walk.o \
	$(BUILD)/tests/unity/same_yaml.o
.SECONDARY: $(FUZZ_SHARED) $(FUZZ_TARGETS:%=$(BUILD)/tests/fuzz/%.o)
$(FUZZ_TARGETS:%=$(BUILD)/fuzz-%): $(BUILD)/fuzz-%: $(BUILD)/tests/fuzz/%.o $(FUZZ_SHARED) $(BUILD)/callable.a
	@echo "  LINK $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) -fsanitize=fuzzer -Wl,--wrap=fsync -o $@ $^ $(LIBS)

-include $(wildcard $(BUILD)/tests/fuzz/*.d)
