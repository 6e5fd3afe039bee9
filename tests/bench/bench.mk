.PHONY: bench
bench: $(BUILD)/bake $(BUILD)/bench-load $(BUILD)/bench-lines $(BUILD)/bench-tick ## run the benchmarks; ONLY='peer threads' runs some
	@$(PYTHON) -B tests/bench/bench.py $(BUILD) $(if $(ONLY),--only $(ONLY)) $(if $(UNITY_PROJECT),--unity-project '$(UNITY_PROJECT)')

$(BUILD)/bench-load $(BUILD)/bench-lines: $(BUILD)/bench-%: tests/bench/%.c $(filter $(patsubst %,$(BUILD)/src/%,os/% base/% blob/% input/disk.o),$(OBJECTS))
	@echo "  LINK $@"
	@$(CC) $(LANGUAGE) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)
