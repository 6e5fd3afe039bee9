// Running the bakers of one object.
#include "bakers/output.h"
#include "diag/suggest.h"

// An entity in the making. The first is the object's own.
typedef struct Draft {
    const Str *name;
    const Str *authoring;
    uint32_t handle;
    Usage usage;
} Draft;

typedef struct Added {
    Handle entity;
    const Type *type;
    const Baker *baker;
    Place place;
    void *value;
} Added;

// The output for components that many objects share: a prefab's, or the same text in a file.
typedef struct Memo {
    const Value *components;
    uint32_t count;
    const Baked *baked;
} Memo;

enum { MEMO_BITS = 12 };

struct bake_baker {
    const Baking *baking;
    const Bakers *bakers;
    Heap *scratch;
    Worker *worker;
    ReadLog log;
    Lookout lookout;

    const Str *authoring;
    const Value *data;
    const Baker *current;
    Handle own; // NONE for a repeated component, until its entity is wanted

    ARRAY(Draft) drafts;
    ARRAY(Added) added;
    ARRAY(Reference) references;
    ARRAY(Deed) deeds;
    ARRAY(const Str *) files;
    ARRAY(const Type *) types;

    Memo memos[1 << MEMO_BITS];
};

bake_baker *baker_start(const Baking *baking, const Bakers *bakers, Heap *scratch) {
    bake_baker *baker =
        heap_zeroed(scratch, 1, sizeof *baker + sizeof(Arena)); // padded, as arenas are
    baker->baking = baking;
    baker->bakers = bakers;
    baker->scratch = baker->log.heap = scratch;
    baker->lookout = (Lookout){.scene = baking->scene,
                               .sources = baking->sources,
                               .heap = scratch,
                               .recording = baking->reuse != NULL,
                               .order_met.heap = scratch,
                               .scratch.heap = scratch};
    return baker;
}

const Value *baker_data(const bake_baker *baker) {
    return baker->data;
}

const Value *baker_read(bake_baker *baker, const Value *object, const Str *key) {
    const Value *member = value_member(object, key);
    if (value_is(object, VALUE_OBJECT)) {
        read_log_add(&baker->log, object, NONE);
    }
    if (member) {
        read_log_add(&baker->log, object, (uint32_t)(member - object->items));
    } else {
        array_push(baker->log.heap, &baker->log.missed, key);
    }
    return member;
}

const Baker *baker_current(const bake_baker *baker) {
    return baker->current;
}

Worker *baker_worker(bake_baker *baker) {
    return baker->worker;
}

static void add_request(bake_baker *baker, Handle entity, Usage usage) {
    baker->drafts.items[entity].usage |= USAGE_REQUESTED | usage;
    if (baker->baking->traced) {
        array_push(baker->scratch, &baker->deeds,
                   (Deed){entity, baker->current, value_key_place(baker->data), usage, NULL});
    }
}

Handle baker_create(bake_baker *baker, const Str *name, Usage usage) {
    Handle handle = (Handle)baker->drafts.count;
    array_push(baker->scratch, &baker->drafts, (Draft){name, baker->authoring, handle, 0});
    add_request(baker, handle, usage);
    return handle;
}

Handle baker_request(bake_baker *baker, Usage usage) {
    add_request(baker, 0, usage);
    if (baker->own == NONE) {
        baker->own = baker_create(baker, baker->authoring, usage);
    } else if (baker->own != 0) {
        add_request(baker, baker->own, usage);
    }
    return baker->own;
}

Handle baker_reference(bake_baker *baker, const Value *reference, Usage usage) {
    const Value *kept = arena_copy(baker->worker->arena, reference, sizeof *reference);
    array_push(baker->scratch, &baker->references, (Reference){kept, baker->current, usage});
    return HANDLE_REFERENCE | (Handle)(baker->references.count - 1);
}

static uint32_t encode_reference(void *baker, const Value *text, Usage usage) {
    return baker_reference(baker, text, usage);
}

void *baker_add(bake_baker *baker, Handle entity, const Type *type, const Value *fields) {
    Place place = value_key_place(baker->data);
    void *value = arena_alloc(baker->worker->arena, type->size);
    Encoder encoder = {baker->worker, encode_reference, baker, &baker->log, place};
    encode_component(&encoder, type, fields, value);
    for (uint32_t i = 0; type->broken && fields && i < fields->count; i++) {
        read_log_add(&baker->log, fields, i);
    }
    array_push(baker->scratch, &baker->added, (Added){entity, type, baker->current, place, value});
    if (type->core_bit & TRANSFORM_BITS) {
        array_push(baker->scratch, &baker->deeds, (Deed){entity, baker->current, place, 0, type});
    }
    return value;
}

bool baker_may_add_to(const bake_baker *baker, Handle entity) {
    return entity < baker->drafts.count;
}

size_t baker_added_count(const bake_baker *baker) {
    return baker->added.count;
}

void *baker_added(const bake_baker *baker, size_t index, const Type **type) {
    *type = baker->added.items[index].type;
    return baker->added.items[index].value;
}

void baker_depend(bake_baker *baker, const Str *path) {
    array_push(baker->scratch, &baker->files, path);
}

Lookout *baker_lookout(bake_baker *baker) {
    return &baker->lookout;
}

uint32_t baker_object(const bake_baker *baker) {
    return baker->lookout.own;
}

uint32_t baker_find(bake_baker *baker, const char *reference) {
    return lookout_object(&baker->lookout, ASK_FIND, baker->lookout.own,
                          intern_text(baker->worker->interner, reference));
}

Affine baker_world_pose(bake_baker *baker, uint32_t object, Quat *rotation) {
    return lookout_pose(&baker->lookout, object, rotation);
}

static void report_no_baker(bake_baker *baker, const Value *component) {
    Diags *diags = baker->worker->diags;
    diag_add(diags, CODE_NO_BAKER, value_key_place(component),
             "no baker takes the component \"%s\"", BRIEF(component->key));
    Suggestion suggestion = {.wanted = component->key->text};
    // Each page of objects has its own first diagnostics, so the search needs a bound too.
    size_t count = suggest_affordable(diags) ? MIN(baker->bakers->all.count, 1000) : 0;
    for (size_t i = 0; i < count; i++) {
        suggest_offer(&suggestion, baker->bakers->all.items[i]->authoring->text);
    }
    if (!suggest_hint(&suggestion, diags)) {
        const Type *type = schema_find(baker->baking->world.schema, component->key);
        diags->list.items[diags->list.count - 1].hint =
            type && type->core_bit
                ? "use the object's \"static\", \"active\" and \"usage\" keys instead"
            : type ? "give its type a \"usage\" to bake it as it stands"
                   : "its data is not in the blob; declare a baker for it";
    }
}

static void report_unused_field(void *context, const Value *member, const char *name) {
    bake_baker *baker = context;
    Diags *diags = baker->worker->diags;
    diag_add(diags, CODE_UNUSED_FIELD, value_key_place(member), "no baker reads %s.%s",
             BRIEF(baker->authoring), name);
    const Type *type = schema_find(baker->baking->world.schema, baker->authoring);
    Suggestion suggestion = {.wanted = member->key->text};
    for (size_t i = 0; suggest_affordable(diags) && i < baker->log.missed.count; i++) {
        suggest_offer(&suggestion, baker->log.missed.items[i]->text);
    }
    for (uint32_t i = 0; type && suggest_affordable(diags) && i < type->field_count; i++) {
        suggest_offer(&suggestion, type->fields[i].name->text);
    }
    if (str_is(member->key, suggestion.best ? suggestion.best : "") ||
        !suggest_hint(&suggestion, diags)) {
        diags->list.items[diags->list.count - 1].hint = "check its spelling, or remove it";
    }
}

static void bake_component(bake_baker *baker, const Value *component) {
    bool listed = component->kind == VALUE_ARRAY;
    const Baker *first = map_pointer(&baker->bakers->by_authoring, component->key->id);
    baker->authoring = component->key;
    for (uint32_t i = 0, taken = 0; i < (listed ? component->count : 1); i++) {
        baker->data = listed ? &component->items[i] : component;
        if (baker->data->kind == VALUE_NULL) {
            continue;
        }
        if (!first) {
            report_no_baker(baker, component);
            return;
        }
        baker->own = taken++ ? NONE : 0;
        read_log_start(&baker->log, baker->data);
        for (baker->current = first; baker->current; baker->current = baker->current->next) {
            if (taken > 1 && baker->current->once) {
                diag_add(baker->worker->diags, CODE_REPEATED_COMPONENT, baker->data->place,
                         "an object may have only one %s", BRIEF(component->key))
                    ->hint = "put the other on a child";
                return;
            }
            baker->current->run(baker, baker->current->user);
        }
        read_log_finish(&baker->log, report_unused_field, baker);
    }
}

static int by_entity_then_type(const void *left, const void *right) {
    const Added *a = left;
    const Added *b = right;
    int order =
        compare_u64(map_pair(a->entity, a->type->index), map_pair(b->entity, b->type->index));
    return order ? order : str_compare(a->baker->name, b->baker->name);
}

static void sort_added(bake_baker *baker) {
    Added *added = baker->added.items;
    if (baker->added.count > 8) {
        array_sort(&baker->added, by_entity_then_type);
    }
    for (size_t i = 1; i < baker->added.count; i++) {
        for (size_t j = i; j > 0 && by_entity_then_type(&added[j - 1], &added[j]) > 0; j--) {
            Added moved = added[j];
            added[j] = added[j - 1];
            added[j - 1] = moved;
        }
    }
}

static void report_conflict(bake_baker *baker, const Added *first, const Added *second) {
    Diag *diag = diag_add(baker->worker->diags, CODE_BAKER_CONFLICT, second->place,
                          "the bakers %s and %s both add %s", BRIEF(first->baker->name),
                          BRIEF(second->baker->name), BRIEF(first->type->name));
    diag->related =
        first->place.offset != second->place.offset ? first->place : first->baker->place;
    diag->hint = "an entity has one of each type";
}

// Makes an entity of its components, which are those from `*next` on.
static Baked *finish_draft(bake_baker *baker, Handle entity, size_t *next) {
    const Added *added = baker->added.items;
    size_t end = *next;
    while (end < baker->added.count && added[end].entity == entity) {
        end++;
    }
    Baked *baked =
        arena_alloc(baker->worker->arena, sizeof *baked + (end - *next) * sizeof(void *));
    array_reserve(baker->scratch, &baker->types, end - *next);
    uint32_t count = 0;
    for (size_t i = *next; i < end; i++) {
        if (count && baker->types.items[count - 1] == added[i].type) {
            report_conflict(baker, &added[i - 1], &added[i]);
        } else {
            baker->types.items[count] = added[i].type;
            baked->values[count++] = added[i].value;
        }
    }
    *next = end;
    baked->archetype = archetype_of(baker->baking->world.archetypes, baker->worker->thread,
                                    baker->types.items, count);
    baked->usage = baker->drafts.items[entity].usage;
    baked->more = NULL;
    return baked;
}

// Bakers ran in order of name, so within one component the order of creation is the right one.
static int by_authoring(const void *left, const void *right) {
    const Draft *a = left;
    const Draft *b = right;
    int order = str_compare(a->authoring, b->authoring);
    return order ? order : compare_u64(a->handle, b->handle);
}

static const Additional *finish_additional(bake_baker *baker, uint32_t count, size_t *next) {
    Additional *additional = NEW_ARRAY(baker->worker->arena, Additional, count);
    Label *labels = NEW_ARRAY(baker->worker->arena, Label, count);
    for (uint32_t i = 0; i < count; i++) {
        additional[i].baked = finish_draft(baker, i + 1, next);
    }
    Draft *drafts = baker->drafts.items + 1;
    qsort(drafts, count, sizeof *drafts, by_authoring);
    for (uint32_t rank = 0; rank < count; rank++) {
        labels[rank] = (Label){drafts[rank].name, 0, MARK_ADDITIONAL};
    }
    labels_number(labels, count, &(Map){.heap = baker->scratch});
    for (uint32_t rank = 0; rank < count; rank++) {
        additional[drafts[rank].handle - 1].label = labels[rank];
        additional[drafts[rank].handle - 1].rank = rank;
    }
    return additional;
}

static const Baked *finish_object(bake_baker *baker) {
    Arena *arena = baker->worker->arena;
    size_t next = 0;
    sort_added(baker);
    Baked *baked = finish_draft(baker, 0, &next);
    uint32_t additional_count = (uint32_t)baker->drafts.count - 1;
    if (additional_count || baker->references.count || baker->deeds.count || baker->files.count ||
        (baked->archetype->holds & HOLDS_ENTITY)) {
        BakedMore *more = NEW(arena, BakedMore);
        more->additional_count = additional_count;
        more->additional =
            additional_count ? finish_additional(baker, additional_count, &next) : NULL;
        more->reference_count = (uint32_t)baker->references.count;
        more->references =
            arena_copy(arena, baker->references.items, baker->references.count * sizeof(Reference));
        more->deed_count = (uint32_t)baker->deeds.count;
        more->deeds = arena_copy(arena, baker->deeds.items, baker->deeds.count * sizeof(Deed));
        more->file_count = (uint32_t)baker->files.count;
        more->files =
            arena_copy(arena, (const void *)baker->files.items, baker->files.count * sizeof(Str *));
        baked->more = more;
    }
    return baked;
}

const Baked *baker_run(bake_baker *baker, uint32_t object, Worker *worker) {
    const Scene *scene = baker->baking->scene;
    const Node *node = scene->nodes[object];
    if (node->component_count == 0) {
        return NULL;
    }
    Memo *memo = &baker->memos[(uint64_t)(uintptr_t)node->components * 0x9E3779B97F4A7C15U >>
                               (64 - MEMO_BITS)];
    if (memo->components == node->components && memo->count == node->component_count) {
        return memo->baked;
    }
    const Value *components = node_components(node, worker->arena);
    size_t first_diag = worker->diags->list.count;
    baker->worker = worker;
    lookout_start(&baker->lookout, object, worker);
    baker->files.count = 0;
    baker->drafts.count = baker->added.count = baker->references.count = baker->deeds.count = 0;
    array_push(baker->scratch, &baker->drafts, (Draft){0});
    for (uint32_t i = 0; i < node->component_count; i++) {
        bake_component(baker, &components[i]);
    }
    const Baked *baked = finish_object(baker);
    for (size_t i = first_diag; i < worker->diags->list.count; i++) {
        worker->diags->list.items[i].subject = scene_subject(scene, object);
    }
    if (!baker->lookout.used && !baked->more && worker->diags->list.count == first_diag) {
        *memo = (Memo){node->components, node->component_count, baked};
    }
    return baked;
}
