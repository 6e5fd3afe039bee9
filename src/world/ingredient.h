// One value of a recipe, as recipe_read.c leaves it for recipe_fill.c.
#ifndef BAKE_WORLD_INGREDIENT_H
#define BAKE_WORLD_INGREDIENT_H

#include "world/recipe.h"

struct Ingredient {
    const Value *written;
    Ingredient *items;  // for an array or an object that has a "from" somewhere in it
    const void *lookup; // for a "from"
    const Value *scale, *fallback;
    const Value *otherwise; // unscaled, for a part of a vector, which cannot be left out
    const Field *packed;    // the list, if text is to be unpacked into it
    bool as_text;
    bool null_is_a_value; // for an entity
};

// Multiplies every number in the value.
Value recipe_scale(const Value *value, const Value *scale, RecipeSpace *space);

#endif
