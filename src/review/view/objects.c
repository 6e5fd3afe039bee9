// Adds every object to the page's data, with all that `bake explain` says of it.
#include "inspect/values.h"
#include "review/explain/render.h"
#include "review/view/view.h"
#include "scene/pose_walk.h"

// The lists of the page's data that have items for each object. data.js describes them.
typedef struct ObjectColumns {
    Text names, ids, parents, baked_parents, outcomes, positions;
    Text explanations, archetypes, places, values;
} ObjectColumns;

// Many objects have the same explanation but for its places. So the places go in a list of their
// own, in the order in which the explanation needs them, and the rest can be shared.
static void draft_requests(View *view, Selection requests, Text *places) {
    const BakeResult *result = &view->job->result;
    text_put(&view->draft, "\"requests\":[");
    for (uint32_t i = 0; i < requests.count; i++) {
        const Request *request = &result->requests.items[requests.items[i]];
        bool is_from_another =
            request->kind == REQUEST_REFERENCE || request->kind == REQUEST_LINKED_GROUP;
        text_char(&view->draft, '[');
        usage_add_text(&view->words, request->usage);
        item_words(view, &view->draft);
        phrase_request(result, request, &view->words);
        item_words(view, &view->draft);
        item_index(&view->draft, is_from_another ? request->from : NONE);
        item_close(&view->draft);
        item_place(view, places, request->place);
    }
    item_close(&view->draft);
}

static void draft_instances(View *view, uint32_t entity, Text *places) {
    text_put(&view->draft, "\"instances\":[");
    Subject subject = result_subject(&view->job->result, entity);
    for (const InstanceChain *link = subject.instance_chain; link; link = link->outer) {
        item_string(&view->draft, link->prefab->text);
        item_place(view, places, link->place);
    }
    item_close(&view->draft);
}

static void draft_systems(View *view, Selection entity_changes) {
    const BakeResult *result = &view->job->result;
    text_put(&view->draft, "\"systems\":[");
    for (uint32_t i = 0; i < entity_changes.count; i++) {
        item_string(&view->draft, change_pass_name(result, entity_changes.items[i])->text);
    }
    item_close(&view->draft);
}

static void draft_remedies(View *view, const Explanation *explanation) {
    text_put(&view->draft, "\"remedies\":[");
    for (uint32_t i = 0; i < explanation->remedy_count; i++) {
        text_char(&view->draft, '[');
        item_index(&view->draft, explanation->remedies[i].outcome);
        phrase_remedy(&view->job->result, explanation->entity, &explanation->remedies[i],
                      &view->words);
        item_words(view, &view->draft);
        item_close(&view->draft);
    }
    item_close(&view->draft);
}

static void add_explanation(View *view, const Explanation *explanation, ObjectColumns *columns) {
    const BakeResult *result = &view->job->result;
    uint32_t entity = explanation->entity;
    text_put(&view->draft, "{\"because\":");
    phrase_reason(result, explanation, &view->words);
    item_words(view, &view->draft);
    text_put(&view->draft, "\"decider\":");
    item_index(&view->draft, explanation->decider == entity ? NONE : explanation->decider);
    item_place(view, &columns->places, result_node(result, entity)->place);
    draft_instances(view, entity, &columns->places);
    draft_requests(view, explanation->requests, &columns->places);
    draft_systems(view, explanation->entity_changes);
    draft_remedies(view, explanation);
    list_close(&view->draft, '}');
    item_index(&columns->explanations, view_intern(view));
    for (uint32_t i = 0; i < explanation->diagnostics.count; i++) {
        view_diagnostic_target(view, explanation->diagnostics.items[i])->object = entity;
    }
}

uint32_t view_intern_archetype(View *view, const bake_column *columns, uint32_t count) {
    text_char(&view->draft, '[');
    for (uint32_t i = 0; i < count; i++) {
        item_index(&view->draft, columns[i].type);
    }
    list_close(&view->draft, ']');
    return view_intern(view);
}

// Values are kept as text, since JavaScript would round a 64-bit integer.
static void add_components(View *view, uint32_t entity, ObjectColumns *columns) {
    const bake_blob *blob = &view->job->blob.view;
    bake_entity number = view->job->blob.numbers[entity];
    if (number == NONE) {
        item_index(&columns->archetypes, NONE);
        return;
    }
    BlobRow row = blob_row(blob, number);
    item_index(&columns->archetypes, view_intern_archetype(view, row.columns, row.column_count));
    for (uint32_t i = 0; i < row.column_count; i++) {
        print_component(&(ValuePrinter){.blob = blob, .section = row.section}, row.columns[i].type,
                        row_value(&row, i), &view->words);
        item_index(&columns->values, view_intern_words(view));
    }
}

static void add_identity(View *view, uint32_t entity, ObjectColumns *columns) {
    const BakeResult *result = &view->job->result;
    const World *world = result->world;
    const Str *id = result_subject(result, entity).id;
    const uint32_t *parent = world_get(world, entity, world->schema->core[CORE_PARENT]);
    path_add_label(&view->words, world->tree.labels[entity]);
    item_index(&columns->names, view_intern_words(view));
    text_put(&view->words, id ? id->text : "");
    item_index(&columns->ids, view_intern_words(view));
    item_index(&columns->parents, world->tree.parents[entity]);
    item_index(&columns->baked_parents, parent ? *parent : NONE);
    item_index(&columns->outcomes, world->outcomes[entity]);
}

void view_add_objects(View *view) {
    const BakeResult *result = &view->job->result;
    const World *world = result->world;
    ObjectColumns columns;
    const struct {
        const char *name;
        Text *items;
    } named[] = {{"names", &columns.names},           {"ids", &columns.ids},
                 {"parents", &columns.parents},       {"bakedParents", &columns.baked_parents},
                 {"outcomes", &columns.outcomes},     {"positions", &columns.positions},
                 {"stories", &columns.explanations},  {"places", &columns.places},
                 {"archetypes", &columns.archetypes}, {"values", &columns.values}};
    for (size_t i = 0; i < COUNT_OF(named); i++) {
        *named[i].items = (Text){.heap = view->heap};
    }
    const Explainer *explainer = explainer_create(result, view->heap);
    PoseWalk *walk = pose_walk_create(result->scene, &world->tree, world->objects, view->heap);
    for (uint32_t entity = 0; entity < world->count && view->shared.length <= MAX_DATA_BYTES;
         entity++) {
        const Affine *pose = &pose_walk_to(walk, entity)->world;
        Explanation explanation = explain(explainer, entity);
        add_identity(view, entity, &columns);
        item_vector(&columns.positions, pose->origin);
        add_explanation(view, &explanation, &columns);
        add_components(view, entity, &columns);
    }
    for (size_t i = 0; i < COUNT_OF(named); i++) {
        view_add_column(view, named[i].name, named[i].items);
    }
}
