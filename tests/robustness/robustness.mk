# The whole program, with its main called bake_main.
$(BUILD)/callable.a: $(OBJECTS)
	@$(CC) $(LANGUAGE) $(CPPFLAGS) $(CFLAGS) -Dmain=bake_main -c -o $(BUILD)/bake_main.o src/cli/main.c
	@rm -f $@
	@$(AR) qcsT $@ $(BUILD)/bake_main.o $(filter-out %/cli/main.o,$(OBJECTS))

# libyaml is linked statically where it can be, so that its allocations are failed too.
SWEEP_LIBS = $(wildcard $(shell $(PKG_CONFIG) --variable=libdir yaml-0.1)/libyaml.a) $(LIBS)
SWEEP_WRAPPED := malloc calloc realloc strdup free mmap mmap64 pthread_create fsync os_write

run-tests: $(BUILD)/bake-sweep
$(BUILD)/bake-sweep: tests/programs/sweep.c tests/programs/sweep_faults.c $(BUILD)/callable.a
	@echo "  LINK $@"
	@$(CC) $(LANGUAGE) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) $(SWEEP_WRAPPED:%=-Wl,--wrap=%) -o $@ $^ $(SWEEP_LIBS)

.PHONY: coverage
coverage: ## run the tests, and report the lines of src/ that they reach
	@find $(BUILD)/coverage -name '*.gcda' -delete 2>/dev/null || true
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/coverage CC=gcc CFLAGS='-O0 -g --coverage' ASSERTIONS=on run-tests
	@$(PYTHON) tests/robustness/coverage.py $(BUILD)/coverage
