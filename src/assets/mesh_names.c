#include "assets/mesh_names.h"

typedef struct MeshNames {
    Map files;   // those that have been added, by address
    Map by_name; // the first mesh of each name; null once it has been reported
    Diags *diags;
} MeshNames;

static void add_file(MeshNames *names, const Document *file) {
    if (!file->mesh_names.count || map_insert(&names->files, (uintptr_t)file, NULL)->index++) {
        return;
    }
    for (size_t i = 0; i < file->mesh_names.count; i++) {
        const Value *mesh = &file->mesh_names.items[i];
        bool is_first = false;
        MapValue *first = map_insert(&names->by_name, mesh->string->id, &is_first);
        if (first->constant) {
            Diag *diag = diag_add(names->diags, CODE_AMBIGUOUS_MESH, mesh->place,
                                  "different meshes are all baked as \"%s\"", BRIEF(mesh->string));
            diag->related = ((const Value *)first->constant)->place;
            diag->hint =
                "give each a name of its own, or use edition 2, which names a mesh by its file and index";
        }
        first->constant = is_first ? mesh : NULL;
    }
}

void note_ambiguous_meshes(const Library *library, Diags *diags) {
    MeshNames names = {{.heap = diags->arena->heap}, {.heap = diags->arena->heap}, diags};
    add_file(&names, library->main);
    for (size_t i = 0; i < library->prefabs.count; i++) {
        const Prefab *prefab = library->prefabs.items[i];
        if (prefab->used && prefab->file) {
            add_file(&names, prefab->file);
        }
    }
    map_clear(&names.files);
    map_clear(&names.by_name);
}
