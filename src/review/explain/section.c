// Why an entity is in its section.
#include "review/explain/render.h"
#include "world/cells.h"
#include "json/print.h"

static SectionCause section_cause(const BakeResult *result, uint32_t entity) {
    if (!scene_context(result->scene, result->world->objects[entity])->has_section) {
        return result->section_causes ? result->section_causes[entity]
                                      : (SectionCause){SECTION_DEFAULT, NONE, NONE};
    }
    while (result_is_additional(result, entity) ||
           !(result_node(result, entity)->given & GIVEN_SECTION)) {
        entity = result->world->tree.parents[entity];
    }
    return (SectionCause){SECTION_WRITTEN, entity, NONE};
}

static void put_group(const BakeResult *result, SectionCause cause, const char *after, Text *text) {
    if (cause.group == NONE) {
        text_format(text, "it%s", after);
    } else {
        phrase_path_between(result, "the group that starts at ", cause.group, after, text);
    }
}

static void put_reference_cause(const BakeResult *result, SectionCause cause, Text *text) {
    phrase_path_between(result, "", cause.other, ", in ", text);
    section_add_name(world_section(result->world, cause.other), text);
    text_put(text, ", has an entity field that refers to ");
    put_group(result, cause, "", text);
}

void phrase_section(const BakeResult *result, uint32_t entity, Text *text) {
    SectionCause cause = section_cause(result, entity);
    switch (cause.reason) {
    case SECTION_DEFAULT:
        text_put(text, "no \"section\" is written on it or above it");
        break;
    case SECTION_WRITTEN:
        phrase_path_between(result, "\"section\" is written on ", cause.other, "", text);
        break;
    case SECTION_JOINED:
    case SECTION_SPLIT:
        phrase_path_between(result, "it is in one group with ", cause.other,
                            cause.reason == SECTION_JOINED
                                ? ", whose section is written"
                                : " and others, whose written sections differ",
                            text);
        break;
    case SECTION_CELL:
        put_group(result, cause, " has its centre in that cell, whose side is ", text);
        json_double(text, result->cell_size);
        text_put(text, " m");
        break;
    case SECTION_PREFAB:
        text_put(text, "it is a prefab entity, or is joined to one");
        break;
    case SECTION_NO_POSITION:
        put_group(result, cause, " has no position", text);
        break;
    case SECTION_TOO_WIDE:
        put_group(result, cause, " is wider than two cells", text);
        break;
    case SECTION_OFF_GRID:
        put_group(result, cause, "", text);
        text_format(text, " is more than %d cells from the origin", CELL_REACH);
        break;
    case SECTION_DIRECTIONAL_LIGHT:
        put_group(result, cause,
                  cause.group == NONE ? " is a directional light" : " has a directional light",
                  text);
        break;
    case SECTION_REFERENCED:
        put_reference_cause(result, cause, text);
        break;
    }
}

bool section_is_worth_telling(const BakeResult *result, uint32_t entity) {
    return outcome_in_blob(result->world->outcomes[entity]) &&
           section_cause(result, entity).reason != SECTION_DEFAULT;
}
