#include "sim/physics/contacts.h"

#define MIN_SIZE 1e-6
// Contacts with a mesh that are nearer to each other than this, relative to the solid, are one.
#define SAME_CONTACT 1e-3

// How many contacts with a mesh ODE may find, of which the most useful are kept.
enum { MAX_MESH_CANDIDATES = 128 };

static void destroy_scratch_geoms(void *resource) {
    const ScratchGeoms *scratch = resource;
    for (size_t i = 0; i < 2; i++) {
        for (size_t shape = 0; shape < COUNT_OF(scratch->geoms[i]); shape++) {
            dGeomDestroy(scratch->geoms[i][shape]);
        }
    }
}

ScratchGeoms *scratch_geoms_create(Heap *heap) {
    ScratchGeoms *scratch = HEAP_NEW(heap, ScratchGeoms, 1);
    scratch->heap = heap;
    for (size_t i = 0; i < 2; i++) {
        scratch->geoms[i][SOLID_BOX] = dCreateBox(NULL, 1, 1, 1);
        scratch->geoms[i][SOLID_SPHERE] = dCreateSphere(NULL, 1);
        scratch->geoms[i][SOLID_CAPSULE] = dCreateCapsule(NULL, 1, 1);
    }
    heap_defer(heap, destroy_scratch_geoms, scratch);
    return scratch;
}

static dGeomID configure_geom(dGeomID const *geoms, const Solid *solid, double skin) {
    dGeomID geom = geoms[solid->shape];
    Vec3 half = {MAX(solid->half.x, MIN_SIZE) + skin, MAX(solid->half.y, MIN_SIZE) + skin,
                 MAX(solid->half.z, MIN_SIZE) + skin};
    Vec3 at = solid->pose.position;
    Quat q = quat_normalize(solid->pose.rotation);
    if (solid->shape == SOLID_BOX) {
        dGeomBoxSetLengths(geom, 2 * half.x, 2 * half.y, 2 * half.z);
    } else if (solid->shape == SOLID_SPHERE) {
        dGeomSphereSetRadius(geom, half.x);
    } else {
        dGeomCapsuleSetParams(geom, half.x, 2 * MAX(half.z - half.x, MIN_SIZE));
    }
    dGeomSetPosition(geom, at.x, at.y, at.z);
    dGeomSetQuaternion(geom, (const dReal[]){q.w, q.x, q.y, q.z});
    return geom;
}

// `other` is a geom that is in its place already.
static int collide(const ScratchGeoms *scratch, const Solid *a, double skin, dGeomID other,
                   int room, dContactGeom *found) {
    int count =
        dCollide(configure_geom(scratch->geoms[0], a, skin), other, room, found, sizeof *found);
    int kept = 0;
    for (int i = 0; i < count; i++) {
        dContactGeom contact = found[i];
        contact.depth -= skin;
        contact.g1 = contact.g2 = NULL;
        if (fabs(dCalcVectorLength3(contact.normal) - 1) < 0.01 &&
            isfinite(contact.depth + dCalcVectorLength3(contact.pos))) {
            found[kept++] = contact;
        }
    }
    return kept;
}

static int collide_convex(const ScratchGeoms *scratch, const Solid *a, const Solid *b, int room,
                          dContactGeom *found) {
    return collide(scratch, a, solid_skin(a), configure_geom(scratch->geoms[1], b, 0), room, found);
}

// Takes the triangles near `a`, relative to it, because ODE searches a mesh in single precision.
// Each is turned to face `a`, because ODE's triangles are solid from one side only.
static size_t gather_triangles(ScratchGeoms *scratch, const Solid *a, const Solid *mesh) {
    TriangleList *triangles = &scratch->triangles;
    Aabb bounds = solid_bounds(a);
    size_t kept = 0;
    solid_find_triangles(mesh, &bounds, scratch->heap, triangles);
    for (size_t i = 0; i < triangles->count; i++) {
        const Vec3 *corners = triangles->items[i].corners;
        Vec3 p = vec3_sub(corners[0], a->pose.position);
        Vec3 q = vec3_sub(corners[1], a->pose.position);
        Vec3 r = vec3_sub(corners[2], a->pose.position);
        Vec3 normal = vec3_cross(vec3_sub(q, p), vec3_sub(r, p));
        if (vec3_length(normal) > MIN_SIZE * MIN_SIZE) {
            triangles->items[kept++] =
                vec3_dot(normal, p) > 0 ? (Triangle){{p, r, q}} : (Triangle){{p, q, r}};
        }
    }
    while (scratch->indices.count < 3 * kept) {
        dTriIndex next = (dTriIndex)scratch->indices.count;
        array_push(scratch->heap, &scratch->indices, next);
    }
    return kept;
}

// How much a contact adds to those that are kept: how far it is from the nearest, where a normal
// that differs counts as distance too.
static double distance_from_kept(const dContactGeom *contact, const dContactGeom *kept, int count,
                                 double size) {
    double least = INFINITY;
    for (int i = 0; i < count; i++) {
        least = MIN(least, dCalcPointsDistance3(contact->pos, kept[i].pos) / size +
                               dCalcPointsDistance3(contact->normal, kept[i].normal));
    }
    return least;
}

// Keeps the deepest contact, and then each time the one that adds most.
static int choose_contacts(const dContactGeom *all, int count, double size, dContactGeom *kept) {
    int kept_count = 0;
    while (kept_count < MIN(count, MAX_PAIR_CONTACTS)) {
        int best = 0;
        double most = -INFINITY;
        for (int i = 0; i < count; i++) {
            double worth =
                kept_count ? distance_from_kept(&all[i], kept, kept_count, size) : all[i].depth;
            best = worth > most ? i : best;
            most = MAX(most, worth);
        }
        if (kept_count && most < SAME_CONTACT) {
            break;
        }
        kept[kept_count++] = all[best];
    }
    return kept_count;
}

static int collide_with_mesh(ScratchGeoms *scratch, const Solid *a, const Solid *mesh,
                             dContactGeom found[MAX_PAIR_CONTACTS]) {
    int corner_count = 3 * (int)gather_triangles(scratch, a, mesh);
    if (corner_count == 0) {
        return 0;
    }
    Solid at_origin = *a;
    at_origin.pose.position = (Vec3){0, 0, 0};
    dContactGeom all[MAX_MESH_CANDIDATES];
    dTriMeshDataID data = dGeomTriMeshDataCreate();
    dGeomTriMeshDataBuildDouble(data, scratch->triangles.items, sizeof(Vec3), corner_count,
                                scratch->indices.items, corner_count, 3 * sizeof(dTriIndex));
    dGeomID geom = dCreateTriMesh(NULL, data, NULL, NULL, NULL);
    int count = collide(scratch, &at_origin, solid_skin(a), geom, MAX_MESH_CANDIDATES, all);
    dGeomDestroy(geom);
    dGeomTriMeshDataDestroy(data);
    count = choose_contacts(all, count, MAX(vec3_length(a->half), MIN_SIZE), found);
    for (int i = 0; i < count; i++) {
        found[i].pos[0] += a->pose.position.x;
        found[i].pos[1] += a->pose.position.y;
        found[i].pos[2] += a->pose.position.z;
    }
    return count;
}

// The sphere at one end of a capsule, for a `side` of 1 or -1. Any other solid is returned
// unchanged.
static Solid end_of(const Solid *solid, double side) {
    Solid end = *solid;
    if (solid->shape == SOLID_CAPSULE) {
        Vec3 along = {0, 0, side * (solid->half.z - solid->half.x)};
        end.shape = SOLID_SPHERE;
        end.pose.position = vec3_add(end.pose.position, quat_apply(end.pose.rotation, along));
    }
    return end;
}

// ODE gives a capsule only one contact with a box, so a capsule that lies on a box would rock for
// ever. The spheres at its ends are tested too, which gives it two more.
int contacts_find(ScratchGeoms *scratch, const Solid *a, const Solid *b,
                  dContactGeom found[MAX_PAIR_CONTACTS]) {
    assert(solid_is_in_range(a) && solid_is_in_range(b) && a->shape != SOLID_MESH);
    if (b->shape == SOLID_MESH) {
        return collide_with_mesh(scratch, a, b, found);
    }
    bool may_rock = (a->shape == SOLID_CAPSULE && b->shape == SOLID_BOX) ||
                    (a->shape == SOLID_BOX && b->shape == SOLID_CAPSULE);
    int count = collide_convex(scratch, a, b, MAX_CONVEX_CONTACTS - (may_rock ? 2 : 0), found);
    for (int side = -1; may_rock && count && side <= 1; side += 2) {
        Solid first = end_of(a, side);
        Solid second = end_of(b, side);
        count += collide_convex(scratch, &first, &second, 1, found + count);
    }
    return count;
}
