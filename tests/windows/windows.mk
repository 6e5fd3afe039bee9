# The suites, still running on Linux, with bake.exe under Wine as the program that they call.

# Those that go through the program, and so through the system. Most others call bake's functions.
WINDOWS_SUITES := same_as_native repeatable codes diff_project check_revisions check check_output baseline \
	diff_cases explain plugins watch outputs options depfile header init assets project_file project_targets \
	unity_links unity_bakers replays recordings simulate simulation_cases levels view harbour
WINE_BUILD := $(abspath $(WINDOWS)/test)

.PHONY: test-windows windows-test-files
test-windows: native-tests ## run the end-to-end tests with bake.exe, under Wine; SUITE=name runs one suite
	+@$(MAKE) --no-print-directory install-windows PREFIX=$(WINE_BUILD)/installed
	+@$(MAKE_WINDOWS) windows-test-files
	@{ $(if $(SUITE),echo $(SUITE),$(BUILD)/test/bake-tests --list | grep ^windows_; echo $(WINDOWS_SUITES)); } | \
		BAKE_WINDOWS_PREFIX=$(WINE_BUILD)/installed MINGW=$(MINGW) \
		tests/windows/with_wine.sh $(WINE_BUILD) $(call run_suites_on,$(WINE_BUILD),windows)

ifeq ($(PLATFORM),windows)
# Plugins keep the names that they have on Linux, which Windows does not mind.
WINDOWS_PLUGINS := $(TEST_PLUGINS:$(BUILD)/%=$(BUILD)/test/%)
windows-test-files: $(WINDOWS_PLUGINS) $(addprefix $(BUILD)/test/,bake cc c++ \
	$(patsubst %.c,%.exe,$(notdir $(wildcard tests/windows/programs/*.c))))

$(BUILD)/test/bake: tests/windows/bake.sh
$(BUILD)/test/cc $(BUILD)/test/c++: tests/windows/cc.sh
$(addprefix $(BUILD)/test/,bake cc c++):
	@install -D $< $@

$(BUILD)/test/plugins/%.so: %.c $(HEADERS) $(BUILD)/libbake-plugin.a
	@mkdir -p $(@D)
	@echo "  CC $<"
	@$(CC) -std=c11 -Iinclude -Wall -Wextra -Wpedantic $(CFLAGS) -shared -o $@ $< -L$(BUILD) -lbake-plugin

$(BUILD)/test/%.exe: tests/windows/programs/%.c
	@mkdir -p $(@D)
	@echo "  CC $<"
	@$(CC) $(WINDOWS_LANGUAGE) -Wall -Wextra $(CFLAGS) $(WIDE_MAIN) -o $@ $^

$(BUILD)/test/git.exe $(BUILD)/test/hold.exe: private WIDE_MAIN := -municode
$(BUILD)/test/os_checks.exe: $(filter $(BUILD)/src/os/%,$(OBJECTS))
endif
