// MonoBehaviours as authoring components.
#include <inttypes.h>

#include "import/unity/importer.h"

enum { SCRIPT_OF_A_FILE = 11500000 };

const char *script_name(Importer *importer, const ExpandedRecord *script) {
    Link link;
    yaml_link(yaml_get(&script->fields, "m_Script"), &link);
    const Str *path = link.guid ? asset_find(importer, link.guid)->path : NULL;
    if (path && (file_has_extension(path->text, ".cs") || file_has_extension(path->text, ".js"))) {
        return file_with_extension(importer->scratch, file_base_name(path->text), "");
    }
    // `Assembly::Namespace.Class`
    const char *identifier = yaml_text(yaml_get(&script->fields, "m_EditorClassIdentifier"));
    const char *name = identifier + strlen(identifier);
    while (name > identifier && !strchr(":.", name[-1])) {
        name--;
    }
    if (*name || !link.guid) {
        return name;
    }
    // The classes of a DLL share its GUID.
    return link.id == SCRIPT_OF_A_FILE
               ? arena_format(importer->scratch, "script:%s", link.guid)
               : arena_format(importer->scratch, "script:%s#%" PRId64, link.guid, link.id);
}

static void report_subscene(Importer *importer, const ExpandedRecord *script) {
    Link link;
    yaml_link(yaml_get(&script->fields, "_SceneAsset"), &link);
    const Str *path = link.guid ? asset_find(importer, link.guid)->path : NULL;
    const char *name = path ? path->text : link.guid ? link.guid : "(none)";
    diag_add(importer->worker.diags, CODE_SUBSCENE, script->record->place,
             "the SubScene %s is a scene of its own", name)
        ->hint = "bake it separately";
}

bool script_is_converted(const Yaml *fields) {
    Link link;
    yaml_link(yaml_get(fields, "m_Script"), &link);
    return link.guid && strcmp(link.guid, SUBSCENE_GUID) != 0;
}

Value script_convert(Importer *importer, const ExpandedRecord *script) {
    Link link;
    yaml_link(yaml_get(&script->fields, "m_Script"), &link);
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
                          fields_convert(importer, script));
}
