// Adds the triangles of meshes to the page's data, as far as a budget allows. The page draws a mesh
// that is left without them as its bounds.
#include <cglm/cglm.h>

#include "review/view/shapes.h"

// bake-view(1) states these. The second bounds the time and the memory that go on meshes which turn
// out not to fit.
enum { MAX_PAGE_TRIANGLES = 250000, MAX_TRIANGLES_READ = 5000000 };
// A vertex is stored as a whole number of steps across its mesh's bounds, as in geometry.js.
enum { VERTEX_STEPS = 9999, STEP_BITS = 16 };

ViewMeshes view_meshes_start(View *view) {
    Job *job = view->job;
    const Assets *baked = job->edition->meshes_are_assets ? job->result.assets : NULL;
    // The bake's own assets are read-only by now. No file is parsed twice, all the same.
    return (ViewMeshes){
        .view = view,
        .assets =
            baked ? assets_create(baked->options, &job->library, &job->input, &job->workers) : NULL,
        .by_name.heap = view->heap};
}

const ViewMesh *view_mesh(ViewMeshes *meshes, const Str *name) {
    ViewMesh *mesh = map_pointer(&meshes->by_name, name->id);
    if (mesh) {
        return mesh;
    }
    mesh = NEW(workers_main(&meshes->view->job->workers).arena, ViewMesh);
    *mesh = (ViewMesh){.name = name,
                       .asset = meshes->assets ? assets_look_up(meshes->assets, name, true) : NULL,
                       .bounds = BOX_EMPTY,
                       .index = NONE,
                       .is_cube = asset_is_cube(&(AssetValue){.text = name})};
    if (mesh->asset) {
        mesh->bounds = mesh->asset->bounds;
    } else {
        asset_is_unity_guid(name->text, &mesh->bounds); // a primitive needs no file
    }
    if (!box_is_empty(&mesh->bounds) && !mesh->is_cube) {
        mesh->index = (uint32_t)meshes->list.count;
        array_push(meshes->view->heap, &meshes->list, mesh);
    }
    map_insert(&meshes->by_name, name->id, NULL)->pointer = mesh;
    return mesh;
}

static Triangles read_triangles(const ViewMeshes *meshes, const ViewMesh *mesh) {
    Arena *arena = workers_main(&meshes->view->job->workers).arena;
    return mesh->asset ? assets_triangles(meshes->assets, mesh->asset)
                       : primitive_triangles(mesh->name->text, arena);
}

// The corner's steps along the three axes, packed. No two operations can be fused, so the result is
// the same on every CPU.
static uint64_t quantize(const float corner[3], Box bounds) {
    vec3 share = {corner[0], corner[1], corner[2]};
    vec3 size;
    glm_vec3_sub(bounds.max, bounds.min, size);
    glm_vec3_sub(share, bounds.min, share);
    glm_vec3_div(share, size, share);
    uint64_t packed = 0;
    for (size_t axis = 0; axis < 3; axis++) {
        float within = share[axis] > 0 ? glm_min(share[axis], 1) : 0; // NaN along a flat axis
        packed |= (uint64_t)lroundf(within * VERTEX_STEPS) << STEP_BITS * axis;
    }
    return packed;
}

// Appends the bounds, the distinct vertices and the indices, as one item of three lists.
static void item_mesh(Text *text, Triangles triangles) {
    size_t corner_count = 3 * (size_t)triangles.count;
    Box bounds = BOX_EMPTY;
    for (size_t i = 0; i < corner_count; i++) {
        box_add(&bounds, &triangles.corners[3 * i], &triangles.corners[3 * i]);
    }
    text_put(text, "[[");
    item_bounds(text, &bounds);
    item_close(text);
    text_char(text, '[');
    Heap *scratch = heap_create(text->heap);
    Map numbers = {.heap = scratch};
    Text indices = {.heap = scratch};
    for (size_t i = 0; i < corner_count; i++) {
        uint64_t vertex = quantize(&triangles.corners[3 * i], bounds);
        bool is_new = false;
        MapValue *number = map_insert(&numbers, vertex, &is_new);
        number->index = is_new ? numbers.count - 1 : number->index;
        item_index(&indices, (uint32_t)number->index);
        for (size_t axis = 0; is_new && axis < 3; axis++) {
            item_index(text, (uint16_t)(vertex >> STEP_BITS * axis));
        }
    }
    item_close(text);
    text_char(text, '[');
    text_add(text, indices.data, indices.length);
    item_close(text);
    item_close(text);
    heap_destroy(scratch);
}

static double width_of(const ViewMesh *mesh) {
    return vec3_reach(vec3_sub(vec3_of(mesh->bounds.max), vec3_of(mesh->bounds.min)));
}

static int widest_first(const void *left, const void *right) {
    const ViewMesh *a = *(const ViewMesh *const *)left;
    const ViewMesh *b = *(const ViewMesh *const *)right;
    return width_of(a) > width_of(b)   ? -1
           : width_of(a) < width_of(b) ? 1
                                       : compare_u64(a->index, b->index);
}

// The widest meshes go first, since they do the most to make a level recognisable.
void view_add_meshes(ViewMeshes *meshes) {
    View *view = meshes->view;
    Triangles *kept = HEAP_NEW(view->heap, Triangles, meshes->list.count + 1);
    uint32_t room = MAX_PAGE_TRIANGLES;
    size_t read = 0;
    array_sort(&meshes->list, widest_first);
    for (size_t i = 0; i < meshes->list.count && read < MAX_TRIANGLES_READ; i++) {
        Triangles triangles = read_triangles(meshes, meshes->list.items[i]);
        read += triangles.count;
        if (triangles.corners && triangles.count <= room) {
            kept[meshes->list.items[i]->index] = triangles;
            room -= triangles.count;
        }
    }
    Text items = {.heap = view->heap};
    for (size_t i = 0; i < meshes->list.count; i++) {
        if (kept[i].count) {
            item_mesh(&items, kept[i]);
        } else {
            text_put(&items, "null,");
        }
    }
    view_add_column(view, "meshes", &items);
}
