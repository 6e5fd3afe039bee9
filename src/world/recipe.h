// The "add" of a declared baker or system: components whose values are literals, or are taken with
// {"from": ...} from an authoring component or from the entity's other components.
#ifndef BAKE_WORLD_RECIPE_H
#define BAKE_WORLD_RECIPE_H

#include "world/encode.h"
#include "world/schema.h"

typedef struct Ingredient Ingredient;

typedef struct Recipe {
    const Type *type;
    Place place;
    const Ingredient *ingredient;
} Recipe;

typedef ARRAY(Recipe) Recipes;

// What "from" means.
typedef struct RecipeSource {
    // Prepares a lookup. Null after a diagnostic. `target` is the field to be filled, if known.
    const void *(*prepare)(const Schema *schema, const Value *from, const Field *target,
                           Worker *worker);
    // The value, or a null pointer if it is absent. It may put the value in `space`.
    const Value *(*find)(void *context, const void *lookup, Value *space);
    // Whether hexadecimal text may fill a list of integers or booleans, as Unity writes those.
    bool unpacks;
} RecipeSource;

// Reads `{"Type": {fields}, ...}`, which may be a null pointer, and checks its literals.
Recipes recipes_read(const Schema *schema, const Value *add, const RecipeSource *source,
                     Worker *worker);
bool recipes_make(const Recipes *recipes, const Type *type);

// Where values are put together.
typedef struct RecipeSpace {
    Arena *arena;
    Value *free; // used before the arena
    size_t free_count;
    Diags *diags;
    Interner *interner;
} RecipeSpace;

// The fields for one entity, ready for encode_component: an object, or a null pointer for none.
const Value *recipe_fill(const Recipe *recipe, const RecipeSource *source, void *context,
                         RecipeSpace *space);

#endif
