// The scripts of Entities that say something of their object, in place of holding data.
#include "import/unity/importer.h"

typedef enum Marker {
    MARKER_STATIC,
    MARKER_SECTION,
    MARKER_BAKING_ONLY,
    MARKER_LINKED_GROUP,
    MARKER_COUNT
} Marker;

static const struct {
    const char *guid;
    const char *action;    // for the note of edition 1
    const char *component; // the built-in one that stands for it, if any
} markers[MARKER_COUNT] = {
    [MARKER_STATIC] = {STATIC_OPTIMIZE_GUID, "make static what has StaticOptimizeEntity", NULL},
    [MARKER_SECTION] = {SCENE_SECTION_GUID, "take sections from SceneSectionComponent", NULL},
    [MARKER_BAKING_ONLY] = {BAKING_ONLY_GUID, "leave out what has BakingOnlyEntityAuthoring",
                            "BakingOnly"},
    [MARKER_LINKED_GROUP] = {LINKED_GROUP_GUID,
                             "make a group of what has LinkedEntityGroupAuthoring",
                             "LinkedEntityGroup"},
};

// MARKER_COUNT for any other script.
static Marker find_marker(const Yaml *fields) {
    Link link;
    yaml_link(yaml_get(fields, "m_Script"), &link);
    Marker marker = link.guid ? 0 : MARKER_COUNT;
    while (marker < MARKER_COUNT && strcmp(link.guid, markers[marker].guid) != 0) {
        marker++;
    }
    return marker;
}

bool script_is_marker(const Yaml *fields) {
    return find_marker(fields) != MARKER_COUNT;
}

static void set_section(Importer *importer, const ExpandedRecord *script, Node *node) {
    const Yaml *written = yaml_get_either(script->fields, "SectionIndex", "SectionId");
    int64_t section = written ? yaml_integer_or(written, -1) : 0;
    if (written && (section < 0 || section > INT32_MAX)) {
        diag_add(importer->worker.diags, CODE_OUT_OF_RANGE, written->place, "%s is out of range",
                 written->key)
            ->hint = "a section is a whole number from 0 up";
        return;
    }
    node->extra->section = (uint32_t)section;
    node->given |= GIVEN_SECTION;
}

// Unity looks for the first two markers from the objects below, which finds a disabled one too.
// Only a marker that is enabled has its baker run.
bool marker_convert(Importer *importer, const ExpandedRecord *script, Node *node,
                    Value *component) {
    Marker marker = script->record->class_id == CLASS_MONO_BEHAVIOUR ? find_marker(script->fields)
                                                                     : MARKER_COUNT;
    Place place = script->record->place;
    if (marker == MARKER_COUNT ||
        !importer_edition_would(importer, place, markers[marker].action)) {
        return false;
    }
    bool is_enabled = field_flag(importer, yaml_get(script->fields, "m_Enabled"), true);
    if (marker == MARKER_STATIC) {
        node->is_static = true;
        node->given |= GIVEN_STATIC;
    } else if (marker == MARKER_SECTION) {
        set_section(importer, script, node);
        node->given |= is_enabled ? GIVEN_USAGE : 0; // it requests None
        node->extra->usage_place = place;
    } else if (is_enabled) {
        *component =
            value_with_key(intern_text(importer->worker.interner, markers[marker].component),
                           value_from_items(VALUE_OBJECT, NULL, 0, place));
    }
    return true;
}
