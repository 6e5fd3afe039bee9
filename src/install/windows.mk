# bake for 64-bit Windows, cross-built with MinGW. A second make does the work, with PLATFORM=windows.

MINGW ?= x86_64-w64-mingw32-
WINDOWS := $(BUILD)/windows
MAKE_WINDOWS = $(MAKE) --no-print-directory PLATFORM=windows BUILD=$(WINDOWS) CC=$(MINGW)gcc CXX=$(MINGW)g++ \
	AR=$(MINGW)ar LD=$(MINGW)ld OBJCOPY=$(MINGW)objcopy
# With _GNU_SOURCE, printf and strtod are MinGW's own, which round as glibc's do. Microsoft's do not.
WINDOWS_LANGUAGE := -std=c11 -D_GNU_SOURCE -D_WIN32_WINNT=0x0A00 -ffp-contract=off -fno-math-errno \
	-Iinclude -Isrc -isystem src/os/windows/include

ifneq ($(PLATFORM),windows)
WINDOWS_LINT := $(patsubst %,$(BUILD)/lint/%.ok,$(wildcard src/os/windows/*.c tests/windows/programs/*.c))
$(WINDOWS_LINT): private CC := $(MINGW)gcc
$(WINDOWS_LINT): private LANGUAGE := $(WINDOWS_LANGUAGE)
$(WINDOWS_LINT): private TIDY_FLAGS := --target=$(MINGW:-=)

.PHONY: windows install-windows
windows: $(WINDOWS)/sources/.fetched ## cross-build bake.exe and the libraries, in build/windows
	+@$(MAKE_WINDOWS) windows-files

install-windows: $(WINDOWS)/sources/.fetched ## put those, the headers and the CMake package under PREFIX
	+@$(MAKE_WINDOWS) install-windows-files

$(WINDOWS)/sources/.fetched:
	@command -v $(MINGW)g++ >/dev/null || { echo "$(MINGW)g++ is missing: run 'make setup windows'" >&2; exit 1; }
	@echo "  FETCH $(@D)"
	@.ci/fetch $(@D) source cjson libyaml lua5.4 meshoptimizer ode
	@touch $@
else

# ---- The libraries that bake uses, from their sources

FROM := $(BUILD)/sources
LIBRARY_OPTIMISATION ?= -O2
LIBRARY_FLAGS := $(LIBRARY_OPTIMISATION) -mcmodel=small -D__USE_MINGW_ANSI_STDIO -DNDEBUG -w
# Left out are Lua's programs and the modules that expressions may not use.
LUA_UNUSED := lua luac linit lcorolib ldblib liolib loadlib loslib
LIBRARY_SOURCES := $(FROM)/cjson/cJSON.c $(wildcard $(FROM)/libyaml/src/*.c) \
	$(filter-out $(LUA_UNUSED:%=\%/%.c),$(wildcard $(FROM)/lua5.4/src/*.c)) \
	$(patsubst %,$(FROM)/meshoptimizer/src/%.cpp,indexcodec vertexcodec vertexfilter)
LIBRARY_OBJECTS := $(addsuffix .o,$(basename $(LIBRARY_SOURCES)))
# These are the same on every platform. Of cglm and xxHash, bake uses nothing else.
HOST_HEADERS := $(addprefix $(BUILD)/include/,cglm xxhash.h ode)
LIBRARY_HEADERS := -DCJSON_HIDE_SYMBOLS -DYAML_DECLARE_STATIC $(addprefix -isystem ,$(BUILD)/include \
	$(addprefix $(FROM)/,cjson libyaml/include lua5.4/src meshoptimizer/src))

$(FROM)/%.o: $(FROM)/%.c
	@echo "  CC $<"
	@$(CC) $(LIBRARY_FLAGS) $(LIBRARY_HEADERS) -c -o $@ $<

$(FROM)/%.o: $(FROM)/%.cpp
	@echo "  CXX $<"
	@$(CXX) $(LIBRARY_FLAGS) -c -o $@ $<

# Only yaml_get_version reads these, and bake does not call it.
$(FROM)/libyaml/src/api.o: private LIBRARY_FLAGS += -DYAML_VERSION_STRING='""' $(patsubst %,-DYAML_VERSION_%=0,MAJOR MINOR PATCH)

# ODE, as Debian configures it, but for libccd, which is for shapes that bake does not use.
ODE := $(FROM)/ode
ODE_SOURCES := $(filter-out %/collision_libccd.cpp, \
	$(wildcard $(patsubst %,$(ODE)/%/*.cpp,ode/src ode/src/joints OPCODE OPCODE/Ice ou/src/ou)))
ODE_OBJECTS := $(ODE_SOURCES:.cpp=.o)
ODE_FLAGS := -DdNODEBUG -DdTRIMESH_ENABLED -DdTRIMESH_OPCODE -DdOU_ENABLED -DdATOMICS_ENABLED -D_USE_MATH_DEFINES \
	-D_OU_NAMESPACE=odeou -D_OU_TARGET_OS=_OU_TARGET_OS_WINDOWS -D_OU_FEATURE_SET=_OU_FEATURE_SET_ATOMICS \
	-I$(BUILD)/include $(addprefix -I$(ODE)/,ode/src OPCODE OPCODE/Ice ou/include)

$(ODE_OBJECTS): private LIBRARY_FLAGS += $(ODE_FLAGS) -include $(ODE)/first.h
$(ODE_OBJECTS): $(ODE)/first.h.gch $(ODE)/ode/src/config.h | $(HOST_HEADERS)

$(ODE)/first.h.gch: src/os/windows/ode_prelude.h
	@cp $< $(basename $@)
	@$(CXX) $(LIBRARY_FLAGS) $(ODE_FLAGS) -x c++-header -o $@ $(basename $@)

$(ODE)/ode/src/config.h: $(ODE)/config.h.cmake.in
	@sed -E 's/cmakedefine (HAVE_(_*ISNANF?|(INTTYPES|MALLOC|STDINT)_H) )/define \1/; /cmakedefine/d' $< >$@

$(HOST_HEADERS):
	@mkdir -p $(@D)
	@ln -s $(shell $(PKG_CONFIG) --variable=includedir ode)/$(@F) $@

$(OBJECTS): | $(HOST_HEADERS)

# ---- bake itself

# In the default code model, objects refer to data through shared sections, which objcopy cannot hide.
LANGUAGE = $(WINDOWS_LANGUAGE) -mcmodel=small $(ASSERTION_FLAGS) -I$(BUILD)/src $(LIBRARY_HEADERS)
EXPORTS := $(BUILD)/src/install/windows_exports.o
# With no time in them, the same sources give the same files.
LINK_WINDOWS = $(CFLAGS) $(LDFLAGS) -static -Wl,--no-insert-timestamp
WINDOWS_PROGRAMS := bake.exe libbake.dll
WINDOWS_LIBRARIES := libbake.a libbake.dll.a libbake-plugin.a

.PHONY: windows-files install-windows-files
windows-files: $(addprefix $(BUILD)/,$(WINDOWS_PROGRAMS) $(WINDOWS_LIBRARIES))

$(BUILD)/src/install/functions.inc: src/install/libbake.map
	@mkdir -p $(@D)
	@sed -n 's/^ *\(bake_[a-z0-9_]*\);/function \1/p' $< >$@

$(BUILD)/src/%.o: src/%.S $(BUILD)/src/install/functions.inc
	@$(CC) -I$(BUILD)/src -c -o $@ $<

# Windows would give the main thread a stack of 2 MiB, and bake's limits assume the 8 of Linux.
$(BUILD)/bake.exe: $(OBJECTS) $(EXPORTS) $(LIBRARY_OBJECTS) $(ODE_OBJECTS)
	@echo "  LINK $@"
	@$(CXX) $(LINK_WINDOWS) -Wl,--stack,0x800000 -o $@ $^

$(BUILD)/libbake.dll $(BUILD)/libbake.dll.a &: $(LIB_OBJECTS) $(EXPORTS) $(LIBRARY_OBJECTS)
	@echo "  LINK $(BUILD)/libbake.dll"
	@$(CC) $(LINK_WINDOWS) -shared -Wl,--out-implib,$(BUILD)/libbake.dll.a -o $(BUILD)/libbake.dll $^

$(BUILD)/libbake.a: $(EXPORTS) $(LIBRARY_OBJECTS)

$(BUILD)/libbake-plugin.a: $(BUILD)/src/install/windows_plugin.o
	@echo "  AR $@"
	@rm -f $@ && $(AR) rcsD $@ $^

install-windows-files: windows-files install-common
	@$(foreach f,$(WINDOWS_PROGRAMS),$(call put,755,$(BUILD)/$f,$(BINDIR)/$(f:bake.exe=$(PROGRAM).exe)))
	@$(foreach f,$(WINDOWS_LIBRARIES),$(call put,644,$(BUILD)/$f,$(LIBDIR)/$f))
	@echo 'installed $(DESTDIR)$(BINDIR)/$(PROGRAM).exe'
endif
