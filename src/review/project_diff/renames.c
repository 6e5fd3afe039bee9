// Pairs removed scenes with added ones by the keys of their objects, which come from ids or paths
// and so outlive most edits. Unlike a comparison of lines, this works for a file of one line.
#include "review/project_diff/project_diff.h"

enum { SAMPLE_SIZE = 256 };

typedef struct RenameCandidate {
    uint32_t removed, added;
    double score;
} RenameCandidate;

static int by_value(const void *a, const void *b) {
    return compare_u64(*(const uint64_t *)a, *(const uint64_t *)b);
}

// Keys are hashes, so the lowest are a fair sample, and two like scenes have like samples.
void scene_sample_keys(const Snapshot *snapshot, SceneDiff *scene, Arena *arena) {
    size_t count = snapshot->items.count;
    uint64_t *keys = HEAP_NEW(snapshot->arena.heap, uint64_t, count + 1);
    for (size_t i = 0; i < count; i++) {
        keys[i] = snapshot->items.items[i].key;
    }
    qsort(keys, count, sizeof *keys, by_value);
    scene->key_sample.count = MIN(count, SAMPLE_SIZE);
    scene->key_sample.items = arena_copy(arena, keys, scene->key_sample.count * sizeof *keys);
}

// The share of the larger scene's objects that the other has too.
static double likeness(const SceneDiff *a, const SceneDiff *b) {
    size_t shared = 0;
    for (size_t i = 0, j = 0; i < a->key_sample.count && j < b->key_sample.count;) {
        int order = compare_u64(a->key_sample.items[i], b->key_sample.items[j]);
        shared += order == 0;
        i += order <= 0;
        j += order >= 0;
    }
    return (double)shared / (double)MAX(MAX(a->key_sample.count, b->key_sample.count), 1);
}

// Among scenes that are equally alike, as copies of one template are, a folder that was renamed
// shows in the files' own names, and a file that was renamed in its size.
static double score_of(const SceneDiff *removed, const SceneDiff *added) {
    double alike = likeness(removed, added);
    bool same_name =
        strcmp(file_base_name(removed->names[OLD]), file_base_name(added->names[NEW])) == 0;
    bool same_size = removed->diff.bytes[OLD] == added->diff.bytes[NEW];
    return alike < 0.5 ? 0 : alike + 0.5 * same_name + 0.001 * same_size;
}

static int best_first(const void *left, const void *right) {
    const RenameCandidate *a = left;
    const RenameCandidate *b = right;
    int order = (a->score < b->score) - (a->score > b->score);
    return order ? order
                 : compare_u64(map_pair(a->removed, a->added), map_pair(b->removed, b->added));
}

Indices scenes_pair_renamed(SceneDiff *scenes, size_t count, Heap *heap) {
    ARRAY(RenameCandidate) candidates = {0};
    for (uint32_t removed = 0; removed < count; removed++) {
        for (uint32_t added = 0; scenes[removed].status == SCENE_REMOVED && added < count;
             added++) {
            double score = scenes[added].status == SCENE_ADDED
                               ? score_of(&scenes[removed], &scenes[added])
                               : 0;
            if (score > 0) {
                array_push(heap, &candidates, (RenameCandidate){removed, added, score});
            }
        }
    }
    array_sort(&candidates, best_first);
    Indices renamed = {0};
    for (size_t i = 0; i < candidates.count; i++) {
        SceneDiff *removed = &scenes[candidates.items[i].removed];
        SceneDiff *added = &scenes[candidates.items[i].added];
        if (removed->names[OLD] && !added->names[OLD]) {
            added->names[OLD] = removed->names[OLD];
            *removed = (SceneDiff){0};
            array_push(heap, &renamed, candidates.items[i].added);
        }
    }
    heap_free(heap, candidates.items);
    return renamed;
}
