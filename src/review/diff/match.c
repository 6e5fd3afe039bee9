// Objects are paired in rounds, the most reliable first. A round gives each unpaired object a
// signature, which is a hash of some of its traits, and pairs objects whose signatures are equal.
// Once two objects are paired, their children are matched with each other, so a subtree follows its
// root through a rename or a move.
#include "review/diff/match.h"

#include "baking/keys.h"
#include "base/hash.h"
#include "review/diff/item_pose.h"

// A round is a set of these. BY_ bits go into the signature, and IF_ bits are further conditions.
typedef enum MatchTrait {
    BY_KEY = 1 << 0,
    BY_PATH = 1 << 1,
    BY_LABEL = 1 << 2,
    BY_NAME = 1 << 3,
    BY_CONTENT = 1 << 4,
    BY_POSE = 1 << 5,
    // The distance from the parent, which stays the same when the parent moves.
    BY_OFFSET = 1 << 6,
    IF_UNIQUE = 1 << 7,      // no other object on either side has the signature
    IF_SUBSTANTIAL = 1 << 8, // the object has components or children
    IF_ROOTED = 1 << 9,      // one of the two objects is at the top level or has a paired parent
} MatchTrait;

// The rounds among the children of two paired objects. Siblings of one name are matched by content
// before ordinal, or removing one would seem to move all the later ones.
static const unsigned sibling_rounds[] = {
    BY_LABEL | BY_CONTENT | BY_POSE,
    BY_NAME | BY_CONTENT | BY_POSE,
    BY_LABEL,
    BY_NAME,
    BY_CONTENT | BY_POSE,
    BY_CONTENT | BY_OFFSET | IF_UNIQUE | IF_SUBSTANTIAL,
};

// The rounds among all the objects that are still unpaired, wherever they are.
static const unsigned scene_rounds[] = {
    BY_PATH,
    BY_NAME | BY_CONTENT | BY_POSE | IF_ROOTED,
    BY_NAME | BY_CONTENT | IF_UNIQUE | IF_ROOTED,
    BY_POSE | BY_CONTENT | IF_UNIQUE | IF_SUBSTANTIAL | IF_ROOTED,
};

typedef struct TreeLinks {
    uint32_t first_child, next_sibling;
} TreeLinks;

// The items of a round that have one signature.
typedef struct SignatureBucket {
    uint32_t first; // the first unpaired old item; the rest follow through `next_alike`
    uint32_t counts[2];
} SignatureBucket;

typedef struct Matcher {
    Matching result;
    Heap *heap;
    bool exact_poses;    // the sides are of one kind, so equal poses have equal bits
    TreeLinks *links[2]; // for each item, and then one more for the top level
    Indices waiting[2];  // the unpaired items that take part in the current round
    uint32_t *next_alike;
    uint64_t *pose_digests[2]; // for each item; 0 until it is first wanted
    Indices new_buckets;       // for each waiting item of the new side
    ARRAY(SignatureBucket) buckets;
    Indices paired;      // new items, in the order that they were paired
    size_t parents_done; // how many of `paired` have had their children matched
    Map old_by_key;
    Text scratch;
} Matcher;

size_t label_name_length(const char *label) {
    size_t length = label[0] != '\0';
    for (length += label[0] == '\\' && label[1]; label[length] && label[length] != '#';) {
        length += label[length] == '\\' && label[length + 1] ? 2 : 1;
    }
    return length;
}

static uint64_t digest_pose(const Matcher *matcher, const Item *item) {
    Affine pose = item_pose(item).matrix;
    if (matcher->exact_poses) {
        float matrix[16];
        affine_to_floats(&pose, matrix);
        return hash_bytes(matrix, sizeof matrix, 0);
    }
    Vec3 at = pose.origin;
    double centimetres[] = {round(at.x * 100) + 0.0, round(at.y * 100) + 0.0,
                            round(at.z * 100) + 0.0};
    return hash_bytes(centimetres, sizeof centimetres, 0);
}

static uint64_t hash_pose(const Matcher *matcher, Side side, uint32_t index, uint64_t hash) {
    uint64_t *digest = &matcher->pose_digests[side][index];
    if (!*digest) {
        *digest = digest_pose(matcher, matching_item(&matcher->result, side, index));
    }
    return hash_bytes(digest, sizeof *digest, hash);
}

static uint64_t signature(const Matcher *matcher, Side side, uint32_t index, unsigned traits) {
    const Snapshot *snapshot = matcher->result.sides[side];
    const Item *item = &snapshot->items.items[index];
    uint64_t hash = traits & BY_KEY ? item->key : traits & BY_PATH ? item->path_key : 0;
    if (traits & (BY_LABEL | BY_NAME)) {
        hash = hash_bytes(item->label,
                          traits & BY_NAME ? label_name_length(item->label) : strlen(item->label),
                          hash);
    }
    // An object with no components is recognised by the label of its first child, which stays the
    // same when the object is renamed.
    uint32_t child = matcher->links[side][index].first_child;
    if ((traits & BY_CONTENT) && item->content) {
        hash = hash_bytes(&item->content, sizeof item->content, hash);
    } else if ((traits & BY_CONTENT) && !(traits & (BY_NAME | BY_LABEL)) && child != NONE) {
        const char *label = snapshot->items.items[child].label;
        hash = hash_text(label, hash);
    }
    if ((traits & BY_OFFSET) && item->parent != NONE) {
        Vec3 offset = vec3_sub(item_pose(item).matrix.origin,
                               item_pose(&snapshot->items.items[item->parent]).matrix.origin);
        double centimetres = round(vec3_length(offset) * 100);
        return hash_bytes(&centimetres, sizeof centimetres, hash);
    }
    return traits & (BY_POSE | BY_OFFSET) ? hash_pose(matcher, side, index, hash) : hash;
}

static void pair(Matcher *matcher, uint32_t old, uint32_t new) {
    assert(matcher->result.partners[OLD][old] == NONE &&
           matcher->result.partners[NEW][new] == NONE);
    matcher->result.partners[OLD][old] = new;
    matcher->result.partners[NEW][new] = old;
    array_push(matcher->heap, &matcher->paired, new);
}

static bool is_rooted(const Matcher *matcher, Side side, uint32_t index) {
    uint32_t parent = matching_item(&matcher->result, side, index)->parent;
    return parent == NONE || matcher->result.partners[side][parent] != NONE;
}

static bool may_pair(const Matcher *matcher, const SignatureBucket *bucket, uint32_t new,
                     unsigned traits) {
    if (bucket->first == NONE) {
        return false;
    }
    const Item *was = matching_item(&matcher->result, OLD, bucket->first);
    const Item *is = matching_item(&matcher->result, NEW, new);
    bool unique = bucket->counts[OLD] == 1 && bucket->counts[NEW] == 1;
    bool substantial = is->content || matcher->links[NEW][new].first_child != NONE;
    bool rooted = is_rooted(matcher, OLD, bucket->first) || is_rooted(matcher, NEW, new);
    bool other_ids = was->id && is->id && strcmp(was->id, is->id) != 0;
    return (unique || !(traits & IF_UNIQUE)) && (substantial || !(traits & IF_SUBSTANTIAL)) &&
           (rooted || !(traits & IF_ROOTED)) && (!other_ids || (traits & (BY_LABEL | BY_PATH)));
}

// Drops the items that have been paired from `waiting`. Returns whether both sides have any left.
static bool prune_waiting(Matcher *matcher) {
    for (Side side = OLD; side <= NEW; side++) {
        Indices *waiting = &matcher->waiting[side];
        size_t kept = 0;
        for (size_t i = 0; i < waiting->count; i++) {
            if (matcher->result.partners[side][waiting->items[i]] == NONE) {
                waiting->items[kept++] = waiting->items[i];
            }
        }
        waiting->count = kept;
    }
    return matcher->waiting[OLD].count && matcher->waiting[NEW].count;
}

static void run_round(Matcher *matcher, unsigned traits) {
    Map buckets = {.heap = matcher->heap};
    matcher->buckets.count = 0;
    array_reserve(matcher->heap, &matcher->new_buckets, matcher->waiting[NEW].count);
    map_reserve(&buckets, matcher->waiting[OLD].count + matcher->waiting[NEW].count);
    for (Side side = OLD; side <= NEW; side++) {
        for (size_t i = matcher->waiting[side].count; i-- > 0;) {
            uint32_t index = matcher->waiting[side].items[i];
            bool added = false;
            MapValue *slot = map_insert(&buckets, signature(matcher, side, index, traits), &added);
            if (added) {
                slot->index = matcher->buckets.count;
                array_push(matcher->heap, &matcher->buckets, (SignatureBucket){.first = NONE});
            }
            SignatureBucket *bucket = &matcher->buckets.items[slot->index];
            bucket->counts[side]++;
            if (side == OLD) {
                matcher->next_alike[index] = bucket->first;
                bucket->first = index;
            } else {
                matcher->new_buckets.items[i] = (uint32_t)slot->index;
            }
        }
    }
    for (size_t i = 0; i < matcher->waiting[NEW].count; i++) {
        uint32_t new = matcher->waiting[NEW].items[i];
        SignatureBucket *bucket = &matcher->buckets.items[matcher->new_buckets.items[i]];
        if (may_pair(matcher, bucket, new, traits)) {
            pair(matcher, bucket->first, new);
            bucket->first = matcher->next_alike[bucket->first];
        }
    }
    map_clear(&buckets);
}

// An id inside an instance means something only once the instance has been paired.
static void pair_by_id(Matcher *matcher, uint32_t new) {
    const Matching *result = &matcher->result;
    const Item *item = matching_item(result, NEW, new);
    uint32_t instance = item->instance == NONE ? NONE : result->partners[NEW][item->instance];
    if (!item->id || result->partners[NEW][new] != NONE ||
        (item->instance != NONE && instance == NONE)) {
        return;
    }
    uint64_t scope = instance == NONE ? 0 : matching_item(result, OLD, instance)->key;
    uint32_t old = map_index(&matcher->old_by_key, key_of_id(scope, item->id, &matcher->scratch));
    if (old != NONE && result->partners[OLD][old] == NONE) {
        pair(matcher, old, new);
    }
}

// Whether the two have one signature in the first of the sibling rounds.
static bool is_unchanged(const Matcher *matcher, uint32_t old, uint32_t new) {
    const Item *was = matching_item(&matcher->result, OLD, old);
    const Item *is = matching_item(&matcher->result, NEW, new);
    return was->content == is->content && strcmp(was->label, is->label) == 0 &&
           (item_poses_stored_alike(was, is) ||
            hash_pose(matcher, OLD, old, 0) == hash_pose(matcher, NEW, new, 0));
}

static void match_children(Matcher *matcher, const uint32_t parents[2]) {
    for (Side side = OLD; side <= NEW; side++) {
        matcher->waiting[side].count = 0;
        for (uint32_t child = matcher->links[side][parents[side]].first_child; child != NONE;
             child = matcher->links[side][child].next_sibling) {
            array_push(matcher->heap, &matcher->waiting[side], child);
            if (side == NEW) {
                pair_by_id(matcher, child);
            }
        }
    }
    // Most lists of children are unchanged, and can be paired in order without a hash table.
    prune_waiting(matcher);
    for (size_t i = 0; i < MIN(matcher->waiting[OLD].count, matcher->waiting[NEW].count); i++) {
        uint32_t old = matcher->waiting[OLD].items[i];
        uint32_t new = matcher->waiting[NEW].items[i];
        if (is_unchanged(matcher, old, new)) {
            pair(matcher, old, new);
        }
    }
    for (size_t i = 0; i < COUNT_OF(sibling_rounds) && prune_waiting(matcher); i++) {
        run_round(matcher, sibling_rounds[i]);
    }
}

static void match_descendants(Matcher *matcher) {
    while (matcher->parents_done < matcher->paired.count) {
        uint32_t new = matcher->paired.items[matcher->parents_done++];
        match_children(matcher, (uint32_t[]){matcher->result.partners[NEW][new], new});
    }
}

static bool is_keyed_by_id(const Snapshot *snapshot, const Item *item) {
    return item->key != item->path_key && item->key != snapshot_key_without_id(snapshot, item);
}

static void run_scene_round(Matcher *matcher, unsigned traits, bool ids_only) {
    for (Side side = OLD; side <= NEW; side++) {
        const Snapshot *snapshot = matcher->result.sides[side];
        matcher->waiting[side].count = 0;
        for (uint32_t i = 0; i < snapshot->items.count; i++) {
            if (matcher->result.partners[side][i] == NONE &&
                (!ids_only || is_keyed_by_id(snapshot, &snapshot->items.items[i]))) {
                array_push(matcher->heap, &matcher->waiting[side], i);
            }
        }
    }
    if (prune_waiting(matcher)) {
        run_round(matcher, traits);
    }
}

static TreeLinks *link_children(const Snapshot *snapshot, Heap *heap) {
    size_t count = snapshot->items.count;
    TreeLinks *links =
        memset(HEAP_NEW(heap, TreeLinks, count + 1), 0xFF, (count + 1) * sizeof(TreeLinks));
    for (size_t i = count; i-- > 0;) {
        TreeLinks *parent = &links[MIN(snapshot->items.items[i].parent, count)];
        links[i].next_sibling = parent->first_child;
        parent->first_child = (uint32_t)i;
    }
    return links;
}

static void pair_all_by_id(Matcher *matcher) {
    for (uint32_t i = 0; matcher->old_by_key.count && i < matcher->result.sides[NEW]->items.count;
         i++) {
        pair_by_id(matcher, i);
    }
}

static void match_named(Matcher *matcher) {
    const Snapshot *old = matcher->result.sides[OLD];
    const Snapshot *new = matcher->result.sides[NEW];
    if (old->kind == SNAPSHOT_BLOB || new->kind == SNAPSHOT_BLOB) {
        run_scene_round(matcher, BY_KEY, true);
    }
    for (uint32_t i = 0; i < old->items.count; i++) {
        if (old->items.items[i].id) {
            map_insert(&matcher->old_by_key, old->items.items[i].key, NULL)->index = i;
        }
    }
    pair_all_by_id(matcher);
    match_children(matcher, (uint32_t[]){(uint32_t)old->items.count, (uint32_t) new->items.count});
    match_descendants(matcher);
    pair_all_by_id(matcher);
    for (size_t i = 0; i < COUNT_OF(scene_rounds); i++) {
        match_descendants(matcher);
        run_scene_round(matcher, scene_rounds[i], false);
    }
    match_descendants(matcher);
}

Matching match_snapshots(const Snapshot *old, const Snapshot *new, Heap *heap) {
    Heap *scratch = heap_create(heap);
    Matcher matcher = {.result.sides = {old, new},
                       .heap = scratch,
                       .exact_poses = old->kind == new->kind,
                       .links = {link_children(old, scratch), link_children(new, scratch)},
                       .next_alike = HEAP_NEW(scratch, uint32_t, old->items.count),
                       .pose_digests = {HEAP_NEW(scratch, uint64_t, old->items.count),
                                        HEAP_NEW(scratch, uint64_t, new->items.count)},
                       .old_by_key.heap = scratch,
                       .scratch.heap = scratch};
    for (Side side = OLD; side <= NEW; side++) {
        size_t size = matcher.result.sides[side]->items.count * sizeof(uint32_t);
        matcher.result.partners[side] = memset(heap_alloc(heap, size), 0xFF, size);
    }
    if (old->nameless || new->nameless) {
        run_scene_round(&matcher, BY_KEY, false);
    } else {
        match_named(&matcher);
    }
    heap_destroy(scratch);
    return matcher.result;
}
