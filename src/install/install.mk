# libbake, the manual, and installing.

# flecs's build tool is called bake too: `make install PROGRAM=scenebake` keeps out of its way.
PROGRAM ?= bake
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share
MANDIR ?= $(DATADIR)/man
OBJCOPY ?= objcopy

.PHONY: lib man lint-man install-common install uninstall dist

# The program and the libraries share their objects, at no cost to the program. Only the functions
# marked BAKE_API can be exported.
LANGUAGE += -fPIC -fno-semantic-interposition -fvisibility=hidden -DBAKE_EXPORTS
# Plugins call back into the program.
$(BUILD)/bake $(BUILD)/bake-tests: private LIBS += -Wl,--dynamic-list=src/install/exports.list

# Releases only add to the interface, so this does not follow VERSION.
SONAME := libbake.so.1
LIB_OBJECTS := $(filter-out $(BUILD)/src/sim/% $(BUILD)/src/review/% $(BUILD)/src/watch/% $(BUILD)/src/git/%,$(CORE_OBJECTS))
LIB_REQUIRES := libcjson yaml-0.1 lua5.4
# Those that pkg-config does not know.
LIB_PRIVATE := -lmeshoptimizer -lm -ldl -pthread
LIB_LIBS = $(shell $(PKG_CONFIG) --libs $(LIB_REQUIRES)) $(LIB_PRIVATE)
# What a game needs: bake/blob.h and bake/runtime.h.
READER_OBJECTS := $(filter $(BUILD)/src/blob/% $(BUILD)/src/runtime/%,$(LIB_OBJECTS))
READER_NAMES := bake_blob_* bake_section_* bake_table_* bake_key

lib: $(BUILD)/libbake.a $(BUILD)/libbake.so.$(VERSION) ## build libbake, static and shared

$(BUILD)/libbake.so.$(VERSION): $(LIB_OBJECTS) src/install/libbake.map
	@echo "  LINK $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,-soname,$(SONAME) -Wl,--version-script=src/install/libbake.map \
		-Wl,--no-undefined-version -o $@ $(LIB_OBJECTS) $(LIB_LIBS)

# Each member is linked in advance, so that its inner names can be hidden. The reader is a member of
# its own: a game takes in nothing else. The baker has a hidden copy of blob/, and none of runtime/.
# On Windows it exports every function, and it is by asking for those that it takes the reader in.
$(BUILD)/libbake.a: $(LIB_OBJECTS)
	@echo "  AR $@"
	@$(LD) -r -o $(BUILD)/reader.o $(READER_OBJECTS)
	@$(LD) -r -o $(BUILD)/baker.o $(filter-out $(BUILD)/src/runtime/%,$^)
	@$(OBJCOPY) -w -G 'bake_*' $(BUILD)/reader.o
	@$(OBJCOPY) -w $(READER_NAMES:%=-G '!%') -G 'bake_*' $(BUILD)/baker.o
	@rm -f $@ && $(AR) rcsD $@ $(BUILD)/reader.o $(BUILD)/baker.o

PAGES := $(patsubst man/%.md,%,$(wildcard man/*.[1-8].md))
page_section = $(subst .,,$(suffix $1))
page_path = $(MANDIR)/man$(call page_section,$1)/$(patsubst bake.1,$(PROGRAM).1,$1)

man: $(PAGES:%=$(BUILD)/man/%) ## build the man pages

# Links between pages are for the web. lowdown's font for code is not one that man has.
$(BUILD)/man/%: man/%.md man/terminal.awk include/bake/blob.h
	@command -v lowdown >/dev/null || { echo "lowdown is missing: run 'make setup'" >&2; exit 1; }
	@mkdir -p $(@D)
	@echo "  MAN $@"
	@sed -E 's/\[([^]]*)\]\([a-z0-9.-]*\.md[^)]*\)/\1/g' $< | lowdown -s -Tman --out-no-smarty --parse-no-super -o $@.raw \
		-M title=$(shell echo $(basename $*) | tr a-z A-Z) -M section=$(call page_section,$*) \
		-M source='bake $(VERSION)' -M date=$$(date -u -d @$${SOURCE_DATE_EPOCH:-$$(date +%s)} +%F)
	@sed 's/\\fC/\\fB/g' $@.raw | awk -f man/terminal.awk >$@

lint: lint-man
lint-man: man
	mandoc -Tlint -W warning $(PAGES:%=$(BUILD)/man/%)

HEADERS := $(wildcard include/bake/*.h)
SCHEMAS := $(wildcard schemas/*.json)
EXAMPLES := $(patsubst tests/programs/%,%,$(wildcard tests/programs/examples/*.* tests/programs/examples/*/*))
CMAKE_FILES := $(notdir $(wildcard src/install/cmake/*))
COMPLETIONS := $(wildcard src/cli/completions/*)
RENAME = sed -E 's/_bake/_$(PROGRAM)/g; /^(.compdef|complete) /s/ bake( |$$)/ $(PROGRAM)\1/'
completion_path = $(DATADIR)/$(if $(filter %.bash,$1),bash-completion/completions/$(PROGRAM),$(if \
	$(filter %.fish,$1),fish/vendor_completions.d/$(PROGRAM).fish,zsh/site-functions/_$(PROGRAM)))

from_libdir = $(shell realpath -ms --relative-to='$(LIBDIR)' '$1')
FILL_IN = sed $(foreach name,VERSION PROGRAM SONAME LIB_REQUIRES LIB_PRIVATE LIB_LIBS,-e 's|@$(name)@|$($(name))|g') \
	$(foreach name,BINDIR INCLUDEDIR,-e 's|@$(name)@|$(call from_libdir,$($(name)))|g')

# Ends a command, so that $(foreach) can make one for each file.
define newline


endef

# $(call put,MODE,FILE,TARGET)
put = install -D -m $1 $2 '$(DESTDIR)$3'$(newline)

# What is the same on every platform.
install-common:
	@$(foreach f,$(HEADERS),$(call put,644,$f,$(INCLUDEDIR)/bake/$(notdir $f)))
	@$(foreach f,$(SCHEMAS),$(call put,644,$f,$(DATADIR)/bake/$f))
	@$(foreach f,$(EXAMPLES),$(call put,644,tests/programs/$f,$(DATADIR)/bake/$f))
	@$(foreach f,$(CMAKE_FILES),$(FILL_IN) src/install/cmake/$f | \
		$(call put,644,/dev/stdin,$(LIBDIR)/cmake/bake/$f))

install: $(BUILD)/bake lib man install-common ## install under PREFIX; DESTDIR stages; PROGRAM renames the program
	@$(call put,755,$(BUILD)/bake,$(BINDIR)/$(PROGRAM))
	@$(call put,644,$(BUILD)/libbake.a,$(LIBDIR)/libbake.a)
	@$(call put,755,$(BUILD)/libbake.so.$(VERSION),$(LIBDIR)/libbake.so.$(VERSION))
	@ln -sf libbake.so.$(VERSION) '$(DESTDIR)$(LIBDIR)/$(SONAME)'
	@ln -sf $(SONAME) '$(DESTDIR)$(LIBDIR)/libbake.so'
	@$(foreach p,$(PAGES),$(call put,644,$(BUILD)/man/$p,$(call page_path,$p)))
	@$(foreach f,$(COMPLETIONS),$(RENAME) $f | \
		$(call put,644,/dev/stdin,$(call completion_path,$f)))
	@{ printf '%s\n' 'prefix=$(PREFIX)' 'libdir=$(LIBDIR)' 'includedir=$(INCLUDEDIR)' 'datadir=$(DATADIR)' \
		'program=$(BINDIR)/$(PROGRAM)' | sed 's/ /\\ /g; 2,$$s|=$(PREFIX)/|=$${prefix}/|'; \
		$(FILL_IN) src/install/bake.pc.in; } | \
		$(call put,644,/dev/stdin,$(LIBDIR)/pkgconfig/bake.pc)
	@echo 'installed $(DESTDIR)$(BINDIR)/$(PROGRAM)'

uninstall: ## remove what install made, given the same variables
	@rm -f '$(DESTDIR)$(BINDIR)/$(PROGRAM)' \
		$(foreach f,libbake.a libbake.so $(SONAME) libbake.so.$(VERSION) pkgconfig/bake.pc,'$(DESTDIR)$(LIBDIR)/$f') \
		$(foreach f,$(HEADERS),'$(DESTDIR)$(INCLUDEDIR)/bake/$(notdir $f)') \
		$(foreach f,$(SCHEMAS),'$(DESTDIR)$(DATADIR)/bake/$f') \
		$(foreach f,$(EXAMPLES),'$(DESTDIR)$(DATADIR)/bake/$f') \
		$(foreach f,$(CMAKE_FILES),'$(DESTDIR)$(LIBDIR)/cmake/bake/$f') \
		$(foreach p,$(PAGES),'$(DESTDIR)$(call page_path,$p)') \
		$(foreach f,$(COMPLETIONS),'$(DESTDIR)$(call completion_path,$f)')
	@rmdir '$(DESTDIR)$(INCLUDEDIR)/bake' '$(DESTDIR)$(LIBDIR)/cmake/bake' \
		$(foreach d,bake/schemas bake/examples/forts bake/examples bake,'$(DESTDIR)$(DATADIR)/$d') 2>/dev/null || true

DIST_FILES := $(wildcard Makefile README.md LICENSE src include schemas testdata tests man \
	.ci .clang-format .clang-tidy .gitattributes .gitignore .luacheckrc)

# The same files give the same bytes.
dist: ## make build/bake-VERSION.tar.gz
	@mkdir -p $(BUILD)
	@tar -cf $(BUILD)/bake-$(VERSION).tar --sort=name --owner=0 --group=0 --numeric-owner --mode=go=rX,u+rw \
		--mtime=@$${SOURCE_DATE_EPOCH:-946684800} --exclude=__pycache__ --exclude=.mypy_cache \
		--transform='s,^,bake-$(VERSION)/,S' $(DIST_FILES)
	@gzip -9nf $(BUILD)/bake-$(VERSION).tar
	@echo $(BUILD)/bake-$(VERSION).tar.gz
