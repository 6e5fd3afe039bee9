#include "assets/imported.h"

typedef struct FaultSearch {
    Assets *assets;
    bool found[CODE_COUNT];
} FaultSearch;

static void search_value(FaultSearch *search, const Value *value) {
    if (value->kind == VALUE_STRING && value->names_asset) {
        const AssetValue *asset = assets_look_up(search->assets, value->string, false);
        search->found[asset->fault.code] |= asset->fault.problem != NULL;
        if (asset->file) { // leaving the folder hides any other fault
            search->found[asset->file->fault.code] |= asset->file->fault.problem != NULL;
        }
    }
    for (uint32_t i = 0; value_has_items(value) && i < value->count; i++) {
        search_value(search, &value->items[i]);
    }
}

static void search_node(FaultSearch *search, const Node *node) {
    for (uint32_t i = 0; i < node->component_count; i++) {
        search_value(search, &node->components[i]);
    }
    for (uint32_t i = 0; i < node->child_count; i++) {
        search_node(search, node->children[i]);
    }
}

const Value *checks_for_imported_assets(Assets *assets, const Document *document) {
    FaultSearch search = {.assets = assets};
    search_node(&search, document->top);
    for (size_t i = 0; i < document->prefabs.count; i++) {
        search_node(&search, document->prefabs.items[i].root);
    }
    Worker worker = workers_main(assets->workers);
    Value off =
        value_from_string(intern_text(worker.interner, severity_names[SEVERITY_OFF]), (Place){0});
    Value *codes = NEW_ARRAY(worker.arena, Value, CODE_COUNT);
    size_t count = 0;
    for (Code code = 0; code < CODE_COUNT; code++) {
        if (search.found[code]) {
            codes[count++] =
                value_with_key(intern_text(worker.interner, code_info(code)->name), off);
        }
    }
    Value severity = value_with_key(intern_text(worker.interner, "severity"),
                                    value_from_items(VALUE_OBJECT, codes, count, (Place){0}));
    Value checks = value_keep_items(VALUE_OBJECT, &severity, 1, (Place){0}, worker.arena);
    return count ? arena_copy(worker.arena, &checks, sizeof checks) : NULL;
}
