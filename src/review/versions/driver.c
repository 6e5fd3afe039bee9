#include "review/versions/driver.h"

#include "compare/compare.h"
#include "git/history.h"
#include "review/diff/snapshot.h"
#include "review/skim.h"

// Looking through the history takes time, which a report or a scene of one file can do without.
static bool may_read_other_files(const DriverFile *file, Job *own) {
    Source *source =
        strcmp(file->path, NO_FILE) == 0 ? NULL : input_try_open(&own->input, file->path);
    if (!source || source_is_blob(source)) {
        return false;
    }
    Worker worker = workers_main(&own->workers);
    source->path = file->name;
    if (format_of_source(source) != &json_format) {
        return true;
    }
    if (skim_file(source, false, &worker) == JSON_REPORT || !source->text) {
        return false;
    }
    Mentions mentions = {.arena = worker.arena};
    json_find_mentions(source, &(Import){.input = &own->input, .workers = &own->workers},
                       &mentions);
    return mentions.scenes.count || mentions.may_read_more || own->options.with.count;
}

static bool has_id(const DriverFile *file) {
    return file->id[strspn(file->id, "0.")] != '\0';
}

// Under `git diff --relative` a name is from a folder that git does not tell. But a file of the
// working tree is given by its whole path, of which the name is the end.
static bool is_in_working_tree(const DriverFile *file) {
    return !has_id(file) && !file_is_absolute(file->path) &&
           file_path_ends_with(file->path, file->name);
}

// With nothing but the working tree to go by, a file whose folder is gone is baked where it is now.
static void fall_back_to_working_tree(DriverFile *file, const DriverFile *other, Job *own) {
    const char *folder = file_beside(own->diags.arena, file->name, ".");
    if (input_status(&own->input, folder).kind == FILE_MISSING) {
        file->name = file_beside(own->diags.arena, other->name, file_base_name(file->name));
    }
    file->reads_working_tree = has_id(file);
}

void driver_find_revisions(DriverFile files[2], Job *own) {
    bool reads_others[] = {may_read_other_files(&files[OLD], own),
                           may_read_other_files(&files[NEW], own)};
    Repository *repository = reads_others[OLD] || reads_others[NEW]
                                 ? repository_open(own->diags.arena, &own->diags)
                                 : NULL;
    FileVersion versions[2];
    for (Side side = OLD; side <= NEW; side++) {
        DriverFile *file = &files[side];
        file->name = is_in_working_tree(file) ? file->path : file->name;
        versions[side] = (FileVersion){file->name, has_id(file) ? file->id : NULL, NULL};
    }
    if (repository) {
        history_find_versions(repository, versions);
    }
    for (int side = NEW; side >= OLD; side--) {
        DriverFile *file = &files[side];
        if (versions[side].revision) {
            file->name = file_beside(own->diags.arena, repository->root, versions[side].path);
            file->files = &versions[side].revision->files;
        } else if (reads_others[side]) {
            fall_back_to_working_tree(file, &files[!side], own);
        }
    }
}
