.PHONY: demo-replay
demo: demo-replay
demo-replay: $(BUILD)/bake
	$(BUILD)/bake simulate testdata/harbour.json testdata/harbour.replay.json

$(BUILD)/bench-tick: tests/programs/bench_tick.c $(CORE_OBJECTS)
	@echo "  LINK $@"
	@$(CC) $(LANGUAGE) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)
