#include "scene/prefab.h"

#include "diag/suggest.h"
#include "scene/merge.h"
#include "scene/reference.h"
#include "world/world.h"

// An override, and the object that it is for, counted from the prefab's root.
typedef struct OverrideTarget {
    uint32_t object;
    uint32_t scopes_in; // how many instances deep its children's ids lie
    const Override *override;
} OverrideTarget;

typedef struct OverrideTargets {
    ARRAY(OverrideTarget) all;
    size_t next;
    uint32_t scopes_kept; // 1 for a variant, whose additions share its base's ids
} OverrideTargets;

// A prefab laid out, to find objects in.
struct PrefabIndex {
    Finder finder;
};

static const Node *expand(Expander *expander, const Node *node);

static Finder *finder_for(Expander *expander, Prefab *prefab) {
    if (!prefab->index) {
        // The prefab's faults are reported where it is used.
        Workers quiet = *expander->workers;
        quiet.diags = &(Diags){.arena = expander->main_worker.arena};
        Node top = {.children = &prefab->root, .child_count = 1};
        node_total(&top);
        prefab->index = NEW(expander->main_worker.arena, struct PrefabIndex);
        prefab->index->finder = finder_start(scene_create(&top, expander->library, &quiet),
                                             expander->main_worker.interner, quiet.heap);
    }
    return &prefab->index->finder;
}

static void find_targets(Expander *expander, Prefab *prefab, const Node *patch, uint32_t below,
                         OverrideTargets *targets) {
    const NodeExtra *extra = node_extra(patch);
    Diags *diags = expander->workers->diags;
    for (uint32_t i = 0; i < extra->override_count; i++) {
        const Override *override = &extra->overrides[i];
        Finder *finder = finder_for(expander, prefab);
        const Scene *scene = finder->scene;
        Found found = finder_find_below(finder, below, override->target->text);
        if (found.object == NONE || found.additional.name ||
            (found.object == 0 && !override->patch)) {
            diag_add(diags, CODE_UNKNOWN_OVERRIDE, override->place,
                     "the prefab \"%s\" has nothing at \"%s\" to override",
                     BRIEF(prefab->definition.name), BRIEF(override->target));
            finder_hint_below(finder, &found, override->target->text, diags);
            expander_note_instance(expander, patch);
            continue;
        }
        OverrideTarget target = {found.object, 0, override};
        for (uint32_t scope = scene_context(scene, found.object)->scope; scope;
             scope = scene->scopes.items[scope].outer) {
            target.scopes_in++;
        }
        array_push(expander->workers->heap, &targets->all, target);
        if (override->patch) {
            find_targets(expander, prefab, override->patch, found.object, targets);
        }
    }
}

static int by_object(const void *left, const void *right) {
    const OverrideTarget *a = left;
    const OverrideTarget *b = right;
    int order = compare_u64(a->object, b->object);
    return order ? order : compare_u64(a->override->place.offset, b->override->place.offset);
}

// Two keys for one object would make the result depend on their order.
static void drop_repeats(Expander *expander, const Node *written, OverrideTargets *targets) {
    OverrideTarget *items = targets->all.items;
    size_t kept = 0;
    for (size_t i = 0; i < targets->all.count; i++) {
        if (kept == 0 || items[kept - 1].object != items[i].object) {
            items[kept++] = items[i];
            continue;
        }
        diag_add(expander->workers->diags, CODE_DUPLICATE_KEY, items[i].override->place,
                 "two overrides are for one object")
            ->related = items[kept - 1].override->place;
        diag_hint(expander->workers->diags, "make them one");
        expander_note_instance(expander, written);
    }
    targets->all.count = kept;
}

static void append_children(Expander *expander, Node *node, const Node *patch,
                            uint32_t scopes_out) {
    if (patch->child_count == 0) {
        return;
    }
    Arena *arena = expander->main_worker.arena;
    const Node **children =
        NEW_ARRAY(arena, const Node *, (size_t)node->child_count + patch->child_count);
    for (uint32_t i = 0; i < node->child_count; i++) {
        children[i] = node->children[i];
    }
    for (uint32_t i = 0; i < patch->child_count; i++) {
        const Node *child = expand(expander, patch->children[i]);
        if (scopes_out && (child->below & (BELOW_ID | BELOW_CONTEXT))) {
            Node *marked = node_copy(child, arena);
            node_edit_extra(marked, arena)->scopes_out = scopes_out;
            node_total(marked);
            child = marked;
        }
        children[node->child_count++] = child;
    }
    node->children = children;
}

// A null that removes nothing is most likely misspelt, and leaves in what it was meant to take out.
static void merge(Expander *expander, Node *node, const Node *patch) {
    Diags *diags = expander->workers->diags;
    uint32_t inherited = node->component_count;
    const Node *given =
        node_extra(patch)->properties ? properties_apply(expander->properties, patch, node) : patch;
    node_merge(node, given, expander->main_worker.arena);
    for (uint32_t i = inherited; i < node->component_count; i++) {
        const Value *component = &node->components[i];
        if (component->kind != VALUE_NULL) {
            continue;
        }
        diag_add(diags, CODE_NOTHING_TO_REMOVE, value_key_place(component),
                 "the prefab has no \"%s\" here to remove", BRIEF(component->key));
        Suggestion suggestion = {.wanted = component->key->text};
        for (uint32_t j = 0; j < inherited && suggest_affordable(diags); j++) {
            suggest_offer(&suggestion, node->components[j].key->text);
        }
        if (!suggest_hint(&suggestion, diags)) {
            diag_hint(diags, "leave the key out");
        }
        expander_note_instance(expander, patch);
    }
}

// A copy of `base`, the prefab's object at `object`, with the targets in it changed. Null if it is
// removed. It is not totalled yet.
static Node *apply_overrides(Expander *expander, const Node *base, uint32_t object,
                             OverrideTargets *targets) {
    Arena *arena = expander->main_worker.arena;
    const OverrideTarget *own = NULL;
    if (targets->next < targets->all.count && targets->all.items[targets->next].object == object) {
        own = &targets->all.items[targets->next++];
    }
    Node *node = node_copy(base, arena);
    if (targets->next < targets->all.count &&
        targets->all.items[targets->next].object < object + base->size) {
        node->children = NEW_ARRAY(arena, const Node *, base->child_count);
        node->child_count = 0;
        for (uint32_t i = 0, first = object + 1; i < base->child_count;
             first += base->children[i++]->size) {
            const Node *child = base->children[i];
            if (targets->next < targets->all.count &&
                targets->all.items[targets->next].object < first + child->size) {
                Node *changed = apply_overrides(expander, child, first, targets);
                if (!changed) {
                    continue;
                }
                node_total(changed);
                child = changed;
            }
            node->children[node->child_count++] = child;
        }
    }
    if (own && own->override->patch) {
        merge(expander, node, own->override->patch);
        append_children(expander, node, own->override->patch,
                        own->scopes_in - targets->scopes_kept);
    }
    return own && !own->override->patch ? NULL : node;
}

// The prefab's tree under the keys of `written`. It is not totalled yet.
static Node *instantiate(Expander *expander, Prefab *prefab, const Node *written, bool is_variant) {
    Arena *arena = expander->main_worker.arena;
    OverrideTargets targets = {.scopes_kept = is_variant};
    if (node_extra(written)->override_count && !prefab->index) {
        expander->laid_out += prefab->root->size;
    }
    if (expander->laid_out <= 2 * (uint64_t)MAX_ENTITIES) {
        find_targets(expander, prefab, written, 0, &targets);
    } else if (!expander->over_limit) {
        report_too_many_entities(written->place, expander->workers->diags);
        expander->over_limit = true;
    }
    array_sort(&targets.all, by_object);
    drop_repeats(expander, written, &targets);
    Node *node = apply_overrides(expander, prefab->root, 0, &targets);
    assert(node && targets.next == targets.all.count);
    heap_free(expander->workers->heap, targets.all.items);
    merge(expander, node, written);
    append_children(expander, node, written, !is_variant);
    node->place = written->place;
    node_edit_extra(node, arena)->prefab_place = node_extra(written)->prefab_place;
    return node;
}

static Node *expand_copy(Expander *expander, const Node *node, bool is_variant) {
    const NodeExtra *extra = node_extra(node);
    bool is_instance = extra->prefab && extra->expansion == EXPANSION_PENDING;
    Prefab *prefab = is_instance ? library_prefab(expander->library, extra->prefab) : NULL;
    if (prefab && prefab->root) {
        return instantiate(expander, prefab, node, is_variant);
    }
    Node *copy = extra->properties ? properties_apply(expander->properties, node, NULL)
                                   : node_copy(node, expander->main_worker.arena);
    if (is_instance) {
        copy->name = copy->name ? copy->name : extra->prefab;
        copy->extra->prefab = NULL;
    }
    copy->child_count = 0;
    append_children(expander, copy, node, 0);
    return copy;
}

static const Node *expand(Expander *expander, const Node *node) {
    if (!(node->below & (BELOW_INSTANCE | BELOW_PROPERTIES))) {
        return node;
    }
    Node *copy = expand_copy(expander, node, false);
    node_total(copy);
    return copy;
}

// Gives the prefab its root, in the form that an instance's root has. An instance with no keys of
// its own is then a plain copy.
static void set_prefab_root(Expander *expander, Prefab *prefab, Node *root) {
    Arena *arena = expander->main_worker.arena;
    NodeExtra *extra = node_edit_extra(root, arena);
    if (extra->id) {
        extra->inner_ids = arena_copy(
            arena, &(InnerId){extra->inner_ids, extra->id, extra->id_place}, sizeof(InnerId));
        extra->id = NULL;
    }
    extra->prefab = prefab->definition.name;
    extra->expansion = EXPANSION_DONE;
    root->name = root->given & GIVEN_NAME ? root->name : prefab->definition.name;
    node_total(root);
    if (root->height > MAX_TREE_DEPTH && !expander->over_limit) {
        report_too_deep(prefab->definition.place, expander->workers->diags);
        expander->over_limit = true;
    }
    prefab->root = root;
    prefab->index = NULL;
}

static void expand_prefab(Expander *expander, Prefab *prefab) {
    const Node *written = prefab->definition.root;
    if (!prefab->file) {
        set_prefab_root(expander, prefab, expand_copy(expander, written, true));
        return;
    }
    const Node *top = prefab->file->top;
    set_prefab_root(expander, prefab,
                    expand_copy(expander, top->child_count == 1 ? top->children[0] : top, true));
    if (!expander->over_limit) {
        Place place = prefab->root->place;
        Node *root = instantiate(expander, prefab, written, true);
        root->place = place;
        set_prefab_root(expander, prefab, root);
    }
}

const Node *prefabs_expand(Library *library, PropertyReader *properties, const Workers *workers) {
    Expander expander = {.library = library,
                         .properties = properties,
                         .workers = workers,
                         .main_worker = workers_main(workers),
                         .blames.last_by_node.heap = workers->heap};
    prefabs_count(&expander);
    for (size_t i = 0; i < expander.order.count && !expander.over_limit; i++) {
        expand_prefab(&expander, expander.order.items[i]);
    }
    const Node *top = expander.over_limit ? NULL : expand(&expander, library->main->top);
    for (size_t i = 0; i < library->documents.count && !expander.over_limit; i++) {
        blame_give_paths(&expander.blames, library->documents.items[i], library,
                         expander.main_worker.interner, workers->diags);
    }
    if (top && top->height - 1 > MAX_TREE_DEPTH) {
        const Node *deepest = top->children[0];
        for (uint32_t i = 0; i < top->child_count; i++) {
            deepest = top->children[i]->height > deepest->height ? top->children[i] : deepest;
        }
        report_too_deep(deepest->place, workers->diags);
        return NULL;
    }
    return expander.over_limit ? NULL : top;
}
