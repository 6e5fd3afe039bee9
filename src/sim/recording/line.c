// Parsing one line of a recording.
#include <float.h>

#include "input/decode.h"
#include "sim/recording/reader.h"
#include "sim/replay/replay.h"
#include "json/expect.h"
#include "json/scan.h"

static const char *const recorded_names[] = {[RECORDED_LOCAL_TRANSFORM] = "LocalTransform",
                                             [RECORDED_LOCAL_TO_WORLD] = "LocalToWorld",
                                             [RECORDED_PARENT] = "Parent",
                                             [RECORDED_POST_TRANSFORM] = "PostTransformMatrix",
                                             [RECORDED_ATTACHMENT] = "FrameAttachment",
                                             [RECORDED_DISABLED] = "Disabled",
                                             NULL};

// The line's value, in `arena`. False after a diagnostic.
static bool scan_line(const Line *line, Arena *arena, Worker *worker, Value *value) {
    Source source = {.number = 1, .path = "", .text = line->text, .size = line->length};
    Scanner scanner = scanner_start(&source, arena, worker->interner, arena->heap, worker->diags);
    *value = scan_value(&scanner);
    scan_finish(&scanner);
    if (scanner.failed && (line->is_cut || scanner.failed_at >= line->length)) {
        worker->diags->list.count = 0;
        diag_add(worker->diags, CODE_SYNTAX, source_place(&source, scanner.failed_at),
                 line->is_cut ? "the recording is cut short"
                              : "the line ends before its value does")
            ->hint =
            line->is_cut
                ? "did the game stop before it closed the file? Delete this line to verify the rest"
                : "a recording is JSON Lines: each tick is all on one line";
    }
    return worker->diags->list.count == 0;
}

double recording_parse_header(const Line *line, Worker *worker) {
    enum { FORMAT, VERSION, DT, KEY_COUNT };
    static const char *const keys[] = {"format", "version", "dt", NULL};
    Diags *diags = worker->diags;
    const Value *found[KEY_COUNT];
    Value header;
    double dt = 0;
    if (is_lfs_pointer(line->text)) {
        diag_add(diags, CODE_LFS_POINTER, (Place){0},
                 "this is a Git LFS pointer, not the recording itself")
            ->hint = "run `git lfs pull`";
        return 0;
    }
    if (!scan_line(line, worker->arena, worker, &header)) {
        return 0;
    }
    const Value *format = value_get(&header, "format");
    if (!value_is(format, VALUE_STRING) || !str_is(format->string, RECORDING_FORMAT)) {
        diag_add(diags, CODE_WRONG_FILE, header.place, "this is not a recording")->hint =
            "its first line is {\"format\": \"" RECORDING_FORMAT
            "\", \"version\": 1, \"dt\": 0.02}";
    } else if (expect_version(value_get(&header, "version"), "recording", 1, diags) &&
               expect_keys(&header, "a recording's first line", keys, found, diags)) {
        replay_read_dt(found[DT], &dt, diags);
    }
    return dt;
}

// JSON has no NaN or infinity, so writers put null for them. That is for the invariants to report.
static bool read_float(const Value *value, const char *what, float *result, Diags *diags) {
    double number = NAN;
    bool fits = value->kind == VALUE_NULL || expect_number(value, what, &number, diags);
    *result = fabs(number) > FLT_MAX ? INFINITY : (float)number;
    return fits;
}

// Null if the value is absent, or after a diagnostic.
static const float *read_floats(const Value *value, const char *what, uint32_t count,
                                Worker *worker) {
    if (value_absent(value)) {
        return NULL;
    }
    float *floats = arena_alloc(worker->arena, count * sizeof(float));
    double numbers[16];
    bool is_list = value->kind == VALUE_ARRAY && value->count == count;
    bool fits = is_list || expect_vector(value, what, count, numbers, worker->diags);
    for (uint32_t i = 0; fits && i < count; i++) {
        fits = read_float(is_list ? &value->items[i]
                                  : &(Value){.kind = VALUE_REAL, .real = numbers[i]},
                          what, &floats[i], worker->diags);
    }
    return fits ? floats : NULL;
}

static RecordedName read_name(const Value *value, const char *what, Diags *diags) {
    RecordedName name = {.is_given = value != NULL, .offset = value ? value->place.offset : 0};
    if (!value_absent(value)) {
        expect_string(value, what, &name.text, diags);
    }
    return name;
}

static void read_component(RecordedComponent component, const Value *value, EntityChanges *changes,
                           Worker *worker) {
    enum { POSITION, ROTATION, SCALE, CONTAINER = SCALE, MOST_FIELDS = 5 }; // indices in `fields`
    static const char *const fields[RECORDED_COUNT][MOST_FIELDS + 1] = {
        [RECORDED_LOCAL_TRANSFORM] = {"position", "rotation", "scale"},
        [RECORDED_LOCAL_TO_WORLD] = {"value"},
        [RECORDED_PARENT] = {"value"},
        [RECORDED_POST_TRANSFORM] = {"value"},
        [RECORDED_ATTACHMENT] = {"position", "rotation", "container", "detachDepenetrationVelocity",
                                 "detachSettleTicks"}};
    const Value *found[MOST_FIELDS] = {0};
    Diags *diags = worker->diags;
    expect_keys_or_null(value, recorded_names[component], fields[component], found, diags);
    if (component == RECORDED_LOCAL_TRANSFORM) {
        float *scale = found[SCALE] ? NEW(worker->arena, float) : NULL;
        changes->position = read_floats(found[POSITION], "position", 3, worker);
        changes->rotation = read_floats(found[ROTATION], "rotation", 4, worker);
        changes->scale = scale && read_float(found[SCALE], "scale", scale, diags) ? scale : NULL;
    } else if (component == RECORDED_ATTACHMENT) {
        changes->attached_position = read_floats(found[POSITION], "position", 3, worker);
        changes->attached_rotation = read_floats(found[ROTATION], "rotation", 4, worker);
        changes->container = read_name(found[CONTAINER], "container", diags);
    } else if (component == RECORDED_PARENT) {
        changes->parent = read_name(found[0], "value", diags);
    } else if (component == RECORDED_LOCAL_TO_WORLD) {
        changes->matrix = read_floats(found[0], "value", 16, worker);
    } else if (component == RECORDED_POST_TRANSFORM) {
        changes->post = read_floats(found[0], "value", 16, worker);
    }
}

static void read_components(const Value *components, EntityChanges *changes, Worker *worker) {
    uint32_t count = expect_object(components, "components", worker->diags) ? components->count : 0;
    for (uint32_t i = 0; i < count; i++) {
        const Value *value = &components->items[i];
        uint32_t component = keyword_find(value->key->text, value->key->length, recorded_names);
        if (component != NONE && value->kind == VALUE_NULL) {
            changes->removed |= (uint8_t)(1U << component);
        } else if (component != NONE) {
            changes->present |= (uint8_t)(1U << component);
            read_component((RecordedComponent)component, value, changes, worker);
        }
    }
}

static EntityChanges read_entity(const Value *item, Worker *worker) {
    enum { PATH, COMPONENTS, PREFAB, GONE, SECTION, KEY_COUNT };
    static const char *const keys[] = {"path", "components", "prefab", "gone", "section", NULL};
    const Value *found[KEY_COUNT];
    Diags *diags = worker->diags;
    EntityChanges changes = {0};
    if (expect_keys(item, "an entity", keys, found, diags) &&
        expect_present(found[PATH], item, "an entity", "path", diags)) {
        changes.path = read_name(found[PATH], "path", diags);
        changes.prefab = read_name(found[PREFAB], "prefab", diags);
        changes.is_back =
            expect_bool(found[GONE], "gone", &changes.is_gone, diags) && !changes.is_gone;
        read_components(found[COMPONENTS], &changes, worker);
    }
    return changes;
}

TickChanges recording_parse_tick(const Line *line, Worker *worker) {
    enum { TICK, ENTITIES, SHIFT_ORIGIN, KEY_COUNT };
    static const char *const keys[] = {"tick", "entities", "shiftOrigin", NULL};
    Arena values = {.heap = heap_create(worker->arena->heap)};
    const Value *found[KEY_COUNT];
    Diags *diags = worker->diags;
    TickChanges changes = {.line = line};
    Value root;
    int64_t tick = 0;
    if (scan_line(line, &values, worker, &root) &&
        expect_keys(&root, "a tick", keys, found, diags) &&
        expect_present(found[TICK], &root, "a tick", "tick", diags) &&
        expect_integer(found[TICK], "tick", 1, MAX_TICKS, &tick, diags)) {
        uint32_t count =
            expect_array(found[ENTITIES], "entities", diags) ? found[ENTITIES]->count : 0;
        EntityChanges *entities = arena_alloc(worker->arena, count * sizeof *entities);
        for (uint32_t i = 0; i < count; i++) {
            entities[i] = read_entity(&found[ENTITIES]->items[i], worker);
        }
        changes = (TickChanges){.line = line,
                                .tick = (uint32_t)tick,
                                .shift = read_floats(found[SHIFT_ORIGIN], "shiftOrigin", 3, worker),
                                .entities = entities,
                                .entity_count = count,
                                .tick_offset = found[TICK]->place.offset};
    }
    heap_destroy(values.heap);
    return changes;
}
