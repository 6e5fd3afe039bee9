# $(call repeat_with,FOLDER,VARIABLES) makes another build, with only the tests that it needs.
repeat_with = $(MAKE) --no-print-directory BUILD=$1 $2 TEST_SOURCES='$(wildcard tests/support/*.c) tests/repeatable/repeatable.c' run-repeatable

# Those in which the two kinds of POSIX build take different ways.
POSIX_SUITES := same_as_native watch outputs output_targets writes check_revisions

.PHONY: portability run-repeatable portability-posix portability-arm
portability: ## check that other compilers, plain POSIX and AArch64 give the same bytes, and run TSan
	+@$(call repeat_with,$(BUILD))
	+@$(call repeat_with,$(BUILD)/clang,ASSERTIONS=on CC=clang CFLAGS='-O2 -march=native')
	+@TSAN_OPTIONS=exitcode=99 $(call repeat_with,$(BUILD)/threads,ASSERTIONS=on CC=clang CFLAGS='-O1 -g -fsanitize=thread')
	+@$(MAKE) --no-print-directory portability-posix
	+@$(MAKE) --no-print-directory portability-arm

run-repeatable: $(BUILD)/bake $(BUILD)/bake-tests
	@echo repeatable | $(call run_suites,$(BUILD)/bake-tests,$(BUILD))

# No vector code, and no call that only Linux has.
portability-posix: native-tests
	+@$(call repeat_with,$(BUILD)/posix,ASSERTIONS=on PLATFORM=posix CFLAGS='-O0 -DBAKE_PORTABLE')
	@echo $(POSIX_SUITES) | $(call run_suites_on,$(BUILD)/posix,posix)

ifeq ($(PLATFORM),posix)
# glibc then declares none of its own extensions.
$(BUILD)/src/os/%.o: private CPPFLAGS += -U_GNU_SOURCE -D_DEFAULT_SOURCE -Werror=implicit-function-declaration
endif

# AArch64, with Debian's own libraries for it. -fexpensive-optimizations is the part of -O2 that would
# fuse multiplications with additions.
ARM := $(abspath $(BUILD)/arm)
ARM_LIBRARIES := $(ARM)/root/usr/lib/aarch64-linux-gnu

portability-arm: native-tests $(ARM)/emulated/bake
	+@$(MAKE) --no-print-directory BUILD=$(BUILD)/arm ASSERTIONS=on CC=aarch64-linux-gnu-gcc CFLAGS='-O1 -fexpensive-optimizations' \
		CPPFLAGS='-isystem $(ARM)/root/usr/include/aarch64-linux-gnu' LDFLAGS='-L$(ARM_LIBRARIES) -Wl,-rpath-link,$(ARM_LIBRARIES)' all
	@echo repeatable same_as_native | $(call run_suites_on,$(ARM)/emulated,arm)

$(ARM)/emulated/bake:
	@echo "  FETCH $(BUILD)/arm/root"
	@.ci/fetch $(ARM)/root arm64 libcjson-dev libcjson1 libyaml-dev libyaml-0-2 liblua5.4-dev liblua5.4-0 \
		libode-dev libode8 libccd2 libmeshoptimizer-dev libmeshoptimizer2d libstdc++6 libgcc-s1 libc6
	@mkdir -p $(@D)
	@printf '#!/bin/sh\nexec qemu-aarch64 -L %s %s "$$@"\n' $(ARM)/root $(ARM)/bake >$@
	@chmod +x $@
