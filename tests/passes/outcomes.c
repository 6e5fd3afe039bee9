// ResolveUsage against a plain recursive statement of the rules.
#include "support/examples.h"

enum { UNREQUESTED = USAGE_FLAGS + 1, REQUEST_COUNT };

typedef struct Object {
    const struct Object *parent, *first_child, *next_sibling;
    unsigned request; // flags, or UNREQUESTED
    bool is_static, baking_only;
} Object;

static bool is_static(const Object *object) {
    return object && (object->is_static || is_static(object->parent));
}

static bool is_baking_only(const Object *object) {
    return object && (object->baking_only || is_baking_only(object->parent));
}

static unsigned flags(const Object *object, bool unity) {
    return (object->request & USAGE_FLAGS) | (unity && is_baking_only(object) ? USAGE_DYNAMIC : 0);
}

static bool is_carried(const Object *object, bool unity) {
    if (!object->parent) {
        return false;
    }
    unsigned above = flags(object->parent, unity);
    return above & USAGE_MANUAL_OVERRIDE ? unity
           : above & USAGE_DYNAMIC       ? true
           : above & USAGE_WORLD_SPACE   ? false
                                         : is_carried(object->parent, unity);
}

static Outcome outcome(const Object *object, bool unity);
static bool is_promoted(const Object *object, bool unity);

static bool promotes(const Object *object, bool unity) {
    if (!unity) {
        return outcome(object, false) == OUTCOME_CHILD;
    }
    // As if it were neither static nor BakingOnly.
    unsigned own = flags(object, true);
    bool may_attach = (own & USAGE_MANUAL_OVERRIDE) || !(own & USAGE_WORLD_SPACE);
    return own ? may_attach && is_carried(object, true) : is_promoted(object, true);
}

static bool is_promoted(const Object *object, bool unity) {
    bool needed = false;
    for (const Object *child = object->first_child; child; child = child->next_sibling) {
        needed = needed || promotes(child, unity);
    }
    return needed;
}

static Outcome outcome(const Object *object, bool unity) {
    unsigned own = flags(object, unity);
    if (is_baking_only(object)) {
        return OUTCOME_BAKING_ONLY;
    }
    if (own & USAGE_MANUAL_OVERRIDE) {
        return OUTCOME_MANUAL;
    }
    if (own == USAGE_NONE && is_promoted(object, unity)) {
        return is_static(object) ? OUTCOME_IMMOBILE : OUTCOME_CHILD;
    }
    if (own == USAGE_NONE) {
        return object->request == UNREQUESTED ? OUTCOME_STRIPPED : OUTCOME_NO_TRANSFORM;
    }
    if (is_static(object)) {
        return OUTCOME_IMMOBILE;
    }
    if (is_carried(object, unity) && !(own & USAGE_WORLD_SPACE)) {
        return OUTCOME_CHILD;
    }
    return own & USAGE_DYNAMIC ? OUTCOME_ROOT : OUTCOME_IMMOBILE;
}

static unsigned components(const Object *object, Outcome result, bool unity) {
    bool moves = result == OUTCOME_ROOT || result == OUTCOME_CHILD;
    bool keeps_scale = (flags(object, unity) & USAGE_NON_UNIFORM_SCALE) &&
                       (moves || (unity && result == OUTCOME_IMMOBILE && !is_static(object)));
    bool in_blob = result != OUTCOME_BAKING_ONLY && result != OUTCOME_STRIPPED;
    return (moves || result == OUTCOME_IMMOBILE ? CORE_BIT(CORE_LOCAL_TO_WORLD) : 0) |
           (moves ? CORE_BIT(CORE_LOCAL_TRANSFORM) : 0) |
           (result == OUTCOME_CHILD ? CORE_BIT(CORE_PARENT) : 0) |
           (keeps_scale ? CORE_BIT(CORE_POST_TRANSFORM_MATRIX) : 0) |
           (in_blob && is_static(object) ? CORE_BIT(CORE_STATIC) : 0);
}

static void add_json(Text *text, const Object *object) {
    text_put(text, "{");
    if (object->request != UNREQUESTED) {
        text_put(text, "\"usage\":");
        text_unsigned(text, object->request);
        text_put(text, ",");
    }
    text_put(text, object->is_static ? "\"static\":true," : "");
    text_put(text, object->baking_only ? "\"components\":{\"BakingOnly\":{}}," : "");
    text_put(text, "\"children\":[");
    for (const Object *child = object->first_child; child; child = child->next_sibling) {
        add_json(text, child);
    }
    text_put(text, "]},");
}

// The objects are in depth-first order.
static void bake_and_compare(const Object *objects, uint32_t count, bool unity) {
    Text scene = {.heap = test_heap()};
    text_format(&scene, "{'rules': '%s', 'objects': [", rules_names[unity]);
    for (uint32_t i = 0; i < count; i++) {
        if (!objects[i].parent) {
            add_json(&scene, &objects[i]);
        }
    }
    text_put(&scene, "]}");
    const Job *job = bake_json(text_string(&scene), (JobOptions){.strip_names = true});
    const World *world = job->result.world;
    ck_assert_ptr_nonnull(job->blob.data);
    ck_assert_uint_eq(world->count, count);
    const Object *top = objects;
    for (uint32_t i = 0; i < count; i++) {
        top = objects[i].parent ? top : &objects[i];
        Outcome wanted = outcome(&objects[i], unity);
        bool has_parent =
            wanted != OUTCOME_CHILD || job->blob.numbers[objects[i].parent - objects] != NONE;
        if (world->outcomes[i] != wanted || !has_parent ||
            world_core_bits(world, i) != components(&objects[i], wanted, unity) ||
            (job->blob.numbers[i] != NONE) != outcome_in_blob(wanted)) {
            scene.length = 0;
            add_json(&scene, top);
            ck_abort_msg("object %td should be %s, and is %s with components %#x, in %.2000s",
                         &objects[i] - top, outcome_names[wanted],
                         outcome_names[world->outcomes[i]], world_core_bits(world, i),
                         text_string(&scene));
        }
    }
}

// The loop gives the rules, and the levels at which static and BakingOnly start: 3 is nowhere.
START_TEST(every_chain_of_three) {
    enum { CHAINS = REQUEST_COUNT * REQUEST_COUNT * REQUEST_COUNT };
    Object *objects = NEW_ARRAY(test_arena(), Object, (size_t)3 * CHAINS);
    for (unsigned chain = 0; chain < CHAINS; chain++) {
        unsigned requests = chain;
        for (int level = 0; level < 3; level++, requests /= REQUEST_COUNT) {
            Object *object = &objects[3 * chain + level];
            *object = (Object){.parent = level > 0 ? object - 1 : NULL,
                               .first_child = level < 2 ? object + 1 : NULL,
                               .request = requests % REQUEST_COUNT,
                               .is_static = level == _i / 2 % 4,
                               .baking_only = level == _i / 8};
        }
    }
    bake_and_compare(objects, 3 * CHAINS, _i % 2);
}
END_TEST

// Fills `count` objects with a forest, and returns its first tree.
static const Object *grow(Object *objects, uint32_t count, const Object *parent, uint64_t *seed) {
    static const unsigned usual[] = {UNREQUESTED, UNREQUESTED, USAGE_NONE, USAGE_RENDERABLE,
                                     USAGE_DYNAMIC};
    for (uint32_t at = 0, size = 0; at < count; at += size) {
        size = 1 + random_below(seed, MIN(count - at, 5000));
        Object *object = &objects[at];
        *object =
            (Object){.parent = parent, .next_sibling = at + size < count ? object + size : NULL};
        object->request = random_below(seed, 8) ? usual[random_below(seed, COUNT_OF(usual))]
                                                : random_below(seed, REQUEST_COUNT);
        object->is_static = random_below(seed, 40) == 0;
        object->baking_only = random_below(seed, 60) == 0;
        object->first_child = grow(object + 1, size - 1, object, seed);
    }
    return count ? objects : NULL;
}

// Trees that branch, and that lie across the world's pages.
START_TEST(random_forests) {
    enum { COUNT = 20000 };
    uint64_t seed = (uint64_t)_i;
    Object *objects = NEW_ARRAY(test_arena(), Object, COUNT);
    grow(objects, COUNT, NULL, &seed);
    bake_and_compare(objects, COUNT, _i % 2);
}
END_TEST

SUITE(outcomes) {
    tcase_add_loop_test(tests, every_chain_of_three, 0, 2 * 4 * 4);
    tcase_add_loop_test(tests, random_forests, 0, 4);
}
