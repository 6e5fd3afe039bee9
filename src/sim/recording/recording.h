// A game's own ticks, from a recording. They take the place of everything that a simulation would
// do, so there are no occupants, and only the invariants and the expectations are left.
#ifndef BAKE_SIM_RECORDING_RECORDING_H
#define BAKE_SIM_RECORDING_RECORDING_H

#include "sim/recording/reader.h"
#include "sim/sim.h"

// What the recording has said of one entity, beyond what the world holds.
typedef struct RecordedEntity {
    Attachment attachment;
    bool has_attachment;                  // the component, whether or not it has a container
    bool is_attachable, was_made_movable; // it is in Recording.attachable; in SimWorld.movable
    // The latest tick whose line had it, where in that line, and what it was before.
    uint32_t changed_at, offset;
    bake_local_transform earlier_local;
    bake_matrix earlier_matrix;
} RecordedEntity;

// What is kept for each of the world's instances.
typedef struct RecordedInstance {
    Text name;           // unless the replay has reserved it
    bool is_kept;        // it is never reused, since the replay or a page refers to it
    bool is_spare;       // it is in a list of Recording.spare
    uint32_t next_spare; // in that list, or NONE
} RecordedInstance;

typedef struct Recording {
    RecordingReader *reader;
    const TickChanges *changes; // of this tick or a later one; null when there are no more
    uint32_t tick_limit;        // from --ticks, or NONE
    bool keeps_instances;       // as RecordedInstance.is_kept, for all

    ARRAY(RecordedEntity) entities;
    EntityList attachable;
    Indices line_entities; // scratch space: the entity of each item of the line
    bool changed_fixed;    // this tick's line may have changed an entity with no LocalTransform
    ARRAY(RecordedInstance) instances;
    Map spare; // by prefab: the first of the instances that are gone, and may take a new name
    IndexSet stale_steps; // the replay's steps with a name that may now be another entity's

    uint64_t change_count; // of the items that had news of a component that is looked at
    Map unjudged; // the set of the replay's steps that ask for what a recording does not hold
    const ReplayStep *first_unjudged;
} Recording;

// ---- recording.c

// Reads as far as the first tick. Null after a diagnostic.
Recording *recording_open(Job *job, const char *path, Heap *heap);
// Makes tick 0 from the blob.
void recording_start(Sim *sim);
// Makes the changes of this tick's line. False if it has none, or after a diagnostic.
bool recording_apply(Sim *sim);
// Moves on from this tick's line, if it has one.
void recording_end_tick(Sim *sim);
bool recording_is_over(const Sim *sim);
// Reports what was not verified.
void recording_finish(Sim *sim);
// Where this tick's line has the entity, or else its start. Nowhere if the tick has no line.
Place recording_place(const Sim *sim, uint32_t entity);
// Gives an entity that has been loaded or spawned its baked attachment.
void recording_reset_entity(Sim *sim, uint32_t entity);
// Reports a fault of this tick's line, after which the recording is read no further.
__attribute__((returns_nonnull))
PRINTF_LIKE(4) Diag *recording_fail(Sim *sim, Code code, const RecordedName *at, const char *format,
                                    ...);

// ---- spawns.c

// Makes a new instance of the prefab that an item names.
void recording_spawn(Sim *sim, const EntityChanges *changes);
// Removes an entity, and those of its LinkedEntityGroup that hang from it.
void recording_remove(Sim *sim, uint32_t entity);

// ---- causes.c

// The usual bug that would give an entity the LocalToWorld that it has, in place of `expected`.
// Null if the numbers fit none. `tolerance` is how near they must come.
const char *cause_off_chain(Sim *sim, uint32_t entity, const Affine *expected, double tolerance);
// The same for an entity whose LocalToWorld follows its chain, but is not at its attached pose.
const char *cause_off_attachment(Sim *sim, uint32_t entity, const Affine *expected,
                                 double tolerance);

#endif
