# This shares the objects of the release build, which `make portability` has compiled in CI.
.PHONY: abi
abi: $(BUILD)/libbake.so.$(VERSION) ## compare the library and its headers with the first release's
	@CC='$(CC)' tests/install/abi.sh $< include
