// MonoBehaviours as authoring components.
#include <inttypes.h>

#include "import/unity/importer.h"

enum { SCRIPT_OF_A_FILE = 11500000 };

const char *script_name(Importer *importer, const ExpandedRecord *script) {
    Link link;
    yaml_link(yaml_get(script->fields, "m_Script"), &link);
    const Str *path = link.guid ? asset_find(importer, link.guid)->path : NULL;
    if (path && (file_has_extension(path->text, ".cs") || file_has_extension(path->text, ".js"))) {
        return file_with_extension(importer->scratch, file_base_name(path->text), "");
    }
    // `Assembly::Namespace.Class`
    const char *identifier = yaml_text(yaml_get(script->fields, "m_EditorClassIdentifier"));
    const char *name = identifier + strlen(identifier);
    while (name > identifier && !strchr(":.", name[-1])) {
        name--;
    }
    if (*name || !link.guid) {
        return name;
    }
    // The classes of a DLL share its GUID.
    return link.id == SCRIPT_OF_A_FILE
               ? arena_format(importer->scratch, ABSENT_SCRIPT_PREFIX "%s", link.guid)
               : arena_format(importer->scratch, ABSENT_SCRIPT_PREFIX "%s#%" PRId64, link.guid,
                              link.id);
}

static void report_subscene(Importer *importer, const ExpandedRecord *script) {
    Link link;
    yaml_link(yaml_get(script->fields, "_SceneAsset"), &link);
    const Str *path = link.guid ? asset_find(importer, link.guid)->path : NULL;
    const char *name = path ? path->text : link.guid ? link.guid : "(none)";
    diag_add(importer->worker.diags, CODE_SUBSCENE, script->record->place,
             "the SubScene %s is a scene of its own", name)
        ->hint = "bake it separately";
    if (link.guid && !importer->in_definition) {
        array_push(importer->scratch->heap, &importer->subscenes,
                   intern_text(importer->worker.interner, name));
    }
}

bool script_is_converted(const Yaml *fields) {
    Link link;
    yaml_link(yaml_get(fields, "m_Script"), &link);
    return link.guid && strcmp(link.guid, SUBSCENE_GUID) != 0 && !script_is_marker(fields);
}

// Adds the script's GUID to its fields, if its name alone does not say which script it is.
static Value with_identity(Importer *importer, Value fields, const char *guid) {
    const Str *path = guid ? asset_find(importer, guid)->path : NULL;
    if (!path || fields.kind != VALUE_OBJECT ||
        !unity_project_has_namesake(importer->project, path->text)) {
        return fields;
    }
    Interner *interner = importer->worker.interner;
    Value *items = NEW_ARRAY(importer->worker.arena, Value, fields.count + 1);
    memcpy(items, fields.items, fields.count * sizeof *items);
    items[fields.count] =
        value_with_key(intern_text(interner, SCRIPT_FIELD),
                       value_from_string(unity_guid_intern(guid, interner), fields.place));
    return value_from_items(VALUE_OBJECT, items, fields.count + 1, fields.place);
}

Value script_convert(Importer *importer, const ExpandedRecord *script) {
    Link link;
    yaml_link(yaml_get(script->fields, "m_Script"), &link);
    if (link.guid && strcmp(link.guid, SUBSCENE_GUID) == 0) {
        report_subscene(importer, script);
        return (Value){0};
    }
    const char *name = script_name(importer, script);
    if (!*name) {
        importer_omit(importer, script->record->place, "MonoBehaviours with no script",
                      "Unity shows them as missing scripts");
        return (Value){0};
    }
    return value_with_key(intern_text(importer->worker.interner, name),
                          with_identity(importer, fields_convert(importer, script), link.guid));
}
