// What the page draws besides points: the shapes of objects, and the triangles of their meshes.
#ifndef BAKE_REVIEW_VIEW_SHAPES_H
#define BAKE_REVIEW_VIEW_SHAPES_H

#include "review/view/view.h"

// ---- meshes.c

typedef struct ViewMesh {
    const Str *name;
    const AssetValue *asset; // null if meshes are not assets
    Box bounds;              // empty if its size is unknown
    uint32_t index;          // in the page's "meshes"
    bool is_cube;
} ViewMesh;

// The meshes that the page's shapes name.
typedef struct ViewMeshes {
    View *view;
    Assets *assets; // null if meshes are not assets
    ARRAY(ViewMesh *) list;
    Map by_name;
} ViewMeshes;

ViewMeshes view_meshes_start(View *view);
// `name` is not empty.
const ViewMesh *view_mesh(ViewMeshes *meshes, const Str *name);
void view_add_meshes(ViewMeshes *meshes);

// ---- shapes.c and sections.c

void view_add_shapes(View *view);
// Appends the numbers as items, with digits enough for the largest, however small it is.
void item_sizes(Text *text, const Vec3 *vectors, size_t count);
// Appends six items: the centre of the box, then half of its size.
void item_bounds(Text *text, const Box *box);
// Appends nine items: the three axes.
void item_basis(Text *text, const Mat3 *basis);
void view_add_sections(View *view);

#endif
