# The plugins that the tests load, built as a user would build them.
TEST_PLUGINS := $(addprefix $(BUILD)/plugins/,tag.so route.so probe.so facts.so)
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

# The examples of the plugin diagnostics compile a plugin as if bake were installed.
run-tests: export CPATH := $(abspath include)$(if $(CPATH),:$(CPATH))
