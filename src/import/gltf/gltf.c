// glTF 2.0 and GLB as an authoring tree.
#include "import/gltf/gltf.h"

#include "input/folders.h"
#include "world/edition.h"

static void read_catalogues(Gltf *gltf) {
    const Value *root = gltf->root;
    const Value *punctual =
        gltf_object(gltf, gltf_object(gltf, root, "extensions"), "KHR_lights_punctual");
    gltf->scenes = gltf_catalogue(gltf, root, "scenes", "scene");
    gltf->nodes = gltf_catalogue(gltf, root, "nodes", "node");
    gltf->meshes = gltf_catalogue(gltf, root, "meshes", "mesh");
    gltf->materials = gltf_catalogue(gltf, root, "materials", "material");
    gltf->cameras = gltf_catalogue(gltf, root, "cameras", "camera");
    gltf->lights = gltf_catalogue(gltf, punctual, "lights", "light");
    gltf->skins = gltf_catalogue(gltf, root, "skins", "skin");
    gltf->animations = gltf_catalogue(gltf, root, "animations", "animation");
    gltf->accessors = gltf_catalogue(gltf, root, "accessors", "accessor");
    gltf->views = gltf_catalogue(gltf, root, "bufferViews", "buffer view");
    gltf->buffers = gltf_catalogue(gltf, root, "buffers", "buffer");
    gltf->facts = NEW_ARRAY(&gltf->scratch, NodeFacts, gltf->nodes.count);
}

// False after a diagnostic. `*scene` stays null if the file has none.
static bool choose_scene(Gltf *gltf, const Value **scene) {
    const ImportOptions *options = &gltf->import->options;
    const Value *by_default = gltf_get(gltf->root, "scene");
    uint32_t index = by_default ? gltf_index(gltf, by_default, &gltf->scenes) : 0;
    if (options->has_scene && options->scene >= gltf->scenes.count) {
        diag_add(gltf->diags, CODE_OUT_OF_RANGE, source_whole(gltf->source), "there is no scene %u",
                 options->scene);
        diag_hint(gltf->diags, "the file has %u, and --scene counts from 0", gltf->scenes.count);
        return false;
    }
    index = options->has_scene ? options->scene : index;
    *scene = index < gltf->scenes.count ? &gltf->scenes.items[index] : NULL;
    return index != NONE;
}

static void note_other_nodes(Gltf *gltf, const Value *scene) {
    uint32_t other_scenes = scene ? gltf->scenes.count - 1 : 0;
    if (other_scenes) {
        gltf_skip(gltf, gltf->scenes.items[scene == gltf->scenes.items].place,
                  "%u other scene%s; --scene picks one", other_scenes, plural(other_scenes));
    }
    const Value *first = NULL;
    uint32_t count = 0;
    for (uint32_t i = 0; i < gltf->nodes.count; i++) {
        if (!gltf->facts[i].in_scene) {
            gltf_check_node(gltf, &gltf->nodes.items[i]);
            first = count++ ? first : &gltf->nodes.items[i];
        }
    }
    if (first && scene) {
        gltf_skip(gltf, first->place, "%u node%s outside the scene", count, plural(count));
    }
}

static void note_assets(Gltf *gltf) {
    static const struct {
        const char *key, *what;
    } assets[] = {
        {"meshes", "the geometry of meshes; a MeshRenderer has the name"},
        {"materials", "the properties of materials; a MeshRenderer has the names"},
        {"images", "textures"},
        {"animations", "keyframes; the nodes that they move are Animated"},
        {"skins", "the weights and bind poses of skins; their joints are Animated"},
    };
    for (size_t i = 0; i < COUNT_OF(assets); i++) {
        const Value *list = gltf_get(gltf->root, assets[i].key);
        if (value_is(list, VALUE_ARRAY) && list->count) {
            gltf_skip(gltf, value_key_place(list), "%s", assets[i].what);
        }
    }
}

static void note_extensions(Gltf *gltf) {
    static const char *const understood[] = {"EXT_mesh_gpu_instancing", "EXT_meshopt_compression",
                                             "KHR_animation_pointer",   "KHR_lights_punctual",
                                             "KHR_mesh_quantization",   "KHR_meshopt_compression",
                                             "KHR_node_visibility",     NULL};
    Value used = gltf_list(gltf, gltf->root, "extensionsUsed");
    for (uint32_t i = 0; i < used.count; i++) {
        const Str *name = NULL;
        if (expect_string(&used.items[i], "an extension's name", &name, gltf->diags) &&
            keyword_find(name->text, name->length, understood) == NONE) {
            gltf_skip(gltf, used.items[i].place, "the extension %s", BRIEF(name));
        }
    }
}

static Document *make_document(Gltf *gltf) {
    const Value *scene = NULL;
    gltf_protect_files(gltf, gltf->root);
    read_catalogues(gltf);
    gltf_find_animated(gltf);
    Document *document = gltf->document = NEW(gltf->arena, Document);
    document->source = gltf->source;
    document->top = choose_scene(gltf, &scene) ? gltf_build_tree(gltf, scene) : NULL;
    if (!document->top) {
        return NULL;
    }
    if (gltf->asset_name) {
        Model *model = gltf_describe(gltf, gltf->arena);
        model->asset_name = gltf->asset_name;
        document->model = model;
    }
    expect_string(gltf_get(scene, "name"), "name", &document->name, gltf->diags);
    note_other_nodes(gltf, scene);
    note_assets(gltf);
    gltf_note_extras(gltf, scene);
    note_extensions(gltf);
    return document;
}

static Gltf start_import(Source *source, const Import *import) {
    Worker main_worker = workers_main(import->workers);
    Heap *scratch = heap_create(import->workers->heap);
    return (Gltf){.import = import,
                  .source = source,
                  .arena = main_worker.arena,
                  .scratch.heap = scratch,
                  .interner = main_worker.interner,
                  .diags = main_worker.diags,
                  .files_read.heap = scratch,
                  .noted.heap = scratch,
                  .first_of_name.heap = scratch,
                  .nearest_of_name.heap = scratch,
                  .other_extras.seen.heap = scratch,
                  .foreign_extras.seen.heap = scratch};
}

static void finish_import(Gltf *gltf) {
    file_done_with(&gltf->source->file, 0, gltf->source->file.size);
    heap_destroy(gltf->scratch.heap);
}

Document *gltf_import(Source *source, const Import *import) {
    Gltf gltf = start_import(source, import);
    const Edition *edition = edition_get(import->options.edition);
    gltf.imports_editor_meaning = edition->imports_editor_meaning;
    if (edition->meshes_are_assets) {
        gltf.asset_name = path_from_folder(import->options.assets_folder, source->path, gltf.arena);
    }
    Subject outer = gltf.diags->subject;
    Document *document = gltf_open(&gltf) ? make_document(&gltf) : NULL;
    gltf.diags->subject = outer;
    finish_import(&gltf);
    return document;
}

// Null if the default scene has faults.
static const Node *build_default_scene(Gltf *gltf) {
    const Value *scene = NULL;
    const Node *top = choose_scene(gltf, &scene) ? gltf_build_tree(gltf, scene) : NULL;
    return diags_reach(gltf->diags, 0, KIND_FATAL) ? NULL : top;
}

// Opens a file that is an asset, and not a scene. Its faults go to `faults` and no further, and all
// that is made from it is scratch. False if it has any.
static bool open_asset(Gltf *gltf, Diags *faults) {
    *faults = (Diags){.arena = &gltf->scratch};
    gltf->arena = &gltf->scratch;
    gltf->diags = faults;
    gltf->asset_name = "";
    gltf->meshes_only = gltf->imports_editor_meaning = true;
    if (gltf_open(gltf)) {
        gltf_protect_files(gltf, gltf->root);
        read_catalogues(gltf);
    }
    return faults->list.count == 0;
}

const Model *gltf_measure(Source *source, Input *input, const Workers *workers) {
    Import import = {.input = input, .workers = workers};
    Gltf gltf = start_import(source, &import);
    Arena *arena = gltf.arena;
    Diags faults;
    Model *model = NULL;
    if (open_asset(&gltf, &faults)) {
        model = gltf_describe(&gltf, arena);
        const Node *top = build_default_scene(&gltf);
        model->scene_bounds = top ? gltf_measure_tree(model, top) : BOX_EMPTY;
    } else {
        model = NEW(arena, Model);
        model->damage = arena_string(arena, faults.list.items[0].message);
    }
    finish_import(&gltf);
    return model;
}

const ModelTriangles *gltf_read_triangles(Source *source, Input *input, const Workers *workers,
                                          bool of_scene) {
    Import import = {.input = input, .workers = workers};
    Gltf gltf = start_import(source, &import);
    Arena *arena = gltf.arena;
    Diags faults;
    ModelTriangles *triangles = NEW(arena, ModelTriangles);
    bool is_open = open_asset(&gltf, &faults);
    const Node *top = is_open && of_scene ? build_default_scene(&gltf) : NULL;
    if (of_scene ? top != NULL : is_open) {
        *triangles = gltf_triangles(&gltf, top, arena);
    }
    finish_import(&gltf);
    return triangles;
}
