// Finding an asset's file by the names that its folders list, so that letter case counts on every
// file system.
#include "assets/assets.h"
#include "base/hash.h"
#include "diag/suggest.h"
#include "input/parse.h"

// A search for a near name goes through a whole folder, so only the first faults get one.
enum { MOST_SEARCHES = 64 };

typedef struct FolderListing {
    FolderEntries entries;
    Map by_name, by_folded_name; // from hashes to entries
} FolderListing;

static uint64_t hash_folded(const char *name, Text *scratch) {
    scratch->length = 0;
    for (; *name; name++) {
        text_char(scratch, ascii_lower(*name));
    }
    return hash_text(text_string(scratch), 0);
}

// The listing is not observed, or `bake watch` would bake again for each file that appears beside
// an asset. The asset's own path is observed instead.
static const void *make_listing(Source *no_source, Input *input, const Workers *workers,
                                const void *folder) {
    (void)no_source;
    Arena *arena = workers_main(workers).arena;
    FolderListing *listing = NEW(arena, FolderListing);
    Text scratch = {.heap = arena->heap};
    listing->by_name.heap = listing->by_folded_name.heap = arena->heap;
    list_folder(input->files, folder, "", arena, &listing->entries);
    for (size_t i = listing->entries.count; i-- > 0;) {
        const FolderEntry *entry = &listing->entries.items[i];
        map_insert(&listing->by_name, hash_text(entry->name, 0), NULL)->constant = entry;
        map_insert(&listing->by_folded_name, hash_folded(entry->name, &scratch), NULL)->constant =
            entry;
    }
    return listing;
}

// It is shared by the jobs of one round of the input cache.
static const FolderListing *listing_of(Assets *assets, const char *prefix) {
    uint64_t key = hash_text(prefix, cache_shared(assets->input->cache)->round);
    const FolderListing *listing = map_pointer(&assets->listings, key);
    if (!listing) {
        ParseRequest request = {.parse = make_listing,
                                .arguments = *prefix ? prefix : ".",
                                .variant = key,
                                .reads_other_files = true,
                                .retention = RETAIN_IF_ROOM};
        listing = input_parse(assets->input, NULL, &request, assets->workers);
        map_insert(&assets->listings, key, NULL)->constant = listing;
    }
    return listing;
}

// `found` is the path as far as it exists, and `rest` is what follows the missing step.
static const char *hint_for_missing(Assets *assets, const char *found, const char *step,
                                    const char *rest) {
    Arena *arena = workers_main(assets->workers).arena;
    const char *folder = assets->options.folder;
    const FolderEntries *entries = &listing_of(assets, found)->entries;
    Suggestion suggestion = {.wanted = step};
    bool may_search = assets->searches++ < MOST_SEARCHES;
    for (size_t i = 0; may_search && i < entries->count; i++) {
        if ((entries->items[i].kind == FILE_FOLDER) == (*rest == '/') &&
            entries->items[i].kind != FILE_MISSING) {
            suggest_offer(&suggestion, entries->items[i].name);
        }
    }
    return suggestion.best ? arena_format(arena, "did you mean \"%s%s%s\"?", found + strlen(folder),
                                          suggestion.best, rest)
                           : arena_format(arena, "an asset's path starts at %s",
                                          *folder ? folder : "the current folder");
}

// Appends the next step of the name to `path`, as its folder spells it. Returns the kind of file.
static FileKind take_step(Assets *assets, const char *step, Text *path, Text *scratch) {
    static const FolderEntry above = {"..", FILE_FOLDER};
    const FolderEntry *entry = &above;
    if (strcmp(step, above.name) != 0) {
        const FolderListing *listing = listing_of(assets, text_string(path));
        entry = map_pointer(&listing->by_name, hash_text(step, 0));
        entry = entry ? entry : map_pointer(&listing->by_folded_name, hash_folded(step, scratch));
    }
    if (!entry || entry->kind == FILE_MISSING) {
        return FILE_MISSING;
    }
    text_put(path, entry->name);
    text_put(path, entry->kind == FILE_FOLDER ? "/" : "");
    return entry->kind;
}

void asset_find_file(Assets *assets, AssetFile *file) {
    Arena *arena = workers_main(assets->workers).arena;
    const char *folder = assets->options.folder;
    Text path = {.heap = arena->heap};
    Text scratch = {.heap = arena->heap};
    FileKind kind = FILE_FOLDER;
    const char *step = "";
    const char *rest = file->name;
    text_put(&path, folder);
    while (*rest && kind == FILE_FOLDER) {
        rest += *rest == '/';
        step = arena_text(arena, rest, strcspn(rest, "/"));
        rest += strlen(step);
        kind = take_step(assets, step, &path, &scratch);
    }
    text_free(&scratch);
    const char *found = text_keep(&path, arena);
    const char *spelled = found + strlen(folder);
    if (kind == FILE_REGULAR && !*rest) {
        file->path = file_beside(arena, "", found);
        input_declare_asset(assets->input, file->path, true);
    }
    if (file->path && strcmp(spelled, file->name) == 0) {
        return;
    }
    input_declare_asset(assets->input, arena_format(arena, "%s%s", folder, file->name), false);
    if (file->path) {
        file->fault = (AssetFault){CODE_ASSET_CASE, "differs from its file's name in letter case",
                                   arena_format(arena, "the file is \"%s\"", spelled)};
    } else if (kind == FILE_MISSING) {
        file->fault = (AssetFault){CODE_MISSING_ASSET, "does not exist",
                                   hint_for_missing(assets, found, step, rest)};
    } else {
        file->fault = (AssetFault){CODE_MISSING_ASSET, "is not a file",
                                   "name a file, not a folder or a device"};
    }
}
