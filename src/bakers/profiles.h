// Profiles: the bakers of Unity's own packages, which a project or a scene takes by name. Each is a
// file of definitions in profiles/. What a definition cannot say is in profiles/bodies.c.
#ifndef BAKE_BAKERS_PROFILES_H
#define BAKE_BAKERS_PROFILES_H

#include "bakers/baker.h"
#include "scene/library.h"

// Adds the bakers of each profile that one of the library's files names.
void profiles_add_bakers(Bakers *bakers, const Library *library, const Schema *schema,
                         Scripts *scripts, Sources *sources, Worker *worker);
// The part of unity-physics that finds each collider's body, and puts bodies in world space.
void bodies_add_bakers(Bakers *bakers, Worker *worker);

#endif
