// The files that may be scenes, in either of two versions.
#include "base/hash.h"
#include "review/scene_search.h"
#include "review/versions/affected.h"

typedef struct SceneLister {
    const Versions *versions;
    Side side;
    Arena *arena;
    VersionedScenes found;
    Map by_name;
} SceneLister;

static void add_file(void *context, const char *path, bool named) {
    SceneLister *lister = context;
    const char *name = versions_name(lister->versions, lister->side, path, lister->arena);
    bool added = false;
    MapValue *index = map_insert(&lister->by_name, hash_text(name, 0), &added);
    if (added) {
        index->index = lister->found.count;
        array_push(lister->arena->heap, &lister->found, (VersionedScene){.name = name});
    }
    assert(index->index < lister->found.count);
    lister->found.items[index->index].exists[lister->side] = true;
    lister->found.items[index->index].named |= named;
}

static Job *create_listing_job(const Version *version, Heap *heap) {
    const FileSystem *files =
        version->revision ? &version->revision->own_files : version->job.files;
    return job_create(heap, &(JobOptions){.files = files,
                                          .threads = 1,
                                          .no_project = version->job.no_project,
                                          .import = version->job.import});
}

// Lists the scenes of the project that the current folder is in, and returns false if neither side
// has one that can be read. Each side's "scenes" apply to both, so that a scene does not seem to be
// added just because a pattern is.
static bool list_project(SceneLister *lister, Job *own) {
    Heap *heap = heap_create(own->heap);
    Job *jobs[2];
    for (Side side = OLD; side <= NEW; side++) {
        jobs[side] = create_listing_job(&lister->versions->sides[side], heap);
        job_read_project(jobs[side], job_loader(jobs[side]), "");
    }
    bool has_project = (jobs[OLD]->project.document || jobs[NEW]->project.document) &&
                       job_status(jobs[OLD]) == STATUS_DONE && job_status(jobs[NEW]) == STATUS_DONE;
    for (Side owner = OLD; has_project && owner <= NEW; owner++) {
        for (lister->side = OLD; jobs[owner]->project.document && lister->side <= NEW;
             lister->side++) {
            Job *job = jobs[lister->side];
            scene_search_project(&job->input, &jobs[owner]->project, add_file, lister,
                                 job->diags.arena, &job->diags);
        }
    }
    heap_destroy(heap);
    return has_project;
}

// Marks in `found` those of the paths that this side has.
static void list_side(SceneLister *lister, Paths paths, bool *found, Job *own) {
    const Version *version = &lister->versions->sides[lister->side];
    Job *job = create_listing_job(version, own->heap);
    const char *whole = *version->root ? version->root : ".";
    PathList present = {0};
    for (size_t i = 0; i < MAX(paths.count, 1); i++) {
        const char *path = paths.count ? paths.items[i] : whole;
        if (input_status(&job->input, path).kind != FILE_MISSING) {
            array_push(job->heap, &present, path);
            found[i] = true;
        }
    }
    scene_search(&job->input, (Paths){present.items, present.count}, add_file, lister,
                 lister->arena, &own->diags);
    heap_destroy(job->heap);
}

static int by_name(const void *a, const void *b) {
    return strcmp(((const VersionedScene *)a)->name, ((const VersionedScene *)b)->name);
}

VersionedScenes versions_list_files(const Versions *versions, Paths paths, Job *own) {
    SceneLister lister = {
        .versions = versions, .arena = own->diags.arena, .by_name.heap = own->heap};
    bool *found = HEAP_NEW(own->heap, bool, paths.count + 1);
    bool is_listed =
        versions->sides[NEW].revision && paths.count == 0 && list_project(&lister, own);
    for (lister.side = OLD; !is_listed && lister.side <= NEW; lister.side++) {
        list_side(&lister, paths, found, own);
    }
    for (size_t i = 0; i < paths.count; i++) {
        if (!found[i]) {
            diag_add(&own->diags, CODE_CANNOT_READ, (Place){0}, "neither revision has %s",
                     paths.items[i])
                ->hint = "a path is from the current folder";
        }
    }
    array_sort(&lister.found, by_name);
    return lister.found;
}
