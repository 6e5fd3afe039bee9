// Pairs removed scenes with added ones by the keys of their objects, which come from ids or paths
// and so outlive most edits. Unlike a comparison of lines, this works for a file of one line.
//
// The pairs are made in the order of their scores. Copies of one template are all alike, and to
// score each against each would take too long. So the pairs are found in rounds, from the highest
// scores down, and scenes with equal samples are paired by a hash.
#include "base/hash.h"
#include "review/project_diff/project_diff.h"

enum { SAMPLE_SIZE = 256 };

typedef struct RenameCandidate {
    uint32_t removed, added;
    double score;
} RenameCandidate;

// What the two scenes of a pair must have in common in a round, as bits.
enum { SAME_NAME = 1, SAME_SIZE = 2 };

#define LEAST_LIKENESS 0.5
#define NAME_SCORE 0.5
#define SIZE_SCORE 0.001

typedef struct RenameFinder {
    SceneDiff *scenes;
    uint32_t count;
    Heap *heap; // for `renamed`
    Indices renamed;
} RenameFinder;

// The added scenes that have one hash, in order.
typedef struct SceneList {
    const struct SceneList *next;
    uint32_t scene, length;
} SceneList;

typedef ARRAY(RenameCandidate) RenameCandidates;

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
    return alike < LEAST_LIKENESS ? 0 : alike + NAME_SCORE * same_name + SIZE_SCORE * same_size;
}

static int best_first(const void *left, const void *right) {
    const RenameCandidate *a = left;
    const RenameCandidate *b = right;
    int order = (a->score < b->score) - (a->score > b->score);
    return order ? order
                 : compare_u64(map_pair(a->removed, a->added), map_pair(b->removed, b->added));
}

// Whether only `side` has the scene so far, and it has objects to be recognised by.
static bool is_unpaired(const RenameFinder *finder, uint32_t index, Side side) {
    const SceneDiff *scene = &finder->scenes[index];
    return scene->status == (side == OLD ? SCENE_REMOVED : SCENE_ADDED) && !scene->names[!side] &&
           scene->key_sample.count;
}

static void pair_scenes(RenameFinder *finder, uint32_t removed, uint32_t added) {
    finder->scenes[added].names[OLD] = finder->scenes[removed].names[OLD];
    finder->scenes[removed] = (SceneDiff){0};
    array_push(finder->heap, &finder->renamed, added);
}

static uint64_t hash_traits(const SceneDiff *scene, Side side, unsigned traits) {
    return hash_text(traits & SAME_NAME ? file_base_name(scene->names[side]) : "",
                     traits & SAME_SIZE ? scene->diff.bytes[side] : 0);
}

static uint64_t hash_sample(const SceneDiff *scene, Side side, unsigned traits) {
    return hash_bytes(scene->key_sample.items, scene->key_sample.count * sizeof(uint64_t),
                      hash_traits(scene, side, traits));
}

static void put_first(Map *lists, uint64_t hash, uint32_t scene, Arena *arena) {
    MapValue *first = map_insert(lists, hash, NULL);
    const SceneList *rest = first->constant;
    first->constant =
        arena_copy(arena, &(SceneList){rest, scene, rest ? rest->length + 1 : 1}, sizeof *rest);
}

static void pair_equal_samples(RenameFinder *finder, unsigned traits, Arena *arena) {
    Map lists = {.heap = arena->heap};
    for (uint32_t added = finder->count; added-- > 0;) {
        if (is_unpaired(finder, added, NEW)) {
            put_first(&lists, hash_sample(&finder->scenes[added], NEW, traits), added, arena);
        }
    }
    for (uint32_t removed = 0; removed < finder->count; removed++) {
        MapValue *first = is_unpaired(finder, removed, OLD)
                              ? map_find(&lists, hash_sample(&finder->scenes[removed], OLD, traits))
                              : NULL;
        const SceneList *list = first ? first->constant : NULL;
        if (list) {
            pair_scenes(finder, removed, list->scene);
            first->constant = list->next;
        }
    }
}

static Map list_added_by_key(const RenameFinder *finder, unsigned traits, Arena *arena) {
    Map lists = {.heap = arena->heap};
    for (uint32_t added = finder->count; added-- > 0;) {
        const SceneDiff *scene = &finder->scenes[added];
        if (is_unpaired(finder, added, NEW)) {
            uint64_t hash = hash_traits(scene, NEW, traits);
            for (size_t i = 0; i < scene->key_sample.count; i++) {
                put_first(&lists, hash + scene->key_sample.items[i], added, arena);
            }
        }
    }
    return lists;
}

static int shortest_first(const void *left, const void *right) {
    const SceneList *a = *(const SceneList *const *)left;
    const SceneList *b = *(const SceneList *const *)right;
    return compare_u64(a ? a->length : 0, b ? b->length : 0);
}

// A scene that has half of another's keys has one of any more than half of them. So only the rarest
// are looked up, and not those that every scene has, such as a camera's.
static RenameCandidates find_candidates(const RenameFinder *finder, unsigned traits, Arena *arena) {
    RenameCandidates candidates = {0};
    Map by_key = list_added_by_key(finder, traits, arena);
    uint32_t *scored_with = HEAP_NEW(arena->heap, uint32_t, finder->count); // the last, plus one
    for (uint32_t removed = 0; removed < finder->count; removed++) {
        if (!is_unpaired(finder, removed, OLD)) {
            continue;
        }
        const SceneDiff *scene = &finder->scenes[removed];
        const SceneList *lists[SAMPLE_SIZE];
        uint64_t hash = hash_traits(scene, OLD, traits);
        for (size_t i = 0; i < scene->key_sample.count; i++) {
            lists[i] = map_pointer(&by_key, hash + scene->key_sample.items[i]);
        }
        qsort((void *)lists, scene->key_sample.count, sizeof(const SceneList *), shortest_first);
        for (size_t i = 0; i <= scene->key_sample.count / 2; i++) {
            for (const SceneList *at = lists[i]; at; at = at->next) {
                double score = scored_with[at->scene] == removed + 1
                                   ? 0
                                   : score_of(scene, &finder->scenes[at->scene]);
                scored_with[at->scene] = removed + 1;
                if (score > 0) {
                    array_push(arena->heap, &candidates,
                               (RenameCandidate){removed, at->scene, score});
                }
            }
        }
    }
    array_sort(&candidates, best_first);
    return candidates;
}

// Makes the pairs that score more than `least`. Returns whether that was all that there were.
static bool pair_alike(RenameFinder *finder, unsigned traits, double least, Arena *arena) {
    RenameCandidates candidates = find_candidates(finder, traits, arena);
    for (size_t i = 0; i < candidates.count; i++) {
        const RenameCandidate *pair = &candidates.items[i];
        if (is_unpaired(finder, pair->removed, OLD) && is_unpaired(finder, pair->added, NEW)) {
            if (pair->score <= least) {
                return false;
            }
            pair_scenes(finder, pair->removed, pair->added);
        }
    }
    return true;
}

Indices scenes_pair_renamed(SceneDiff *scenes, size_t count, Heap *heap) {
    RenameFinder finder = {.scenes = scenes, .count = (uint32_t)count, .heap = heap};
    Arena arena = {.heap = heap_create(heap)};
    pair_equal_samples(&finder, SAME_NAME | SAME_SIZE, &arena);
    pair_equal_samples(&finder, SAME_NAME, &arena);
    // A pair of one name with the least likeness ties with equal samples under two names.
    if (pair_alike(&finder, SAME_NAME, 1 + SIZE_SCORE, &arena)) {
        pair_equal_samples(&finder, SAME_SIZE, &arena);
        pair_equal_samples(&finder, 0, &arena);
    }
    pair_alike(&finder, 0, 0, &arena);
    heap_destroy(arena.heap);
    return finder.renamed;
}
