// The state of compare_authored, shared by authored.c and authored_filter.c.
#ifndef BAKE_REVIEW_DIFF_AUTHORED_H
#define BAKE_REVIEW_DIFF_AUTHORED_H

#include "review/diff/builder.h"
#include "scene/reference.h"

typedef struct AuthoredSide {
    Job *job;
    Map unread; // by the places of their keys: the fields that bakers passed over
    Finder finder;
    ARRAY(SavedComponent) written; // the current object's, if it has no `saved` ones
} AuthoredSide;

typedef struct AuthoredComparer {
    DiffBuilder *builder;
    Comparer values;
    Arena arena;
    AuthoredSide sides[2];
    uint16_t *told; // for each new item, a bit for each CauseKind that it has already

    bool is_saved;                       // the current components are as an editor saved them
    const SavedComponent *components[2]; // either may be null
    // The last field of those components whose two values were encoded, and whether they came out
    // equal.
    const char *encoded_field;
    bool encodes_alike;
    ARRAY(char) encoded; // room for a component, of which one field is in use at a time

    ARRAY(OneSidedField) one_sided;
    Map component_counts; // by the hash of a name: how many such components both sides have
} AuthoredComparer;

#define KIND_BIT(kind) (1U << ((kind)-CAUSE_ADDED))

static inline uint64_t place_key(Place place) {
    return map_pair(place.source, place.offset);
}

// Whether the current object has a cause of one of these kinds already.
static inline bool was_told(const AuthoredComparer *comparer, unsigned kinds) {
    return comparer->told[comparer->builder->pair[NEW]] & kinds;
}

// Whether a difference in the current components is an authored change that no cause tells yet.
bool is_to_be_told(AuthoredComparer *comparer, const DatumPair *pair);

#endif
