// A baker's entries. A declared baker has one condition, so there is an entry for each condition
// under which the class does something.
#include "base/hash.h"
#include "import/draft/writer.h"

enum { MOST_SUBJECTS = 6 };

static const struct {
    const char *reason, *hint;
} doubt_texts[DOUBT_COUNT] = {
    [DOUBT_CONDITION] =
        {"a condition could not be followed",
         "what it requests there is kept, apart from ManualOverride, and what it adds is left out"},
    [DOUBT_FLAGS] = {"the flags that it requests are in a variable that could not be followed",
                     "its entry has those that it may be given, apart from ManualOverride"},
    [DOUBT_TARGET] = {"it makes requests for other objects that could not be followed",
                      "list them under \"requests\""},
    [DOUBT_NO_REQUEST] = {"no request for its own object was found",
                          "its entry has None; look in the code that was not followed"},
    [DOUBT_BASE_CLASS] = {"its base class is not in the project",
                          "add what that requests to its entry"},
    [DOUBT_CALL] = {"it calls code that is not in the project",
                    "add what that requests and adds to its entry"},
    [DOUBT_CODE] = {"some of its code could not be followed",
                    "a lambda or a local function is not run"},
    [DOUBT_ENTITIES] = {"it creates or fills entities in a way that could not be followed",
                        "they are left out; \"entities\" lists a fixed number of them"},
    [DOUBT_COMPONENT] = {"it adds a component that is not a plain struct of the project",
                         "it is left out; declare its type, and add it"},
    [DOUBT_FIELD_TYPE] = {"it sets a field that is not plain data",
                          "its type leaves that field out"},
    [DOUBT_VALUE] = {"a value could not be followed",
                     "it is left at zero; give it a \"from\" or an \"expr\""},
    [DOUBT_ITEMS] = {"the items of a buffer could not be followed",
                     "it is left empty; give \"" BUFFER_FIELD "\" a \"from\" or an \"expr\""},
    [DOUBT_DISABLED] = {"it switches a component off, which a blob cannot record",
                        "the component is added all the same"},
    [DOUBT_AUTHORING] = {"it takes a class that no component of a scene stands for",
                         "it has no entry"},
};

// What the class does under one condition.
typedef struct DraftEntry {
    const char *condition; // null if there is none
    bool requests_own;
    Usage usage;
    Text add, entities, requests; // the members or items of each
} DraftEntry;

typedef struct EntryWriter {
    DraftWriter *writer;
    DraftBaker *baker;
    Effects *effects;
    Arena *arena;
    ARRAY(DraftEntry *) entries;
} EntryWriter;

static void append(Text *list, const char *item) {
    text_format(list, list->length ? ",\n\t\t\t\t%s" : "%s", item);
}

const char *draft_usage(Arena *arena, Usage usage) {
    Text json = {.heap = arena->heap};
    usage_add_json(&json, usage);
    return text_keep(&json, arena);
}

static DraftEntry *entry_for(EntryWriter *writer, const char *condition) {
    for (size_t i = 0; i < writer->entries.count; i++) {
        const char *other = writer->entries.items[i]->condition;
        if (other == condition || (other && condition && strcmp(other, condition) == 0)) {
            return writer->entries.items[i];
        }
    }
    Heap *heap = writer->arena->heap;
    DraftEntry *entry = NEW(writer->arena, DraftEntry);
    *entry = (DraftEntry){
        .condition = condition, .add.heap = heap, .entities.heap = heap, .requests.heap = heap};
    array_push(heap, &writer->entries, entry);
    return entry;
}

// Null, after a doubt, if the guard is unknown or is a loop's.
static DraftEntry *entry_under(EntryWriter *writer, const Guard *guard, const Token *at) {
    const Symbol *test = guard_test(writer->arena, guard, NULL);
    if (test->kind != SYMBOL_BOOL) {
        const Guard *unknown = guard_find_unknown(guard, NULL);
        effects_doubt(writer->effects, DOUBT_CONDITION, unknown ? unknown->at : at, NULL);
        return NULL;
    }
    return entry_for(writer, guard ? test->lua : NULL);
}

// ---- Components and entities

// The flags that are requested for the baker's own entity whenever the guard holds. The result has
// USAGE_REQUESTED if there is any such request.
static Usage own_usage_under(const Effects *effects, const Guard *guard,
                             const DraftRequest *apart_from) {
    Usage usage = 0;
    for (size_t i = 0; i < effects->requests.count; i++) {
        const DraftRequest *request = effects->requests.items[i];
        if (request != apart_from && symbol_is_self(request->target) &&
            guard_common(request->guard, guard) == request->guard) {
            usage |= USAGE_REQUESTED | request->usage;
        }
    }
    return usage;
}

// The member of "add" for one of Entities' own components. Null if bake has no such one, or it
// cannot be added here.
static const char *write_built_in(const EntryWriter *writer, const DraftComponent *component) {
    const CodeType *type = component->type;
    if (type_is(type, "Disabled Prefab Static BakingOnlyEntity")) {
        return arena_format(writer->arena, "\"%s\": {}",
                            type->name[0] == 'B' ? "BakingOnly" : type->name);
    }
    Usage usage = component->entity ? component->entity->usage
                                    : own_usage_under(writer->effects, component->guard, NULL);
    if (!type_is(type, "LocalToWorld LocalTransform") || !(usage & USAGE_MANUAL_OVERRIDE)) {
        return NULL;
    }
    effects_doubt(writer->effects, DOUBT_VALUE, component->at, type->name);
    return arena_format(writer->arena, "\"%s\": {}", type->name);
}

// Null after a doubt.
static const char *write_component(const EntryWriter *writer, const DraftComponent *component) {
    DraftType *type = draft_type(writer->writer, component->type, component->is_buffer);
    const char *member = type ? arena_format(writer->arena, "\"%s\": %s", type->name,
                                             draft_value(writer->baker, component, type))
                              : write_built_in(writer, component);
    if (!member) {
        effects_doubt(writer->effects, DOUBT_COMPONENT, component->at, component->type->name);
    }
    return member;
}

static void add_own_components(EntryWriter *writer) {
    for (size_t i = 0; i < writer->effects->components.count; i++) {
        const DraftComponent *component = writer->effects->components.items[i];
        DraftEntry *entry =
            component->entity ? NULL : entry_under(writer, component->guard, component->at);
        const char *member = entry ? write_component(writer, component) : NULL;
        if (member) {
            append(&entry->add, member);
            entry->requests_own = true;
        }
    }
}

// A baking-only entity matters only if it has a transform, for which its parent may be kept.
static void add_entity(EntryWriter *writer, const DraftEntity *entity) {
    if (!entity->is_followed || (entity->is_baking_only && !entity->usage)) {
        return;
    }
    Arena *arena = writer->arena;
    Text add = {.heap = arena->heap};
    text_put(&add, entity->is_baking_only ? "\"BakingOnly\": {}" : "");
    for (size_t i = 0; i < writer->effects->components.count; i++) {
        const DraftComponent *component = writer->effects->components.items[i];
        if (component->entity == entity && component->guard != entity->guard) {
            effects_doubt(writer->effects, DOUBT_ENTITIES, component->at, NULL);
        }
        const char *member = component->entity == entity && component->guard == entity->guard
                                 ? write_component(writer, component)
                                 : NULL;
        if (member) {
            append(&add, member);
        }
    }
    const char *members =
        add.length ? arena_format(arena, ", \"add\": {%s}", text_keep(&add, arena)) : "";
    append(&entry_under(writer, entity->guard, NULL)->entities,
           arena_format(arena, "{%s, \"usage\": %s%s}", draft_member(arena, "name", entity->name),
                        draft_usage(arena, entity->usage), members));
}

// ---- Requests

// The part of a guard that can be an entry's "if": the outermost tests, as far as they are known.
static const Guard *known_start(const EntryWriter *writer, const Guard *guard) {
    while (guard && guard_test(writer->arena, guard, NULL)->kind != SYMBOL_BOOL) {
        guard = guard->outer;
    }
    return guard;
}

static bool is_listed(const Text *list, const char *item) {
    return list->length && memmem(list->data, list->length, item, strlen(item));
}

// A request that may not be made is kept, since at worst it keeps a transform that is not needed.
// ManualOverride would take the transforms away.
static void add_request(EntryWriter *writer, const DraftRequest *request) {
    Arena *arena = writer->arena;
    const Symbol *target = request->target;
    const Guard *unknown = guard_find_unknown(request->guard, NULL);
    const Guard *start = known_start(writer, request->guard);
    Usage usage = unknown ? request->usage & (Usage)~USAGE_MANUAL_OVERRIDE : request->usage;
    bool is_own = symbol_is_self(target);
    if (is_own
            ? request->guard && !((USAGE_REQUESTED | request->usage) &
                                  ~own_usage_under(writer->effects, request->guard->outer, request))
            : request->is_stored) {
        return;
    }
    if (unknown) {
        effects_doubt(writer->effects, DOUBT_CONDITION, unknown->at, NULL);
    }
    DraftEntry *entry = entry_under(writer, start, NULL);
    const char *lua = guard_apply(arena, request->guard, start, symbol_operand(arena, target));
    if (is_own && strcmp(lua, SELF) == 0) {
        entry->requests_own = true;
        entry->usage |= usage;
        return;
    }
    bool is_lookup = lua == target->lua && target->authored && target->authored->from;
    const char *item = arena_format(arena, "{%s, \"usage\": %s}",
                                    is_lookup ? draft_member(arena, "from", target->authored->from)
                                              : draft_member(arena, "expr", lua),
                                    draft_usage(arena, usage));
    if (!is_listed(&entry->requests, item)) {
        append(&entry->requests, item);
    }
}

// Code that is out of sight most likely asks for the baker's entity.
static void allow_for_unseen_code(EntryWriter *writer) {
    const DraftDoubt *doubts = writer->effects->doubts;
    const Token *unseen = doubts[DOUBT_BASE_CLASS].at ? doubts[DOUBT_BASE_CLASS].at
                          : doubts[DOUBT_CALL].at     ? doubts[DOUBT_CALL].at
                                                      : doubts[DOUBT_CODE].at;
    for (size_t i = 0; i < writer->entries.count; i++) {
        unseen = writer->entries.items[i]->requests_own ? NULL : unseen;
    }
    if (unseen) {
        effects_doubt(writer->effects, DOUBT_NO_REQUEST, unseen, NULL);
        entry_for(writer, NULL)->requests_own = true;
    }
}

// ---- The whole

static const char *describe_doubt(Arena *arena, Doubt doubt, const DraftDoubt *own) {
    Text text = {.heap = arena->heap};
    text_put(&text, doubt_texts[doubt].reason);
    for (size_t i = 0; i < MIN(own->subjects.count, MOST_SUBJECTS); i++) {
        text_format(&text, "%s%s", i ? ", " : ": ", own->subjects.items[i]);
    }
    if (own->subjects.count > MOST_SUBJECTS) {
        text_format(&text, " and %zu more", own->subjects.count - MOST_SUBJECTS);
    }
    return text_keep(&text, arena);
}

static void add_collection(Arena *arena, cJSON *entry, const char *key, const char *brackets,
                           Text *items) {
    if (items->length) {
        json_add_raw(entry, key,
                     arena_format(arena, "%c\n\t\t\t\t%s\n\t\t\t%c", brackets[0],
                                  text_string(items), brackets[1]));
    }
}

static cJSON *write_entry(const EntryWriter *writer, DraftEntry *entry, cJSON *list) {
    Arena *arena = writer->arena;
    Heap *heap = arena->heap;
    const DraftBaker *baker = writer->baker;
    size_t earlier =
        map_insert(&writer->writer->baker_names, hash_text(baker->name, 0), NULL)->index++;
    cJSON *written = json_add_object(list, NULL);
    json_add_string(heap, written, "name",
                    earlier ? arena_format(arena, "%s#%zu", baker->name, earlier + 1)
                            : baker->name);
    json_add_string(heap, written, "authoring", baker->component);
    if (baker->guid) {
        json_add_string(heap, written, "script", baker->guid);
    }
    if (entry->condition) {
        json_add_string(heap, written, "if", entry->condition);
    }
    json_add_raw(written, "usage",
                 entry->requests_own ? draft_usage(arena, entry->usage) : "false");
    add_collection(arena, written, "add", "{}", &entry->add);
    add_collection(arena, written, "entities", "[]", &entry->entities);
    add_collection(arena, written, "requests", "[]", &entry->requests);
    json_add_string(heap, written, "_source", baker->source);
    return written;
}

static bool is_empty(const DraftEntry *entry) {
    return !entry->requests_own && !entry->entities.length && !entry->requests.length;
}

// The first has the doubts, so there is always one.
static void write_entries(EntryWriter *writer, cJSON *list) {
    cJSON *first = NULL;
    for (size_t i = 0; i < writer->entries.count; i++) {
        cJSON *written = is_empty(writer->entries.items[i])
                             ? NULL
                             : write_entry(writer, writer->entries.items[i], list);
        first = first ? first : written;
    }
    first = first ? first : write_entry(writer, entry_for(writer, NULL), list);
    cJSON *unsure = NULL;
    for (Doubt doubt = 0; doubt < DOUBT_COUNT; doubt++) {
        if (writer->effects->doubts[doubt].at) {
            unsure = unsure ? unsure : json_add_array(first, "_unsure");
            json_add_string(writer->arena->heap, unsure, NULL,
                            describe_doubt(writer->arena, doubt, &writer->effects->doubts[doubt]));
        }
    }
}

void draft_baker_write(DraftWriter *draft, DraftBaker *baker, cJSON *list) {
    EntryWriter writer = {.writer = draft,
                          .baker = baker,
                          .effects = baker->evaluator.effects,
                          .arena = draft->arena};
    if (!baker->component) {
        return;
    }
    entry_for(&writer, NULL);
    add_own_components(&writer);
    for (size_t i = 0; i < writer.effects->entities.count; i++) {
        add_entity(&writer, writer.effects->entities.items[i]);
    }
    for (size_t i = 0; i < writer.effects->requests.count; i++) {
        add_request(&writer, writer.effects->requests.items[i]);
    }
    allow_for_unseen_code(&writer);
    if (list) {
        write_entries(&writer, list);
    }
}

bool draft_baker_report(const DraftWriter *writer, const DraftBaker *baker) {
    bool has_any = false;
    for (Doubt doubt = 0; doubt < DOUBT_COUNT; doubt++) {
        const DraftDoubt *own = &baker->evaluator.effects->doubts[doubt];
        if (own->at) {
            diag_add(writer->worker->diags, CODE_UNSURE_BAKER, own->at->place, "unsure of %s: %s",
                     BRIEF_TEXT(baker->name), describe_doubt(writer->arena, doubt, own))
                ->hint = doubt_texts[doubt].hint;
            has_any = true;
        }
    }
    return has_any;
}
