// What a baker learns of objects, beyond its own component. For live baking each question is
// recorded with a digest of its answer, so that a later pass can ask them again.
#ifndef BAKE_BAKERS_RECORDER_H
#define BAKE_BAKERS_RECORDER_H

#include "project/targets.h"
#include "scene/pose_walk.h"
#include "scene/reference.h"

typedef enum SceneQuestion {
    QUESTION_FIND, // for recorder_find
    // For recorder_object.
    QUESTION_PARENT,
    QUESTION_FIRST_CHILD,
    QUESTION_NEXT_SIBLING,
    // For recorder_text.
    QUESTION_NAME,
    QUESTION_PATH,
    QUESTION_ID,
    QUESTION_COMPONENT, // for recorder_component
    QUESTION_POSE,      // for recorder_pose
    QUESTION_STATIC,    // for recorder_is_static
} SceneQuestion;

// One question and a digest of its answer. An object's number changes with every edit, so `about`
// is a local number: objects are counted in the order in which the baker first learns of them.
typedef struct RecordedRead {
    SceneQuestion question;
    uint32_t about;
    const Str *text;
    uint64_t file; // for QUESTION_FIND, from reference_file
    uint64_t answer;
} RecordedRead;

// For one thread.
typedef struct DependencyRecorder {
    const Scene *scene;
    const Sources *sources;
    const Target *target; // what it leaves out is hidden from bakers; may be null
    Heap *heap;
    bool recording;

    Worker *worker;
    uint32_t own;
    bool used; // since recorder_start
    ARRAY(RecordedRead) questions;

    Indices known_objects; // by local number
    Map local_numbers;     // from `round` and an object
    uint32_t round;        // one for each object that is baked, so that the map need not be cleared
    Finder finder;
    PoseWalk *walk;
    Text scratch;
} DependencyRecorder;

static inline void recorder_start(DependencyRecorder *recorder, uint32_t object, Worker *worker) {
    recorder->worker = worker;
    recorder->own = object;
    recorder->used = false;
    recorder->questions.count = recorder->known_objects.count = 0;
}

// What a reference on the object that is being baked names, or NONE. `file` is from reference_file.
uint32_t recorder_find(DependencyRecorder *recorder, const Str *reference, uint64_t file);
// `object` is one of the scene's. NONE if there is none.
uint32_t recorder_object(DependencyRecorder *recorder, SceneQuestion question, uint32_t object);
// Null for an object that has no id.
const Str *recorder_text(DependencyRecorder *recorder, SceneQuestion question, uint32_t object);
// The object's authoring component of this name. Null if there is none.
const Value *recorder_component(DependencyRecorder *recorder, uint32_t object, const Str *name);
// Where the object was authored, in world space.
Affine recorder_pose(DependencyRecorder *recorder, uint32_t object, Quat *rotation);
// Whether "static" is written on the object itself.
bool recorder_is_static(DependencyRecorder *recorder, uint32_t object);

// After recorder_start: whether the recorded questions still get the same answers.
bool recorder_confirms(DependencyRecorder *recorder, const RecordedRead *questions, size_t count);

// Appends bytes that stand for the values' content, given one set of interned strings. With
// `sources`, they also stand for the files in which the values were written.
void values_add_digest(const Value *values, size_t count, const Sources *sources, Text *bytes);

#endif
