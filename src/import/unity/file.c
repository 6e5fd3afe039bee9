// Cutting a file at its headers, since libyaml takes each body but not the whole.
#include "import/unity/file.h"

#include <inttypes.h>

#include "world/edition.h"

enum { BATCH_BYTES = 1 << 16 };

typedef struct FileReader {
    UnityFile *file;
    Arena *arenas;
    bool keeps_all_fields;
    Indices body_starts;
    Indices batch_ends;
} FileReader;

static size_t next_line(const Source *source, size_t at) {
    const char *text = source->text;
    for (at += strcspn(text + at, "\r\n"); at < source->size && !text[at];) {
        at += 1 + strcspn(text + at + 1, "\r\n");
    }
    return at == source->size ? at : at + 1 + (text[at] == '\r' && text[at + 1] == '\n');
}

// The start of the first line after `at` that begins with a dash, or else the end of the text.
static size_t next_dashed_line(const Source *source, size_t at) {
    const char *text = source->text;
    const char *dash = text + at;
    do {
        dash = memchr(dash + 1, '-', source->size - (size_t)(dash + 1 - text));
    } while (dash && dash[-1] != '\n' && dash[-1] != '\r');
    return dash ? (size_t)(dash - text) : source->size;
}

static bool skip_word(const char **at, const char *word) {
    const char *start = *at + strspn(*at, " \t");
    bool found = strncmp(start, word, strlen(word)) == 0;
    *at = found ? start + strlen(word) : *at;
    return found;
}

// `--- !u!4 &400000 stripped`
static bool read_header(const char *at, Record *record) {
    at =
        skip_word(&at, "---") && skip_word(&at, "!u!") ? scan_integer(at, &record->class_id) : NULL;
    at = at && skip_word(&at, "&") ? scan_integer(at, &record->id) : NULL;
    if (!at) {
        return false;
    }
    record->kind = skip_word(&at, "stripped") ? RECORD_STRIPPED : RECORD_OTHER;
    return strchr("\r\n", at[strspn(at, " \t")]) != NULL;
}

static void add_record(FileReader *reader, size_t at, Diags *diags) {
    UnityFile *file = reader->file;
    Heap *heap = file->by_id.heap;
    Record record = {.place = source_place(file->source, at),
                     .object = NONE,
                     .parent = NONE,
                     .instance = NONE,
                     .insert_at = NONE};
    if (!read_header(file->source->text + at, &record)) {
        diag_add(diags, CODE_BAD_UNITY, record.place, "this is not the header of a Unity object")
            ->hint = "a header reads \"--- !u!4 &400000\"";
        return;
    }
    bool added = false;
    MapValue *entry = map_insert(&file->by_id, (uint64_t)record.id, &added);
    if (!added) {
        Diag *diag = diag_add(diags, CODE_DUPLICATE_ID, record.place,
                              "two objects have the fileID %" PRId64, record.id);
        diag->related = file->records.items[entry->index].place;
        diag->hint = "a merge may have kept both sides; remove one";
    }
    entry->index = file->records.count;
    array_push(heap, &file->records, record);
    array_push(heap, &reader->body_starts, (uint32_t)next_line(file->source, at));
}

static void split(FileReader *reader, Diags *diags) {
    const Source *source = reader->file->source;
    Heap *heap = reader->file->by_id.heap;
    size_t batch_start = 0;
    bool in_preamble = true;
    for (size_t at = 0; at < source->size;
         at = (in_preamble ? next_line : next_dashed_line)(source, at)) {
        const char *line = source->text + at;
        if (line[0] == '-' && line[1] == '-' && line[2] == '-') {
            if (at - batch_start > BATCH_BYTES) {
                array_push(heap, &reader->batch_ends, (uint32_t)reader->file->records.count);
                batch_start = at;
            }
            add_record(reader, at, diags);
            in_preamble = false;
        } else if (in_preamble && !strchr("%#\r\n", line[strspn(line, " \t")])) {
            diag_add(diags, CODE_BAD_UNITY, source_place(source, at),
                     "this is not a Unity text scene or prefab")
                ->hint = "one starts with \"%YAML 1.1\", and each object with \"--- !u!\"";
            return;
        }
    }
    array_push(heap, &reader->batch_ends, (uint32_t)reader->file->records.count);
}

bool class_is_imported(int64_t class_id, const Import *import) {
    static const UnityClass wanted[] = {CLASS_GAME_OBJECT,      CLASS_TRANSFORM,
                                        CLASS_CAMERA,           CLASS_MESH_RENDERER,
                                        CLASS_MESH_FILTER,      CLASS_RIGIDBODY,
                                        CLASS_BOX_COLLIDER,     CLASS_LIGHT,
                                        CLASS_MONO_BEHAVIOUR,   CLASS_SPHERE_COLLIDER,
                                        CLASS_CAPSULE_COLLIDER, CLASS_SKINNED_MESH_RENDERER,
                                        CLASS_RECT_TRANSFORM,   CLASS_PREFAB_INSTANCE,
                                        CLASS_SCENE_ROOTS,      CLASS_ANIMATOR};
    for (size_t i = 0; i < COUNT_OF(wanted); i++) {
        if (class_id == wanted[i]) {
            return true;
        }
    }
    return class_id == CLASS_MESH_COLLIDER &&
           edition_get(import->options.edition)->meshes_are_assets;
}

// These have no links to speak of below their top.
bool class_is_bulky(int64_t class_id) {
    return class_id == CLASS_PARTICLE_SYSTEM || class_id == CLASS_MESH ||
           class_id == CLASS_TEXTURE || class_id == CLASS_CUBEMAP ||
           class_id == CLASS_ANIMATION_CLIP || class_id == CLASS_CLOTH;
}

// Unity 5.0 wrote these without the word `stripped`.
static bool is_unmarked_placeholder(const Record *record) {
    const Yaml *fields = &record->fields;
    return yaml_link_id(yaml_get(fields, "m_PrefabParentObject")) &&
           yaml_link_id(yaml_get(fields, "m_PrefabInternal")) &&
           !yaml_get(fields, "m_ObjectHideFlags") &&
           !yaml_get_either(fields, "m_GameObject", "m_Component");
}

static RecordKind kind_of(const Record *record) {
    if (record->kind == RECORD_STRIPPED || is_unmarked_placeholder(record)) {
        return RECORD_STRIPPED;
    }
    switch (record->class_id) {
    case CLASS_GAME_OBJECT:
        return RECORD_OBJECT;
    case CLASS_TRANSFORM:
    case CLASS_RECT_TRANSFORM:
        return RECORD_TRANSFORM;
    case CLASS_SCENE_ROOTS:
        return RECORD_BOOKKEEPING;
    case CLASS_PREFAB_INSTANCE: // before 2018.3, a prefab has one of these for itself
        return yaml_integer_or(
                   yaml_get_either(&record->fields, "m_IsPrefabAsset", "m_IsPrefabParent"), 0)
                   ? RECORD_BOOKKEEPING
                   : RECORD_INSTANCE;
    default:
        return yaml_link_id(yaml_get(&record->fields, "m_GameObject")) ? RECORD_COMPONENT
                                                                       : RECORD_OTHER;
    }
}

static void read_batch(void *context, size_t batch, Worker *worker) {
    const FileReader *reader = context;
    const UnityFile *file = reader->file;
    Arena *arena = &reader->arenas[worker->thread];
    YamlScanner *scanner = yaml_scanner_create(file->source, arena);
    for (uint32_t i = batch ? reader->batch_ends.items[batch - 1] : 0;
         i < reader->batch_ends.items[batch]; i++) {
        Record *record = &file->records.items[i];
        size_t end = i + 1 < file->records.count ? record[1].place.offset : file->source->size;
        record->fields_kept = reader->keeps_all_fields || !class_is_bulky(record->class_id);
        size_t start = reader->body_starts.items[i];
        uint32_t kept_depth = record->fields_kept ? MAX_YAML_DEPTH : BULKY_KEPT_DEPTH;
        Yaml body;
        if (!yaml_scan(scanner, start, end, kept_depth, &body) &&
            !yaml_read(file->source, start, end, kept_depth, arena, worker->diags, &body)) {
            continue;
        }
        if (body.kind == SHAPE_MAP && body.count == 1 && body.items[0].kind == SHAPE_MAP) {
            record->fields = body.items[0];
            record->kind = kind_of(record);
            continue;
        }
        bool runs_on = body.kind == SHAPE_MAP && body.count > 1;
        Place place = runs_on ? body.items[1].place : record->place;
        place.offset -= runs_on ? body.items[1].key_gap : 0;
        diag_add(worker->diags, CODE_BAD_UNITY, place,
                 runs_on ? "this belongs to no object" : "the object has no class or no fields")
            ->hint = runs_on ? "has it lost its header or its indentation?" : DAMAGE_HINT;
    }
    yaml_scanner_free(scanner);
}

// A binary file starts with sizes and a version, as big-endian 32-bit numbers.
static bool is_binary(const FileData *file) {
    return file->size >= 16 && file->data[0] == 0 && memcmp(file->data + 8, "\0\0\0", 3) == 0 &&
           file->data[11] != 0;
}

static UnityFile *read_file(Source *source, const ImportOptions *options, const Workers *workers,
                            Arena *arenas) {
    Diags *diags = workers->diags;
    size_t first = diags->list.count;
    if (is_binary(&source->file)) {
        diag_add(diags, CODE_BINARY_SCENE, source_whole(source), "this Unity file is binary")
            ->hint = "in Project Settings > Editor, switch Asset Serialization to Force Text";
        return NULL;
    }
    if (!input_decode(source, workers->heap, diags) || input_report_conflict(source, 0, diags)) {
        return NULL;
    }
    UnityFile *file = NEW(arenas, UnityFile);
    *file = (UnityFile){
        .source = source, .by_id.heap = arenas->heap, .nested_by_id.heap = arenas->heap};
    FileReader reader = {.file = file, .arenas = arenas, .keeps_all_fields = options->keep_saved};
    split(&reader, diags);
    if (!diags_reach(diags, first, KIND_FATAL)) {
        workers_run(workers, reader.batch_ends.count, read_batch, &reader);
    }
    if (!diags_reach(diags, first, KIND_FATAL)) {
        unity_file_check(file, diags);
    }
    if (!diags_reach(diags, first, KIND_FATAL)) {
        unity_file_link(file, diags);
    }
    return diags_reach(diags, first, KIND_FATAL) ? NULL : file;
}

static const void *parse_for_cache(Source *source, Input *input, const Workers *workers,
                                   const void *options) {
    (void)input;
    return read_file(source, options, workers, workers->arenas);
}

UnityFile *unity_file_load(Source *source, const Import *import, FileUse use, Arena *arenas) {
    if (use == USED_AS_SCENE) { // so its memory can go as soon as the import ends
        return read_file(source, &import->options, import->workers, arenas);
    }
    ParseRequest request = {.parse = parse_for_cache,
                            .arguments = &import->options,
                            .variant = import->options.keep_saved,
                            .retention = use == USED_BY_OTHERS ? RETAIN_ALWAYS : RETAIN_NEVER};
    const UnityFile *shared = input_parse(import->input, source, &request, import->workers);
    if (!shared) {
        return NULL;
    }
    UnityFile *own = arena_copy(arenas, shared, sizeof *own);
    own->source = source;
    own->records.items =
        arena_copy(arenas, shared->records.items, shared->records.count * sizeof(Record));
    own->by_id.heap = own->nested_by_id.heap = arenas->heap;
    return own;
}
