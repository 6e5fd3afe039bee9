# `bake help CODE` shows the input that the tests use to raise the code.
CODE_EXAMPLES := $(sort $(wildcard testdata/diagnostics/*.*))

$(BUILD)/src/cli/help.o $(BUILD)/lint/src/cli/help.c.ok: $(BUILD)/src/cli/examples.inc

$(BUILD)/src/cli/examples.inc: $(CODE_EXAMPLES) testdata/diagnostics
	@mkdir -p $(@D)
	@for file in $(CODE_EXAMPLES); do \
		echo "{\"$${file##*/}\", (const unsigned char[]){"; od -An -v -tu1 $$file; echo "0}},"; \
	done | sed '/^ /s/[0-9][0-9]*/&,/g' >$@
