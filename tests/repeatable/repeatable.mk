# $(1) names the build, $(2) is its compiler and $(3) its flags.
repeat_with = $(MAKE) --no-print-directory BUILD=$(BUILD)/$(1) CC=$(2) CFLAGS='$(3)' ASSERTIONS=on run-tests SUITE=repeatable

.PHONY: portability
portability: ## check that the release build, clang, this CPU's own instructions and no vector code give the same bytes, and run TSan
	+@$(MAKE) --no-print-directory run-tests SUITE=repeatable
	+@$(call repeat_with,clang,clang,-O2 -march=native)
	+@$(call repeat_with,portable,$(CC),-O0 -DBAKE_PORTABLE)
	+@TSAN_OPTIONS=exitcode=99 $(call repeat_with,threads,clang,-O1 -g -fsanitize=thread)
