#include "git/history.h"

#include "input/input.h"

// The file in `revision` that the version is of. Null if there is none.
static const TreeEntry *find_version(const Revision *revision, const FileVersion *version) {
    const TreeEntry *found = NULL;
    for (size_t i = 0; revision && version->id && i < revision->tree.entries.count; i++) {
        const TreeEntry *entry = &revision->tree.entries.items[i];
        if (entry->id && strcmp(entry->id, version->id) == 0 &&
            file_path_ends_with(entry->path, version->path) &&
            (!found || strlen(entry->path) < strlen(found->path))) {
            found = entry;
        }
    }
    return found;
}

static void try_revision(const Revision *revision, FileVersion *version) {
    const TreeEntry *entry = version->revision ? NULL : find_version(revision, version);
    if (entry) {
        version->revision = revision;
        version->path = entry->path;
    }
}

static bool is_settled(const FileVersion *version) {
    return version->revision || !version->id;
}

// A pathspec for the path in any folder.
static const char *in_any_folder(Arena *arena, const char *path) {
    Text text = {.heap = arena->heap};
    text_put(&text, ":(top,glob)**/");
    for (; *path; path++) {
        text_add(&text, "\\", strchr("*?[\\", *path) != NULL);
        text_char(&text, *path);
    }
    return text_keep(&text, arena);
}

// The output has NULs between words: a commit's id, and then for each file
// ":MODE MODE OLD_ID NEW_ID STATUS" and its path.
static GitCommand *list_edits(const Repository *repository, const FileVersion versions[2],
                              bool anywhere) {
    static const char *const fixed[] = {"log",
                                        "--all",
                                        "--full-history",
                                        "--raw",
                                        "--no-abbrev",
                                        "--no-renames",
                                        "--no-relative",
                                        "--no-follow",
                                        "--root",
                                        "--diff-merges=first-parent",
                                        "--no-show-signature",
                                        "-z",
                                        "--format=%H",
                                        "--"};
    Arena *arena = repository->arena;
    PathList words = {0};
    for (size_t i = 0; i < COUNT_OF(fixed); i++) {
        array_push(arena->heap, &words, fixed[i]);
    }
    for (size_t i = 0; i < 2; i++) {
        array_push(arena->heap, &words,
                   anywhere ? in_any_folder(arena, versions[i].path)
                            : arena_format(arena, ":(top,literal)%s", versions[i].path));
    }
    array_push(arena->heap, &words, NULL);
    GitCommand *log = git_start(arena->heap, words.items);
    log->output.length = git_finish(log) ? log->output.length : 0;
    return log;
}

static bool has_id(const char *listed, const char *id) {
    return id ? strncmp(listed, id, strlen(id)) == 0 : listed[strspn(listed, "0")] == ' ';
}

// Sets, for each version, the latest commit that replaced the old one or made the new one. A commit
// that did both is preferred.
static void find_commits(const GitCommand *log, const FileVersion versions[2],
                         const char *commits[2]) {
    enum { MODES_LENGTH = sizeof ":100644 100644 " - 1 };
    const char *end = log->output.data + log->output.length;
    const char *commit = NULL;
    const char *latest[] = {NULL, NULL}; // as `commits`, but as far as the log has been read
    for (const char *at = log->output.data; at < end; at += strlen(at) + 1) {
        at += *at == '\n';
        if (*at != ':' || strlen(at) <= MODES_LENGTH) {
            commit = at;
            continue;
        }
        const char *old_id = at + MODES_LENGTH;
        const char *ids[] = {old_id, old_id + strcspn(old_id, " ") + (strchr(old_id, ' ') != NULL)};
        at = MIN(at + strlen(at) + 1, end);
        for (size_t i = 0; i < 2; i++) {
            if (has_id(ids[i], versions[i].id) && file_path_ends_with(at, versions[i].path)) {
                latest[i] = commit;
                commits[i] = commits[i] ? commits[i] : commit;
            }
        }
        if (latest[0] && latest[0] == latest[1]) {
            commits[0] = commits[1] = commit;
            return;
        }
    }
}

static void search_history(Repository *repository, FileVersion versions[2], bool anywhere) {
    Diags ignored = {.arena = repository->arena};
    const char *commits[] = {NULL, NULL};
    find_commits(list_edits(repository, versions, anywhere), versions, commits);
    for (size_t i = 0; i < 2; i++) {
        if (commits[i] && !is_settled(&versions[i])) {
            const char *name = arena_format(repository->arena, "%s%s", commits[i], i ? "" : "^");
            try_revision(repository_revision(repository, name, &ignored), &versions[i]);
        }
    }
}

void history_find_versions(Repository *repository, FileVersion versions[2]) {
    FileVersion *old = &versions[0];
    FileVersion *new = &versions[1];
    const Revision *head =
        repository_revision(repository, "HEAD", &(Diags){.arena = repository->arena});
    const Revision *index = repository_index(repository);
    // An edit that is not committed yet starts from HEAD or from the index.
    if (is_settled(new) || (find_version(index, new) && !find_version(head, new) &&
                            (!old->id || find_version(head, old)))) {
        try_revision(head, old);
        try_revision(index, old);
        try_revision(index, new);
    }
    for (int anywhere = 0; anywhere < 2 && !(is_settled(old) && is_settled(new)); anywhere++) {
        search_history(repository, versions, anywhere);
        for (size_t i = 0; i < 2; i++) {
            try_revision(head, &versions[i]);
            try_revision(index, &versions[i]);
        }
    }
}
