// Finding the active containers, by place or by volume.
#ifndef BAKE_SIM_CONTAINER_INDEX_H
#define BAKE_SIM_CONTAINER_INDEX_H

#include "base/box_tree.h"
#include "sim/sim.h"

// Where containers are nested deeply, a search by place finds many, and it is quicker to go through
// them from the smallest that could do. Where they are not, that is slower. So it may take only as
// many steps in all as such searches by place have taken.
typedef struct VolumeOrder {
    ARRAY(Occupant *) containers; // smallest first
    size_t steps_left;            // the caller takes one off for each container that it looks at
    Indices candidates;           // scratch space for the caller
} VolumeOrder;

// Call this when a step has measured a container anew, or has changed whether it is active. Does
// nothing for null, or for an occupant that is not a container.
void container_index_note(Sim *sim, const Occupant *occupant);
// Call this when every container that can move has been measured anew, or the origin has shifted.
void container_index_note_all(Sim *sim);
// Whether a search by place for this point would find the container.
bool container_bounds_hold(const ContainerBox *box, Vec3 point);
// The occupant indices of the containers whose bounds hold a point. The caller may change the list,
// which lasts until the next search. Its order depends on the changes that steps have made.
Indices *container_index_search(Sim *sim, Vec3 at, bool with_moving);
// Makes the order of the next search depend only on the containers as they now are. False if it
// already did.
bool container_index_drop_amended(Sim *sim);
// Null if there are not enough steps left to use it.
VolumeOrder *container_index_by_volume(Sim *sim);

#endif
