#include "sim/physics/contacts.h"

#include <float.h>

#define MIN_SIZE 1e-6
#define MAX_SIZE 1e9
#define MAX_DISTANCE 1e12
#define SKIN 2e-4

// The gap within which two solids count as touching. A body that was authored on a floor is a
// rounding error above it, and must not fall for a tick.
static double skin_of(const Solid *solid) {
    return SKIN + MIN(2 * FLT_EPSILON * vec3_reach(solid->pose.position), 0.01);
}

Aabb solid_bounds(const Solid *solid) {
    Mat3 axes = quat_matrix(solid->pose.rotation);
    return aabb_around(solid->pose.position, &axes, solid->half, skin_of(solid));
}

bool solid_is_in_range(const Solid *solid) {
    Quat q = solid->pose.rotation;
    return vec3_length(solid->pose.position) < MAX_DISTANCE &&
           vec3_length(solid->half) < MAX_SIZE &&
           fabs(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w - 1) < 0.01;
}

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

static int collide(const ScratchGeoms *scratch, const Solid *a, const Solid *b, int room,
                   dContactGeom *found) {
    assert(room >= 1 && room <= MAX_PAIR_CONTACTS);
    double skin = skin_of(a);
    int count = dCollide(configure_geom(scratch->geoms[0], a, skin),
                         configure_geom(scratch->geoms[1], b, 0), room, found, sizeof *found);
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
int contacts_find(const ScratchGeoms *scratch, const Solid *a, const Solid *b,
                  dContactGeom found[MAX_PAIR_CONTACTS]) {
    assert(solid_is_in_range(a) && solid_is_in_range(b));
    bool may_rock = (a->shape == SOLID_CAPSULE && b->shape == SOLID_BOX) ||
                    (a->shape == SOLID_BOX && b->shape == SOLID_CAPSULE);
    int count = collide(scratch, a, b, MAX_PAIR_CONTACTS - (may_rock ? 2 : 0), found);
    for (int side = -1; may_rock && count && side <= 1; side += 2) {
        Solid first = end_of(a, side);
        Solid second = end_of(b, side);
        count += collide(scratch, &first, &second, 1, found + count);
    }
    return count;
}
