# The plugins that the tests load, built as a user would build them.
TEST_PLUGINS := $(addprefix $(BUILD)/plugins/,tag.so route.so probe.so facts.so codes.so)
run-tests: $(TEST_PLUGINS)

vpath %.c tests/programs tests/programs/examples
$(BUILD)/plugins/%.so: %.c $(wildcard include/bake/*.h)
	@mkdir -p $(@D)
	@echo "  CC $<"
	@$(CC) -std=c11 -Iinclude -Wall -Wextra -Wpedantic $(CFLAGS) -shared -fPIC -o $@ $<

# The example game includes a header that bake writes.
$(BUILD)/examples/components.h: tests/programs/examples/patrol.json $(BUILD)/plugins/route.so $(BUILD)/bake
	@mkdir -p $(@D)
	@$(BUILD)/bake header $< --plugin $(BUILD)/plugins/route.so -o $@
$(BUILD)/lint/tests/programs/examples/game.c.ok: $(BUILD)/examples/components.h
$(BUILD)/lint/tests/programs/examples/game.c.ok: private TEST_FLAGS += -isystem $(BUILD)/examples

$(BUILD)/examples/forts/components.h: $(wildcard tests/programs/examples/forts/*.json) $(BUILD)/bake
	@mkdir -p $(@D)
	@$(BUILD)/bake header tests/programs/examples/forts/level.json -o $@
$(BUILD)/lint/tests/programs/examples/forts/forts.c.ok: $(BUILD)/examples/forts/components.h
$(BUILD)/lint/tests/programs/examples/forts/forts.c.ok: private TEST_FLAGS += -isystem $(BUILD)/examples/forts

# The examples of the plugin diagnostics compile a plugin as if bake were installed.
run-tests: export CPATH := $(abspath include)$(if $(CPATH),:$(CPATH))

# Plugins and programs as a user of the first release has them: compiled with its headers, and
# linked against a libbake.so.1 that has its symbols, which carry no version.
V1 := $(BUILD)/v1
V1_COMPILE = $(CC) -std=c11 -Itestdata/v1/include -Wall -Wextra -Wpedantic $(CFLAGS)
run-tests: $(addprefix $(V1)/,tag.so route.so probe.so game tool) $(BUILD)/$(SONAME)

$(V1)/%.so: %.c
	@mkdir -p $(@D)
	@echo "  CC $< (v1)"
	@$(V1_COMPILE) -shared -fPIC -o $@ $<

$(V1)/game $(V1)/tool: $(V1)/%: %.c $(V1)/symbols/libbake.so
	@echo "  CC $< (v1)"
	@$(V1_COMPILE) $(LDFLAGS) -o $@ $^

# Only the linker reads this one. The programs run with today's library.
$(V1)/symbols/libbake.so: testdata/v1/libbake.abi
	@mkdir -p $(@D)
	@sed -n "s/.*<elf-symbol name='\([^']*\)'.*/void \1(void) {}/p" $< | \
		$(CC) -shared -fPIC -Wl,-soname,libbake.so.1 -o $@ -x c -

$(BUILD)/$(SONAME): $(BUILD)/libbake.so.$(VERSION)
	@ln -sf $(<F) $@
