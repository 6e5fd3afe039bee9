// The files that a scene refers to. Each prefab is read once, and counted before any is expanded.
#include "base/hash.h"
#include "import/unity/importer.h"
#include "scene/prefab.h"

// The prefabs that are being read, innermost first.
typedef struct PrefabChain {
    const struct PrefabChain *outer;
    const Asset *asset;
    uint32_t depth;
} PrefabChain;

static bool load_instances(Importer *importer, UnityFile *file, const PrefabChain *chain);

Asset *asset_find(Importer *importer, const char *guid) {
    MapValue *entry = map_insert(&importer->assets, hash_text(guid, 0), NULL);
    if (entry->pointer) {
        return entry->pointer;
    }
    Arena *scratch = importer->scratch;
    Asset *asset = entry->pointer = NEW(scratch, Asset);
    if (importer->root && !importer->project) {
        importer->project = unity_project_open(importer->import, importer->root);
    }
    const char *path = importer->project ? unity_project_find(importer->project, guid) : NULL;
    if (path) {
        asset->path =
            intern_text(importer->worker.interner, unity_project_asset_path(scratch, path));
        asset->guid = arena_string(scratch, guid);
        asset->disk_path = arena_format(scratch, "%s%s", importer->root, path);
        input_declare(importer->import->input, arena_format(scratch, "%s.meta", asset->disk_path));
    }
    return asset;
}

bool asset_is_there(Importer *importer, Asset *asset) {
    if (asset->path && asset->presence == PRESENCE_UNKNOWN) {
        asset->presence =
            input_status(importer->import->input, asset->disk_path).kind == FILE_MISSING
                ? PRESENCE_GONE
                : PRESENCE_THERE;
    }
    return asset->presence == PRESENCE_THERE;
}

bool asset_is_prefab(Importer *importer, Asset *asset) {
    return asset->path && file_has_extension(asset->disk_path, ".prefab") &&
           asset_is_there(importer, asset);
}

static void add_chain(Text *text, const PrefabChain *chain, const Asset *first) {
    if (chain->outer && chain->asset != first) {
        add_chain(text, chain->outer, first);
    }
    if (chain->asset) {
        text_format(text, "%s -> ", chain->asset->path->text);
    }
}

static void report_too_nested(Place place, Diags *diags) {
    diag_add(diags, CODE_LIMIT, place, "prefabs nest more than %d deep", MAX_PREFAB_NESTING);
    diag_hint(diags, "unpack some of them");
}

static UnityFile *load_prefab(Importer *importer, Asset *asset, Place named_at,
                              const PrefabChain *outer) {
    const Import *import = importer->import;
    Diags *diags = importer->worker.diags;
    if (asset->state == ASSET_OPEN) {
        Text text = {.heap = importer->scratch->heap};
        add_chain(&text, outer, asset);
        diag_add(diags, CODE_PREFAB_CYCLE, named_at, "the prefabs form a cycle: %s%s",
                 text_string(&text), asset->path->text)
            ->hint = "remove one of the instances";
    } else if (asset->state == ASSET_UNREAD && outer->depth >= MAX_PREFAB_NESTING) {
        report_too_nested(named_at, diags);
    } else if (asset->state == ASSET_UNREAD) {
        asset->state = ASSET_OPEN;
        Source *source = input_open(import->input, asset->disk_path, named_at, diags);
        size_t first = diags->list.count;
        UnityFile *file =
            source ? unity_file_load(source, import, USED_BY_OTHERS, importer->scratch) : NULL;
        for (size_t i = first; i < diags->list.count; i++) {
            diags->list.items[i].subject = diags->subject;
        }
        if (file &&
            load_instances(importer, file, &(PrefabChain){outer, asset, outer->depth + 1})) {
            file->path = asset->path;
            asset->file = file;
        }
        asset->state = ASSET_READ;
    }
    return asset->file;
}

static void report_missing(Importer *importer, const Record *instance, const char *guid,
                           const Asset *asset, const UnityFile *stand_in) {
    Diags *diags = importer->worker.diags;
    const char *name = yaml_text(yaml_get(&stand_in->records.items[0].fields, "m_Name"));
    guid = guid ? guid : "none";
    Diag *diag = diag_add(diags, CODE_MISSING_PREFAB, instance_source(instance)->place,
                          "the prefab of the instance \"%s\" is missing (GUID %s)",
                          BRIEF_TEXT(name), BRIEF_TEXT(guid));
    // A prefab that a script only refers to may never be baked.
    diag->severity = importer->in_definition ? SEVERITY_WARNING : diag->severity;
    if (asset && asset->path) {
        diag_hint(diags, "there is a .meta file for %s, but no such file", asset->path->text);
    } else {
        diag->hint = importer->root
                         ? "no .meta file in the project has it; is --project the right folder?"
                         : "no folder above holds Assets or Packages; give the root with --project";
    }
    if (asset && !asset->path && importer->import->options.is_for_check &&
        importer_packages(importer) == PACKAGES_ABSENT) {
        importer_withhold_last(importer, guid);
    }
}

static UnityFile *load_instance(Importer *importer, const Record *instance,
                                const PrefabChain *chain) {
    Diags *diags = importer->worker.diags;
    Link link;
    yaml_link(instance_source(instance), &link);
    Asset *asset = link.guid ? asset_find(importer, link.guid) : NULL;
    if (asset && asset_is_prefab(importer, asset)) {
        Subject outside = diags->subject;
        InstanceChain instance_chain = {outside.instance_chain, asset->path, instance->place};
        if (asset->state == ASSET_UNREAD) {
            diags->subject.instance_chain =
                arena_copy(importer->worker.arena, &instance_chain, sizeof instance_chain);
        }
        UnityFile *file = load_prefab(importer, asset, instance_source(instance)->place, chain);
        diags->subject = outside;
        return file;
    }
    bool is_model = asset && asset->path && !file_has_extension(asset->disk_path, ".prefab");
    UnityFile *stand_in = stand_in_create(importer, instance, is_model ? asset : NULL);
    if (is_model) {
        if (importer->import->options.keep_saved) { // a change to the model changes the scene
            input_name(importer->import->input, asset->disk_path);
        }
        diag_add(diags, CODE_MODEL_INSTANCE, instance->place,
                 "the inside of the model %s is unknown", asset->path->text)
            ->hint = "the instance is one Renderable object";
    } else {
        report_missing(importer, instance, link.guid, asset, stand_in);
    }
    return stand_in;
}

static bool load_instances(Importer *importer, UnityFile *file, const PrefabChain *chain) {
    const uint64_t plenty = (uint64_t)1 << 48;
    bool loaded = true;
    file->record_count = file->expanded_count = file->records.count;
    for (size_t i = 0; i < file->records.count; i++) {
        Record *record = &file->records.items[i];
        file->object_count += record->kind == RECORD_OBJECT;
        if (record->kind != RECORD_INSTANCE) {
            continue;
        }
        const UnityFile *inner = record->inner = load_instance(importer, record, chain);
        if (inner && inner->nesting >= MAX_PREFAB_NESTING) {
            report_too_nested(record->place, importer->worker.diags);
            inner = NULL;
        }
        loaded &= inner != NULL;
        if (inner) {
            file->object_count = MIN(file->object_count + inner->object_count, plenty);
            file->record_count = MIN(file->record_count + inner->record_count +
                                         yaml_length(instance_changes(record, "m_Modifications")),
                                     plenty);
            file->expanded_count = MIN(file->expanded_count + inner->expanded_count, plenty);
            file->nesting = MAX(file->nesting, inner->nesting + 1);
        }
    }
    return loaded;
}

bool assets_load(Importer *importer, UnityFile *file) {
    return load_instances(importer, file, &(PrefabChain){0});
}

UnityFile *asset_load_prefab(Importer *importer, Asset *asset, Place named_at) {
    return load_prefab(importer, asset, named_at, &(PrefabChain){0});
}
