#include "git/repository.h"

// Cuts the next line or NUL-ended record off a command's output. It is empty at the end.
static char *take_until(char **at, const char *end, char terminator) {
    char *record = *at;
    char *found = memchr(record, terminator, (size_t)(end - record));
    *at = found ? found + 1 : (char *)end;
    if (found) {
        *found = '\0';
    }
    return record;
}

static const char *output_end(const GitCommand *command) {
    return command->output.data + command->output.length;
}

static void report_no_repository(const GitCommand *command, Diags *diags) {
    if (command->start_error) {
        diag_add(diags, CODE_NO_REPOSITORY, (Place){0}, "cannot start the git program: %s",
                 os_error_text(command->start_error))
            ->hint = "install git, or compare two folders";
    } else {
        diag_add(diags, CODE_NO_REPOSITORY, (Place){0},
                 "the current folder is not in a git repository that can be read");
        diag_hint(diags, "git says: %s", command->message);
    }
}

Repository *repository_open(Arena *arena, Diags *diags) {
    Heap *heap = arena->heap;
    GitCommand *query = GIT_START(heap, "rev-parse", "--is-shallow-repository",
                                  "--is-inside-work-tree", "--git-common-dir", "--show-cdup");
    if (!git_finish(query)) {
        report_no_repository(query, diags);
        return NULL;
    }
    Repository *repository = NEW(arena, Repository);
    char *at = query->output.data;
    repository->arena = arena;
    repository->is_shallow = strcmp(take_until(&at, output_end(query), '\n'), "true") == 0;
    repository->has_working_tree = strcmp(take_until(&at, output_end(query), '\n'), "true") == 0;
    repository->lfs_store =
        arena_format(arena, "%s/lfs/objects", take_until(&at, output_end(query), '\n'));
    repository->root = repository->has_working_tree ? take_until(&at, output_end(query), '\n') : "";
    const char *top = *repository->root ? repository->root : ".";
    repository->top = file_absolute(arena, top);
    FileStatus top_status;
    os_status(top, &top_status);
    repository->top_id = top_status.id;
    repository->current = file_absolute(arena, ".");
    repository->index = file_tree_start(heap);
    repository->working = file_tree_start(heap);
    repository->ignored = file_tree_start(heap);
    if (repository->has_working_tree) {
        repository->listing = GIT_START(heap, "ls-files", "-z", "-v", "--stage", "--modified",
                                        "--others", "--exclude-standard", "--full-name", "--", top);
        repository->ignored_listing =
            GIT_START(heap, "ls-files", "-z", "--others", "--ignored", "--directory",
                      "--exclude-standard", "--full-name", "--", top);
    }
    repository->objects = object_reader_create(heap);
    return repository;
}

// ---- The index and the working tree

// Git lists a folder with a slash at its end.
static const char *without_slash(char *path) {
    size_t length = strlen(path);
    if (length && path[length - 1] == '/') {
        path[length - 1] = '\0';
    }
    return path;
}

// Reads "MODE WORD WORD\tPATH", of which word `id_word`, from 0, is the id. The path is empty if
// the record is not of that form.
static TreeEntry read_record(char *record, size_t id_word) {
    const char *end = record + strlen(record);
    TreeEntry entry = {.kind = tree_entry_kind(record)};
    for (size_t word = 0; word < 3; word++) {
        const char *text = take_until(&record, end, word == 2 ? '\t' : ' ');
        entry.id = word == id_word ? text : entry.id;
    }
    entry.path = record;
    return entry;
}

static bool exists_on_disk(const Repository *repository, const char *path) {
    Text whole = {.heap = repository->arena->heap};
    text_format(&whole, "%s/%s", repository->top, path);
    bool exists = os_status(text_string(&whole), &(FileStatus){0}) == 0;
    text_free(&whole);
    return exists;
}

// Each record starts with a letter. A file of the index has H if git watches it, and then a second
// record with C if it has been edited or deleted. It has S if a sparse checkout leaves it out, M in
// a conflict, and a small letter if git is told to assume that it is unchanged. An untracked file
// has a question mark.
static void read_listing(Repository *repository, GitCommand *listing) {
    FileTree edited = file_tree_start(repository->arena->heap);
    for (char *at = listing->output.data; at + 2 < output_end(listing);) {
        char *record = take_until(&at, output_end(listing), '\0');
        bool is_tracked = record[0] != '?';
        TreeEntry entry = is_tracked ? read_record(record + 2, 1)
                                     : (TreeEntry){.path = without_slash(record + 2)};
        if (is_tracked) {
            entry.is_on_disk = record[0] == 'H';
            file_tree_add(&repository->index, entry);
        }
        if (record[0] != 'H' && entry.kind != ENTRY_SUBMODULE &&
            (record[0] != 'S' || exists_on_disk(repository, entry.path))) {
            file_tree_add(&edited, (TreeEntry){.path = entry.path, .kind = ENTRY_EDITED});
        }
    }
    for (size_t i = 0; i < edited.entries.count; i++) {
        const TreeEntry *entry = &edited.entries.items[i];
        if (entry->kind == ENTRY_EDITED && exists_on_disk(repository, entry->path)) {
            file_tree_add(&repository->working, *entry);
        }
    }
    for (size_t i = 0; i < repository->index.entries.count; i++) {
        TreeEntry *entry = &repository->index.entries.items[i];
        if (file_tree_find(&edited, entry->path, strlen(entry->path))) {
            entry->is_on_disk = false;
        } else if (entry->kind != ENTRY_FOLDER) {
            file_tree_add(&repository->working, *entry);
        }
    }
}

// Returns the listing if it failed, and else null.
static const GitCommand *finish_listings(Repository *repository) {
    GitCommand *listing = repository->listing;
    GitCommand *ignored = repository->ignored_listing;
    repository->listing = NULL;
    if (!listing) {
        return NULL;
    }
    if (!git_finish(listing)) {
        return listing;
    }
    read_listing(repository, listing);
    if (!git_finish(ignored)) {
        return ignored;
    }
    for (char *at = ignored->output.data; at < output_end(ignored);) {
        const char *path = without_slash(take_until(&at, output_end(ignored), '\0'));
        file_tree_add(&repository->ignored, (TreeEntry){.path = path, .kind = ENTRY_IGNORED});
    }
    return NULL;
}

static const Revision *with_ignored_files(const Repository *repository, FileTree tree) {
    for (size_t i = 0; i < repository->ignored.entries.count; i++) {
        if (repository->ignored.entries.items[i].kind == ENTRY_IGNORED) {
            file_tree_add(&tree, repository->ignored.entries.items[i]);
        }
    }
    return revision_create(repository, tree);
}

static const Revision *copy_of(Repository *repository, const FileTree *listed) {
    finish_listings(repository);
    FileTree tree = file_tree_start(repository->arena->heap);
    for (size_t i = 0; i < listed->entries.count; i++) {
        file_tree_add(&tree, listed->entries.items[i]);
    }
    return with_ignored_files(repository, tree);
}

const Revision *repository_index(Repository *repository) {
    return copy_of(repository, &repository->index);
}

// ---- Commits

// `git_message` may be empty.
static void hint_at_fetching(const Repository *repository, const char *git_message, Diags *diags) {
    if (repository->is_shallow) {
        diag_hint(diags, "this is a shallow clone: run `git fetch --unshallow origin "
                         "'+refs/heads/*:refs/remotes/origin/*'`, or give actions/checkout "
                         "`fetch-depth: 0`");
    } else if (*git_message) {
        diag_hint(diags, "check the name, or run `git fetch`; git says: %s", git_message);
    }
}

static GitCommand *start_listing_tree(const Repository *repository, const char *name) {
    return GIT_START(repository->arena->heap, "ls-tree", "-r", "-z", "--full-tree", "--", name);
}

static const Revision *finish_revision(Repository *repository, GitCommand *listing,
                                       const char *name, Diags *diags) {
    if (!git_finish(listing)) {
        diag_add(diags, CODE_UNKNOWN_REVISION, (Place){0}, "the repository has no revision \"%s\"",
                 BRIEF_TEXT(name));
        hint_at_fetching(repository, listing->message, diags);
        return NULL;
    }
    const GitCommand *failed = finish_listings(repository);
    if (failed) {
        report_no_repository(failed, diags);
        return NULL;
    }
    FileTree tree = file_tree_start(repository->arena->heap);
    for (char *at = listing->output.data; at < output_end(listing);) {
        TreeEntry entry = read_record(take_until(&at, output_end(listing), '\0'), 2);
        const TreeEntry *staged =
            file_tree_find(&repository->index, entry.path, strlen(entry.path));
        entry.is_on_disk = staged && staged->is_on_disk && staged->kind == entry.kind &&
                           strcmp(staged->id, entry.id) == 0;
        file_tree_add(&tree, entry);
    }
    return with_ignored_files(repository, tree);
}

const Revision *repository_revision(Repository *repository, const char *name, Diags *diags) {
    return finish_revision(repository, start_listing_tree(repository, name), name, diags);
}

// Null after a diagnostic.
static const char *merge_base(Repository *repository, const char *first, const char *second,
                              Diags *diags) {
    GitCommand *search = GIT_START(repository->arena->heap, "merge-base", "--", first, second);
    if (git_finish(search)) {
        return take_until(&(char *){search->output.data}, output_end(search), '\n');
    }
    if (repository_revision(repository, first, diags) &&
        repository_revision(repository, second, diags)) {
        diag_add(diags, CODE_UNKNOWN_REVISION, (Place){0},
                 "\"%s\" and \"%s\" have no common ancestor here", BRIEF_TEXT(first),
                 BRIEF_TEXT(second))
            ->hint = "A..B, with two dots, compares them as they are";
        hint_at_fetching(repository, "", diags);
    }
    return NULL;
}

bool repository_range(Repository *repository, const char *range, const Revision *ends[2],
                      Diags *diags) {
    const char *dots = strstr(range, "..");
    if (!dots && !repository->has_working_tree) {
        diag_add(diags, CODE_NO_REPOSITORY, (Place){0}, "there is no working tree here")->hint =
            "give two revisions, as A..B";
        return false;
    }
    if (!dots) {
        ends[0] = repository_revision(repository, range, diags);
        ends[1] = copy_of(repository, &repository->working);
        return ends[0] != NULL;
    }
    bool from_base = dots[2] == '.';
    // As in git, an end that is left out is HEAD.
    const char *first =
        dots > range ? arena_text(repository->arena, range, (size_t)(dots - range)) : "HEAD";
    const char *second = dots[2 + from_base] ? dots + 2 + from_base : "HEAD";
    GitCommand *second_listing = start_listing_tree(repository, second);
    first = from_base ? merge_base(repository, first, second, diags) : first;
    ends[0] = first ? repository_revision(repository, first, diags) : NULL;
    ends[1] = ends[0] ? finish_revision(repository, second_listing, second, diags) : NULL;
    return ends[1] != NULL;
}
