# The suites, still running on Linux, with bake.exe under Wine as the program that they call.

# Those that mostly call the program. The others would only repeat what `make test` has done.
WINDOWS_SUITES := repeatable
WINE_BUILD := $(abspath $(WINDOWS)/test)

.PHONY: test-windows windows-test-files
test-windows: ## run the end-to-end tests with bake.exe, under Wine; SUITE=name runs one suite
	+@$(MAKE) --no-print-directory BUILD=$(BUILD)/test ASSERTIONS=on $(BUILD)/test/bake $(BUILD)/test/bake-tests
	+@$(MAKE) --no-print-directory install-windows PREFIX=$(WINE_BUILD)/installed
	+@$(MAKE_WINDOWS) windows-test-files
	@{ echo $(or $(SUITE),$(WINDOWS_SUITES)); $(if $(SUITE),,$(BUILD)/test/bake-tests --list | grep $(WINE_ONLY);) } | \
		BAKE_WINDOWS_PREFIX=$(WINE_BUILD)/installed BAKE_NATIVE=$(abspath $(BUILD)/test/bake) MINGW=$(MINGW) \
		BAKE_LEFT_OUT="$$(sed 's/#.*//' tests/windows/left_out.txt)" \
		tests/windows/with_wine.sh $(WINE_BUILD) $(call run_suites,$(BUILD)/test/bake-tests,$(WINE_BUILD))

ifeq ($(PLATFORM),windows)
# Plugins keep the names that they have on Linux, which Windows does not mind.
WINDOWS_PLUGINS := $(TEST_PLUGINS:$(BUILD)/%=$(BUILD)/test/%)
windows-test-files: $(WINDOWS_PLUGINS) $(addprefix $(BUILD)/test/,bake cc \
	$(patsubst %.c,%.exe,$(notdir $(wildcard tests/windows/programs/*.c))))

$(BUILD)/test/bake $(BUILD)/test/cc: $(BUILD)/test/%: tests/windows/%.sh
	@install -D $< $@

$(BUILD)/test/plugins/%.so: %.c $(HEADERS) $(BUILD)/libbake-plugin.a
	@mkdir -p $(@D)
	@echo "  CC $<"
	@$(CC) -std=c11 -Iinclude -Wall -Wextra -Wpedantic $(CFLAGS) -shared -o $@ $< -L$(BUILD) -lbake-plugin

$(BUILD)/test/%.exe: tests/windows/programs/%.c
	@mkdir -p $(@D)
	@echo "  CC $<"
	@$(CC) $(WINDOWS_LANGUAGE) -Wall -Wextra $(CFLAGS) -municode -o $@ $<
endif
