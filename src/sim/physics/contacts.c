#include "sim/physics/contacts.h"

#include <float.h>

#define LEAST_SIZE 1e-6
#define MOST_SIZE 1e9
#define FARTHEST 1e12
#define SKIN 2e-4

// A body that was authored on a floor is a rounding error above it, and must not fall for a tick.
static double skin_of(const Solid *solid) {
    return SKIN + MIN(2 * FLT_EPSILON * vec3_reach(solid->pose.position), 0.01);
}

Bounds solid_bounds(const Solid *solid) {
    Mat3 axes = quat_matrix(solid->pose.rotation);
    return bounds_around(solid->pose.position, &axes, solid->half, skin_of(solid));
}

bool solid_is_sane(const Solid *solid) {
    Quat q = solid->pose.rotation;
    return vec3_length(solid->pose.position) < FARTHEST && vec3_length(solid->half) < MOST_SIZE &&
           fabs(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w - 1) < 0.01;
}

static void destroy_probes(void *resource) {
    const Probes *probes = resource;
    for (size_t i = 0; i < 2; i++) {
        for (size_t shape = 0; shape < COUNT_OF(probes->geoms[i]); shape++) {
            dGeomDestroy(probes->geoms[i][shape]);
        }
    }
}

Probes *probes_create(Heap *heap) {
    Probes *probes = HEAP_NEW(heap, Probes, 1);
    for (size_t i = 0; i < 2; i++) {
        probes->geoms[i][SHAPE_BOX] = dCreateBox(NULL, 1, 1, 1);
        probes->geoms[i][SHAPE_SPHERE] = dCreateSphere(NULL, 1);
        probes->geoms[i][SHAPE_CAPSULE] = dCreateCapsule(NULL, 1, 1);
    }
    heap_defer(heap, destroy_probes, probes);
    return probes;
}

static dGeomID stand_in(dGeomID const *geoms, const Solid *solid, double skin) {
    dGeomID geom = geoms[solid->shape];
    Vec3 half = {MAX(solid->half.x, LEAST_SIZE) + skin, MAX(solid->half.y, LEAST_SIZE) + skin,
                 MAX(solid->half.z, LEAST_SIZE) + skin};
    Vec3 at = solid->pose.position;
    Quat q = quat_normalize(solid->pose.rotation);
    if (solid->shape == SHAPE_BOX) {
        dGeomBoxSetLengths(geom, 2 * half.x, 2 * half.y, 2 * half.z);
    } else if (solid->shape == SHAPE_SPHERE) {
        dGeomSphereSetRadius(geom, half.x);
    } else {
        dGeomCapsuleSetParams(geom, half.x, 2 * MAX(half.z - half.x, LEAST_SIZE));
    }
    dGeomSetPosition(geom, at.x, at.y, at.z);
    dGeomSetQuaternion(geom, (const dReal[]){q.w, q.x, q.y, q.z});
    return geom;
}

static int collide(const Probes *probes, const Solid *a, const Solid *b, int room,
                   dContactGeom *found) {
    double skin = skin_of(a);
    int count = dCollide(stand_in(probes->geoms[0], a, skin), stand_in(probes->geoms[1], b, 0),
                         room, found, sizeof *found);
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

// The ball at one end of a capsule, for a `side` of 1 or -1. Any other solid is as it was.
static Solid end_of(const Solid *solid, double side) {
    Solid end = *solid;
    if (solid->shape == SHAPE_CAPSULE) {
        Vec3 along = {0, 0, side * (solid->half.z - solid->half.x)};
        end.shape = SHAPE_SPHERE;
        end.pose.position = vec3_add(end.pose.position, quat_apply(end.pose.rotation, along));
    }
    return end;
}

// ODE gives a capsule one contact with a box, on which one that is lying down would rock for ever.
int contacts_find(const Probes *probes, const Solid *a, const Solid *b,
                  dContactGeom found[MOST_CONTACTS]) {
    bool may_rock = (a->shape == SHAPE_CAPSULE && b->shape == SHAPE_BOX) ||
                    (a->shape == SHAPE_BOX && b->shape == SHAPE_CAPSULE);
    int count = collide(probes, a, b, MOST_CONTACTS - (may_rock ? 2 : 0), found);
    for (int side = -1; may_rock && count && side <= 1; side += 2) {
        Solid first = end_of(a, side);
        Solid second = end_of(b, side);
        count += collide(probes, &first, &second, 1, found + count);
    }
    return count;
}
