// Unity components that no baker takes. From edition 2 they are no finding, as in Unity, and the
// report counts them.
#include "bakers/output.h"
#include "import/import.h"

bool unbaked_is_expected(const Baking *baking, Place place) {
    return baking->scene && baking->scene->library->edition->unity_needs_no_bakers &&
           format_at(baking->input->sources, place) == &unity_format;
}

static int by_name(const void *a, const void *b) {
    return str_compare(((const UnbakedCount *)a)->name, ((const UnbakedCount *)b)->name);
}

static bool has_unity_file(const Baking *baking) {
    const Library *library = baking->scene->library;
    bool has = false;
    for (size_t i = 0; i < library->documents.count; i++) {
        has |= unbaked_is_expected(baking, source_whole(library->documents.items[i]->source));
    }
    return has;
}

void unbaked_count(Baking *baking, const Bakers *bakers, const BakerOutput *output) {
    uint32_t count = has_unity_file(baking) ? baking->scene->tree.count : 0;
    Map indices = {.heap = output->scratch};
    for (uint32_t object = 0; object < count; object++) {
        const Node *node = baking->scene->nodes[object];
        for (uint32_t i = 0; !output->dropped.items[object] && i < node->component_count; i++) {
            const Value *component = &node->components[i];
            if (map_find(&bakers->by_authoring, component->key->id) ||
                !component_is_present(component) ||
                !unbaked_is_expected(baking, component->place)) {
                continue;
            }
            bool added = false;
            MapValue *index = map_insert(&indices, component->key->id, &added);
            if (added) {
                index->index = baking->result.unbaked.count;
                array_push(baking->workers->heap, &baking->result.unbaked,
                           (UnbakedCount){component->key, 0});
            }
            baking->result.unbaked.items[index->index].count +=
                component->kind == VALUE_ARRAY ? component->count : 1;
        }
    }
    array_sort(&baking->result.unbaked, by_name);
}
