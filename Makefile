# `make help` lists the targets.

PREFIX ?= /usr/local
BUILD ?= build
CFLAGS ?= -O3 -g
# Assertions are on in the builds that test and lint, and off in the one that is installed.
ASSERTIONS ?= off
# Which files of src/os/ to build: linux, posix, or windows, which `make windows` sets.
PLATFORM ?= $(if $(filter Linux,$(shell uname)),linux,posix)
PKG_CONFIG ?= pkg-config
PYTHON ?= $(firstword $(wildcard /usr/bin/python3) python3)
VERSION := $(shell sed -En 's/^.define BAKE_VERSION_(MAJOR|MINOR|PATCH) //p' include/bake/blob.h | paste -sd.)

LIBRARIES := libcjson cglm libxxhash yaml-0.1 ode lua5.4
BUILD_PACKAGES := gcc libc6-dev pkg-config libcjson-dev libcglm-dev libxxhash-dev libyaml-dev libode-dev liblua5.4-dev \
	libmeshoptimizer-dev lowdown
TEST_PACKAGES := check python3 python3-jsonschema g++ cmake ninja-build git zsh locales
CLANG_PACKAGES := clang libclang-rt-dev
LINT_PACKAGES := clang-format clang-tidy mypy flake8 lua-check shellcheck mandoc node-typescript eslint tidy node-css-tree
BROWSER_PACKAGES := chromium chromium-driver firefox-esr python3-selenium fonts-dejavu-core
BENCH_PACKAGES := gltfpack
ABI_PACKAGES := abigail-tools
WINDOWS_PACKAGES := g++-mingw-w64-x86-64-win32 dpkg-dev
WINE_PACKAGES := wine wine64 eatmydata
ARM_PACKAGES := gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user

WARNINGS := -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes \
	-Wvla -Wformat=2 -Wundef
ASSERTION_FLAGS = $(if $(filter on,$(ASSERTIONS)),,-DNDEBUG)
# Without -ffp-contract=off, a compiler may fuse operations and change the output's last bits.
LANGUAGE = -std=c11 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -ffp-contract=off -fno-math-errno -pthread \
	$(ASSERTION_FLAGS) -Iinclude -Isrc -I$(BUILD)/src $(LIBRARY_CFLAGS)
LIBRARY_CFLAGS := $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(LIBRARIES) 2>/dev/null))
LIBS = $(shell $(PKG_CONFIG) --libs libcjson yaml-0.1 ode lua5.4) -lmeshoptimizer -lm -ldl -pthread
SANITIZE := -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer

NOT_FOR_linux := src/os/windows/% src/os/posix/plain.c
NOT_FOR_posix := src/os/windows/% src/os/posix/linux.c
NOT_FOR_windows := src/os/posix/%
SOURCES := $(sort $(filter-out $(NOT_FOR_$(PLATFORM)),$(wildcard src/*/*.c src/*/*/*.c)))
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o)
CORE_OBJECTS := $(filter-out $(BUILD)/src/cli/%,$(OBJECTS))
# Any other file under src/ with one of these endings can be built in: #include "dir/name.ext.inc".
EMBEDDED := $(patsubst %,$(BUILD)/%.inc,$(wildcard $(foreach e,json html css js,src/*/*.$e src/*/*/*.$e)))
TEST_SOURCES := $(sort $(filter-out tests/bench/% tests/fuzz/% tests/programs/%,$(wildcard tests/*/*.c)))
TEST_OBJECTS := $(TEST_SOURCES:%.c=$(BUILD)/%.o)
TEST_FLAGS = -Itests $(shell $(PKG_CONFIG) --cflags check)
C_FILES := $(shell find include src tests -name '*.[ch]')

CORES := $(shell nproc 2>/dev/null || echo 1)
MAKEFLAGS += --no-builtin-rules
ifeq ($(MAKELEVEL),0)
MAKEFLAGS += -j$(CORES)
endif
.DELETE_ON_ERROR:
.PHONY: all help setup libraries demo test native-tests run-tests sanitize lint format clean

.DEFAULT_GOAL := all

# What `setup` installs changes the flags above, so any other goals get a fresh make after it.
GOALS := $(filter-out setup,$(MAKECMDGOALS))
ifneq ($(filter setup,$(MAKECMDGOALS)),)
FOR = $(GOALS)
setup: ## install the missing system packages that the other goals need, or those of FOR
	@sh .ci/setup $(BUILD_PACKAGES) $(if $(filter-out all demo install windows install-windows,$(or $(FOR),test)),$(TEST_PACKAGES)) \
		$(if $(filter fuzz portability test-windows,$(FOR)),$(CLANG_PACKAGES)) \
		$(if $(filter lint format,$(FOR)),$(LINT_PACKAGES)) \
		$(if $(filter windows install-windows test-windows lint,$(FOR)),$(WINDOWS_PACKAGES)) \
		$(if $(filter test-windows,$(FOR)),$(WINE_PACKAGES)) \
		$(if $(filter portability,$(FOR)),$(ARM_PACKAGES)) \
		$(if $(filter test-browser,$(FOR)),$(BROWSER_PACKAGES)) \
		$(if $(filter abi,$(or $(FOR),abi)),$(ABI_PACKAGES)) \
		$(if $(filter bench,$(FOR)),$(BENCH_PACKAGES))
	$(if $(GOALS),@for goal in $(GOALS); do $(MAKE) --no-print-directory $$goal || exit; done)
.PHONY: $(GOALS)
$(GOALS): setup
	@:
else

all: $(BUILD)/bake ## build build/bake

help: ## list the targets
	@grep -h '^[a-z-]*:.*## ' $(MAKEFILE_LIST) | sed 's/:.*## /\t/' | awk -F'\t' '{printf "  %-16s %s\n", $$1, $$2}'

libraries:
	@command -v $(PKG_CONFIG) >/dev/null || { echo "$(PKG_CONFIG) is missing: run 'make setup'" >&2; exit 1; }
	@for library in $(LIBRARIES) $(if $(filter run-%,$(GOALS)),check); do \
		$(PKG_CONFIG) --exists $$library || { echo "the library $$library is missing: run 'make setup'" >&2; missing=1; }; \
	done; exit $${missing:-0}

$(BUILD)/bake: $(OBJECTS)
	@echo "  LINK $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $(OBJECTS) $(LIBS)

$(BUILD)/src/%.o: src/%.c | libraries $(EMBEDDED)
	@mkdir -p $(@D)
	@echo "  CC $<"
	@$(CC) $(LANGUAGE) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

.SECONDARY: $(EMBEDDED)
$(BUILD)/src/%.inc: src/%
	@mkdir -p $(@D)
	@od -An -v -tu1 $< | sed 's/[0-9][0-9]*/&,/g' >$@

demo: $(BUILD)/bake ## check, bake and simulate the example project
	$(BUILD)/bake check --strict --project testdata/town
	$(BUILD)/bake testdata/town/levels/harbour.json -o $(BUILD)/town.bin
	$(BUILD)/bake testdata/town/levels/harbour.json -o $(BUILD)/town-server.bin --target server
	$(BUILD)/bake inspect $(BUILD)/town.bin Ferry/Cabin/Window

$(BUILD)/tests/%.o: tests/%.c | libraries $(EMBEDDED)
	@mkdir -p $(@D)
	@echo "  CC $<"
	@$(CC) $(LANGUAGE) $(TEST_FLAGS) -Wall -Wextra $(CPPFLAGS) $(CFLAGS) -O1 -MMD -MP -c -o $@ $<

$(BUILD)/bake-tests: $(TEST_OBJECTS) $(CORE_OBJECTS)
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $(TEST_OBJECTS) $(CORE_OBJECTS) $(LIBS) $(shell $(PKG_CONFIG) --libs check)

test: ## run the tests, with assertions on; SUITE=name runs one suite
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/test ASSERTIONS=on run-tests

# $(call run_suites,PROGRAM,FOLDER) runs the suites that standard input names, on the bake in FOLDER.
run_suites = env BAKE_BUILD=$(abspath $2) PYTHON=$(PYTHON) CC='$(CC)' xargs -P $(CORES) -n 1 $1
# $(call run_suites_on,FOLDER,PLATFORM) does so with the tests of `make test`, for another platform's bake.
run_suites_on = env BAKE_NATIVE=$(abspath $(BUILD)/test/bake) BAKE_LEFT_OUT="$$(sed -n 's/^$2 //p' tests/support/left_out.txt)" \
	$(call run_suites,$(BUILD)/test/bake-tests,$1)
native-tests:
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/test ASSERTIONS=on $(BUILD)/test/bake $(BUILD)/test/bake-tests

# Some suites are only for a bake of another platform.
run-tests: $(BUILD)/bake $(BUILD)/bake-tests
	@$(if $(SUITE),echo $(SUITE),$(BUILD)/bake-tests --list | grep -vE '^windows_|^same_as_native') | \
		$(call run_suites,$(BUILD)/bake-tests,$(BUILD))

sanitize: ## run the tests under ASan and UBSan
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/sanitize ASSERTIONS=on CFLAGS='$(SANITIZE)' run-tests

lint: lint-c ## check formatting, clang-tidy, warnings as errors, and the other languages
.PHONY: lint-c
lint-c: $(patsubst %,$(BUILD)/lint/%.ok,$(filter %.c,$(C_FILES)))
	clang-format --dry-run --Werror $(C_FILES)
	$(PYTHON) -m flake8 --max-line-length 120 tests
	$(PYTHON) -m mypy --strict --cache-dir $(BUILD)/mypy $(wildcard tests/bench/*.py) tests/bench/growth tests/robustness/coverage.py tests/project/town_art.py tests/gltf/blender_level.py
	luacheck --quiet testdata
	shellcheck .ci/* src/cli/completions/bake.bash $(shell find tests -name '*.sh')
	.ci/layers
	@# A type name that two headers define is an error here.
	printf '#include "%s"\n' $(filter-out src/os/windows/%,$(filter src/%.h,$(C_FILES))) | $(CC) $(LANGUAGE) -I. -fsyntax-only -xc -

# How many states clang's analyzer may explore in one function. Its default, 225000, takes several
# times as long, which CI has no room for.
ANALYZER_NODES ?= 40000

$(BUILD)/lint/%.ok: private ASSERTIONS := on
$(BUILD)/lint/%.ok: % .clang-tidy | libraries $(EMBEDDED)
	@mkdir -p $(@D)
	@echo "  LINT $<"
	@$(CC) $(LANGUAGE) $(TEST_FLAGS) $(if $(filter src/%,$<),$(WARNINGS) -Werror) -O2 -MMD -MP -MT $@ -MF $@.d -S -o /dev/null $<
	@clang-tidy --quiet $< -- $(TIDY_FLAGS) $(LANGUAGE) $(TEST_FLAGS) -Xclang -analyzer-config -Xclang max-nodes=$(ANALYZER_NODES) \
		>$@.log 2>&1 || { cat $@.log; exit 1; }
	@touch $@

format: ## format all C
	clang-format -i $(C_FILES)

clean: ## remove build/
	rm -rf $(BUILD)

-include $(OBJECTS:.o=.d) $(TEST_OBJECTS:.o=.d) $(patsubst %,$(BUILD)/lint/%.ok.d,$(filter %.c,$(C_FILES)))
include $(sort $(wildcard src/*/*.mk tests/*/*.mk))
endif
