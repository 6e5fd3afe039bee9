// Counting the objects and the list elements that prefabs expand to, before any instance is made.
#include "diag/suggest.h"
#include "scene/prefab.h"
#include "scene/scene.h"
#include "world/world.h"

typedef ARRAY(const Node *) Instances;

// Lists the instances in a tree as written, and returns how many objects it has besides their
// prefabs'. Listing first keeps the recursion through prefabs from stacking on that through trees.
static uint64_t list_instances(const Node *node, Instances *instances, Heap *heap) {
    const NodeExtra *extra = node_extra(node);
    if (!(node->below & BELOW_INSTANCE) && !extra->override_count) {
        return node->size;
    }
    bool is_instance = extra->prefab && extra->expansion == EXPANSION_PENDING;
    uint64_t size = !is_instance;
    if (is_instance) {
        array_push(heap, instances, node);
    }
    for (uint32_t i = 0; i < node->child_count; i++) {
        size += list_instances(node->children[i], instances, heap);
    }
    for (uint32_t i = 0; i < extra->override_count; i++) {
        const Node *patch = extra->overrides[i].patch;
        size += patch ? list_instances(patch, instances, heap) - 1 : 0;
    }
    return size;
}

// A short list may be a vector or a matrix. Short lists that are neither are counted once the
// bakers have run.
static uint64_t count_elements(const Value *value) {
    enum { LONGEST_VECTOR = 16 };
    uint64_t count = value->kind == VALUE_ARRAY && value->count > LONGEST_VECTOR ? value->count : 0;
    for (uint32_t i = 0; value_has_items(value) && i < value->count; i++) {
        count += count_elements(&value->items[i]);
    }
    return count;
}

// The elements of the long lists in a tree as written, without its prefabs'.
static uint64_t count_tree_elements(const Node *node) {
    const NodeExtra *extra = node_extra(node);
    uint64_t count = extra->properties ? count_elements(extra->properties) : 0;
    for (uint32_t i = 0; i < node->component_count; i++) {
        count += count_elements(&node->components[i]);
    }
    for (uint32_t i = 0; i < node->child_count; i++) {
        count += count_tree_elements(node->children[i]);
    }
    for (uint32_t i = 0; i < extra->override_count; i++) {
        count += extra->overrides[i].patch ? count_tree_elements(extra->overrides[i].patch) : 0;
    }
    return count;
}

// A first instance's lists are no longer than the input, so only a second is worth this walk.
static uint64_t all_elements(Prefab *prefab) {
    if (!prefab->has_element_count) {
        prefab->has_element_count = true;
        prefab->elements = count_tree_elements(prefab->definition.root) +
                           (prefab->file ? count_tree_elements(prefab->file->top) : 0);
        for (size_t i = 0; i < prefab->holds.count; i++) {
            prefab->elements += all_elements(prefab->holds.items[i]);
        }
    }
    return prefab->elements;
}

static void report_unknown(Expander *expander, const NodeExtra *instance) {
    Diags *diags = expander->workers->diags;
    diag_add(diags, CODE_UNKNOWN_PREFAB, instance->prefab_place, "unknown prefab \"%s\"",
             BRIEF(instance->prefab));
    const Str *nearest = suggest_affordable(diags)
                             ? library_nearest_prefab(expander->library, instance->prefab)
                             : NULL;
    if (nearest) {
        diag_hint(diags, "did you mean \"%s\"?", nearest->text);
    } else {
        diag_hint(diags, "define it under \"prefabs\", or include the file that does");
    }
}

static void report_cycle(Expander *expander, const Prefab *prefab, Place place) {
    Text chain = {.heap = expander->workers->heap};
    bool started = false;
    for (size_t i = 0; i < expander->open.count; i++) {
        started |= expander->open.items[i] == prefab;
        if (started) {
            text_format(&chain, "%s -> ", BRIEF(expander->open.items[i]->definition.name));
        }
    }
    diag_add(expander->workers->diags, CODE_PREFAB_CYCLE, place, "the prefabs form a cycle: %s%s",
             text_string(&chain), BRIEF(prefab->definition.name));
    diag_hint(expander->workers->diags, "to spawn it at run time, use a reference such as \"@%s\"",
              BRIEF(prefab->definition.name));
    text_free(&chain);
}

static void report_nesting(Expander *expander, Place place) {
    if (!expander->over_limit) {
        diag_add(expander->workers->diags, CODE_LIMIT, place, "prefabs nest more than %d deep",
                 MAX_PREFAB_NESTING);
        diag_hint(expander->workers->diags, "flatten some of them");
    }
    expander->over_limit = true;
}

static void count_prefab(Expander *expander, Prefab *prefab);

// Adds what the instances in `node` bring to `total`.
static void count_tree(Expander *expander, const Node *node, Prefab *total) {
    Instances instances = {0};
    total->size += list_instances(node, &instances, expander->workers->heap);
    for (size_t i = 0; i < instances.count && !expander->over_limit; i++) {
        const NodeExtra *extra = instances.items[i]->extra;
        Prefab *prefab = library_prefab(expander->library, extra->prefab);
        if (!prefab) {
            report_unknown(expander, extra);
            expander_note_instance(expander, instances.items[i]);
        } else if (prefab->state == PREFAB_OPEN) {
            report_cycle(expander, prefab, extra->prefab_place);
            expander_note_instance(expander, instances.items[i]);
        } else if (expander->open.count > MAX_PREFAB_NESTING) {
            report_nesting(expander, extra->prefab_place);
        } else {
            count_prefab(expander, prefab);
            array_push(expander->workers->heap, &total->holds, prefab);
            total->size += prefab->size;
            total->repeated_elements +=
                prefab->used ? all_elements(prefab) : prefab->repeated_elements;
            prefab->used = true;
            total->nesting = MAX(total->nesting, prefab->nesting);
        }
    }
    heap_free(expander->workers->heap, (void *)instances.items);
}

static void check_size(Expander *expander, uint64_t size, Place place) {
    if (size > MAX_ENTITIES && !expander->over_limit) {
        report_too_many_entities(place, expander->workers->diags);
        expander->over_limit = true;
    }
}

static void check_elements(Expander *expander, uint64_t elements, Place place) {
    if (elements > MAX_LIST_ELEMENTS && !expander->over_limit) {
        diag_add(expander->workers->diags, CODE_LIMIT, place,
                 "this expands to more than 256 million elements of lists");
        diag_hint(expander->workers->diags, "look for a long list in a prefab with many instances");
        expander->over_limit = true;
    }
}

static void count_prefab(Expander *expander, Prefab *prefab) {
    if (prefab->state != PREFAB_UNSEEN) {
        return;
    }
    prefab->state = PREFAB_OPEN;
    array_push(expander->workers->heap, &expander->open, prefab);
    count_tree(expander, prefab->definition.root, prefab);
    if (prefab->file) {
        count_tree(expander, prefab->file->top, prefab);
        prefab->size -= prefab->file->top->child_count == 1 ? 2 : 1; // the roots become one
    }
    assert(expander->open.items[expander->open.count - 1] == prefab);
    expander->open.count--;
    prefab->state = PREFAB_COUNTED;
    if (++prefab->nesting > MAX_PREFAB_NESTING) {
        report_nesting(expander, prefab->definition.place);
    }
    check_size(expander, prefab->size, prefab->definition.place);
    check_elements(expander, prefab->repeated_elements, prefab->definition.place);
    array_push(expander->workers->heap, &expander->order, prefab);
}

void prefabs_count(Expander *expander) {
    const Node *top = expander->library->main->top;
    Prefab scene = {0};
    count_tree(expander, top, &scene);
    check_size(expander, scene.size - 1, top->place);
    check_elements(expander, scene.repeated_elements, top->place);
    for (size_t i = 0; i < expander->library->prefabs.count && !expander->over_limit; i++) {
        count_prefab(expander, expander->library->prefabs.items[i]);
    }
}
