// Finding the links that lead nowhere, in every component, whether or not it is imported. Each is
// reported once, however many instances of its prefab there are.
#include <inttypes.h>

#include "import/unity/importer.h"
#include "import/unity/packages.h"

// One field at the top of a record.
typedef struct CheckedField {
    Importer *importer;
    const ExpandedRecord *holder;
    const char *key;
} CheckedField;

// "Spawner.prefab"
static const char *field_name(const CheckedField *field) {
    const Record *record = field->holder->record;
    Link script;
    yaml_link(yaml_get(field->holder->fields, "m_Script"), &script);
    const char *owner = record->class_id != CLASS_MONO_BEHAVIOUR ? ""
                        : script.guid && strcmp(script.guid, SUBSCENE_GUID) == 0
                            ? "SubScene"
                            : script_name(field->importer, field->holder);
    return arena_format(field->importer->scratch, "%s.%s",
                        BRIEF_TEXT(*owner ? owner : record->fields.key), BRIEF_TEXT(field->key));
}

static void check_guid(const CheckedField *field, const Link *link, Place place) {
    Importer *importer = field->importer;
    Asset *asset = unity_guid_needs_no_file(link->guid) ? NULL : asset_find(importer, link->guid);
    if (!asset || !importer->root || asset_is_there(importer, asset) ||
        !importer_first_time_at(importer, place)) {
        return;
    }
    Diags *diags = importer->worker.diags;
    Diag *diag =
        field->holder->record->class_id == CLASS_MONO_BEHAVIOUR &&
                strcmp(field->key, "m_Script") == 0
            ? diag_add(diags, CODE_MISSING_SCRIPT, place,
                       "the script of a component is missing (GUID %s)", BRIEF_TEXT(link->guid))
            : diag_add(diags, CODE_MISSING_ASSET, place, "the asset in %s is missing (GUID %s)",
                       field_name(field), BRIEF_TEXT(link->guid));
    diag->is_new_finding = true;
    if (asset->path) {
        diag_hint(diags, "there is a .meta file for %s, but no such file", asset->path->text);
    } else {
        diag->hint = "restore the file and its .meta, or set the field again in the editor";
    }
    if (importer_packages(importer) != PACKAGES_AT_HAND) {
        importer_withhold_last(importer, link->guid);
    }
}

// Whether the file has no such object for certain. What is inside a model, or a prefab that is not
// here, has ids that bake cannot know.
static bool lacks_object(UnityInstance *instance, int64_t id) {
    uint32_t index = map_index(&instance->file->by_id, (uint64_t)id);
    if (instance_find(instance, id)) {
        return false;
    }
    uint32_t holder = index == NONE ? NONE : instance->file->records.items[index].instance;
    const UnityInstance *searched = holder == NONE ? instance : instance_inner(instance, holder);
    return searched && !searched->has_stand_in;
}

static void report_lost_object(const CheckedField *field, const Link *link, const char *file,
                               Place place) {
    if (importer_first_time_at(field->importer, place)) {
        Diag *diag = diag_add(field->importer->worker.diags, CODE_MISSING_REFERENCE, place,
                              "the object in %s is not in %s (fileID %" PRId64 ")",
                              field_name(field), file, link->id);
        diag->hint = "the editor shows it as Missing; set the field again, or clear it";
        diag->is_new_finding = true;
    }
}

static void check_link(const CheckedField *field, const Link *link, Place place) {
    if (link->id == 0) {
        return;
    }
    if (!link->guid) {
        UnityInstance *home = instance_where_written(field->holder->instance, place);
        if (!map_find(&home->file->by_id, (uint64_t)link->id) || lacks_object(home, link->id)) {
            report_lost_object(field, link, "its file", place);
        }
        return;
    }
    check_guid(field, link, place);
    // Only a prefab that a script refers to has been read.
    Importer *importer = field->importer;
    Asset *asset = asset_find(importer, link->guid);
    if (link->id == WHOLE_PREFAB) {
        return;
    }
    importer->depends_on_order |= !asset->is_linked && asset_is_prefab(importer, asset);
    if (asset->is_linked && linked_expand(importer, asset, place) &&
        lacks_object(asset->as_definition, link->id)) {
        report_lost_object(field, link, asset->path->text, place);
    }
}

// `may_repeat` is set while the value may be one that instances share, and so was checked before.
static void check_value(const CheckedField *field, const Yaml *value, bool may_repeat) {
    Link link;
    if (yaml_link(value, &link)) {
        check_link(field, &link, value->place);
        return;
    }
    if ((value->kind != SHAPE_MAP && value->kind != SHAPE_LIST) || value->count == 0 ||
        (may_repeat && !value->is_edited && !importer_first_time(field->importer, value->items))) {
        return;
    }
    for (uint32_t i = 0; i < value->count; i++) {
        check_value(field,
                    value->kind == SHAPE_LIST ? property_list_item(value, i) : &value->items[i],
                    may_repeat && value->is_edited);
    }
}

// The editor's own bookkeeping, and data that it makes and that teams often keep out of git.
static bool is_passed_over(const char *key) {
    static const char *const keys[] = {"m_Icon",
                                       "m_LightingDataAsset",
                                       "m_LightmapSnapshot",
                                       "m_OcclusionCullingData",
                                       "m_StaticBatchRoot",
                                       NULL};
    return (is_engine_field(key) && strcmp(key, "m_Script") != 0) ||
           (key[0] && key[1] == '_' && keyword_find(key, strlen(key), keys) != NONE);
}

static bool is_null_link(const Yaml *value) {
    Link link;
    return yaml_link(value, &link) && link.id == 0;
}

void links_check(Importer *importer, const ExpandedRecord *holder) {
    const Yaml *fields = holder->fields;
    if (fields->kind != SHAPE_MAP ||
        (!fields->is_edited && !importer_first_time(importer, fields->items))) {
        return;
    }
    const Yaml *script = yaml_get(fields, "m_Script");
    if (holder->record->class_id == CLASS_MONO_BEHAVIOUR && script && !yaml_link_id(script) &&
        !*script_name(importer, holder) && importer_first_time_at(importer, script->place)) {
        Diag *diag = diag_add(importer->worker.diags, CODE_MISSING_SCRIPT, script->place,
                              "a component has no script");
        diag->hint = "the editor shows it as a missing script; remove the component";
        diag->is_new_finding = true;
    }
    for (uint32_t i = 0; i < fields->count; i++) {
        const Yaml *value = &fields->items[i];
        if (value->kind != SHAPE_TEXT && value->count && !is_null_link(value) &&
            !is_passed_over(value->key)) {
            check_value(&(CheckedField){importer, holder, value->key}, value, fields->is_edited);
        }
    }
}
