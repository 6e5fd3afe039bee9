// Compares what two blobs say of themselves as a whole: their settings, types and parts.
#include "base/hash.h"
#include "blob/format.h"
#include "inspect/lookup.h"
#include "review/diff/builder.h"
#include "json/print.h"

static uint32_t add_setting_cause(DiffBuilder *builder, CauseKind kind, const char *was,
                                  const char *is) {
    uint32_t cause = diff_add_cause(builder, kind, true);
    cause_at(builder, cause)->values[OLD] = was;
    cause_at(builder, cause)->values[NEW] = is;
    return cause;
}

static uint32_t compare_rules(DiffBuilder *builder) {
    const char *was = rules_names[side_snapshot(builder, OLD)->rules];
    const char *is = rules_names[side_snapshot(builder, NEW)->rules];
    if (was == is) {
        return NONE;
    }
    text_format(&builder->phrase, "Rules: %s -> %s", was, is);
    return add_setting_cause(builder, CAUSE_RULES, diff_keep_json_string(builder, was),
                             diff_keep_json_string(builder, is));
}

static void compare_editions(DiffBuilder *builder) {
    uint32_t was = side_snapshot(builder, OLD)->edition;
    uint32_t is = side_snapshot(builder, NEW)->edition;
    if (was != is) {
        text_format(&builder->phrase, "Edition: %u -> %u", was, is);
        add_setting_cause(builder, CAUSE_EDITION, arena_format(builder->result, "%u", was),
                          arena_format(builder->result, "%u", is));
    }
}

static const TargetDigest *find_target(const Snapshot *snapshot, const char *name) {
    uint32_t index = map_index(&snapshot->targets_by_name, hash_text(name, 0));
    return index == NONE ? NULL : &snapshot->targets.items[index];
}

// A bake with no target shows nothing of what the targets do.
static void compare_targets(DiffBuilder *builder) {
    for (Side side = OLD; side <= NEW; side++) {
        const Snapshot *own = side_snapshot(builder, side);
        for (size_t i = 0; i < own->targets.count; i++) {
            const TargetDigest *target = &own->targets.items[i];
            const TargetDigest *other = find_target(side_snapshot(builder, !side), target->name);
            if (other && (side == OLD || other->digest == target->digest)) {
                continue;
            }
            text_put(&builder->phrase, "Target ");
            phrase_quote(&builder->phrase, target->name);
            text_put(&builder->phrase, other         ? " changed; --target shows how"
                                       : side == OLD ? " removed"
                                                     : " added");
            cause_at(builder, diff_add_cause(builder, CAUSE_TARGET, true))->field =
                arena_string(builder->result, target->name);
        }
    }
}

static void compare_tolerances(DiffBuilder *builder) {
    const char *spelled[2];
    for (Side side = OLD; side <= NEW; side++) {
        json_double(&builder->scratch, side_snapshot(builder, side)->pose_tolerance);
        spelled[side] = diff_keep_text(builder, &builder->scratch);
    }
    if (strcmp(spelled[OLD], spelled[NEW]) != 0) {
        text_format(&builder->phrase, "Pose tolerance: %s -> %s", spelled[OLD], spelled[NEW]);
        add_setting_cause(builder, CAUSE_TOLERANCE, spelled[OLD], spelled[NEW]);
    }
}

// ---- Types

// As a person would write it: "vec3[]", or "u8 (walk, run)".
static const char *spell_field_type(const FieldLayout *field, Text *text) {
    text->length = 0;
    text_put(text, field->record ? field->record->name : kind_names[field->kind]);
    text_put(text, field->is_list ? "[]" : "");
    for (uint32_t i = 0; i < field->enum_count; i++) {
        text_put(text, i ? ", " : " (");
        text_put(text, field->enum_names[i]);
    }
    text_put(text, field->enum_count ? ")" : "");
    return text_string(text);
}

static bool same_field_type(const FieldLayout *was, const FieldLayout *is) {
    bool same = was->kind == is->kind && was->is_list == is->is_list &&
                was->enum_count == is->enum_count &&
                (!was->record || strcmp(was->record->name, is->record->name) == 0);
    for (uint32_t i = 0; same && i < was->enum_count; i++) {
        same = strcmp(was->enum_names[i], is->enum_names[i]) == 0;
    }
    return same;
}

// Starts the next of a type's changes in the phrase.
static void begin_change(DiffBuilder *builder, const TypeLayout *type, const char *field) {
    if (builder->phrase.length == 0) {
        text_put(&builder->phrase, "Type ");
        phrase_quote(&builder->phrase, type->name);
        text_put(&builder->phrase, ": ");
    } else {
        text_put(&builder->phrase, ", ");
    }
    if (field) {
        phrase_quote(&builder->phrase, field);
        text_char(&builder->phrase, ' ');
    }
}

static void quote_field_type(DiffBuilder *builder, const FieldLayout *field, const char *after) {
    phrase_quote(&builder->phrase, spell_field_type(field, &builder->scratch));
    builder->scratch.length = 0;
    text_put(&builder->phrase, after);
}

// Leaves the phrase empty if the type has not changed.
static void describe_type_change(DiffBuilder *builder, const TypeLayout *was,
                                 const TypeLayout *is) {
    uint32_t next = 0; // where the next old field is expected among the new ones
    bool reordered = false;
    for (uint32_t i = 0; i < was->field_count; i++) {
        const FieldLayout *old = &was->fields[i];
        const FieldLayout *new = type_layout_field(is, old->name, next);
        if (!new) {
            begin_change(builder, is, old->name);
            text_put(&builder->phrase, "removed");
            continue;
        }
        if (!same_field_type(old, new)) {
            begin_change(builder, is, old->name);
            quote_field_type(builder, old, " -> ");
            quote_field_type(builder, new, "");
        }
        reordered |= (uint32_t)(new - is->fields) < next;
        next = (uint32_t)(new - is->fields) + 1;
    }
    for (uint32_t i = 0; i < is->field_count; i++) {
        if (!type_layout_field(was, is->fields[i].name, i)) {
            begin_change(builder, is, is->fields[i].name);
            quote_field_type(builder, &is->fields[i], " added");
        }
    }
    if (reordered && builder->phrase.length == 0) { // otherwise it goes without saying
        begin_change(builder, is, NULL);
        text_put(&builder->phrase, "fields reordered");
    }
    if (was->built_in != is->built_in) {
        begin_change(builder, is, NULL);
        text_put(&builder->phrase, is->built_in ? "now the built-in one" : "now the scene's own");
    }
}

// A type that only one side has comes or goes with a component or a field, which is told instead.
static void compare_types(DiffBuilder *builder) {
    const TypeTable *new = &side_snapshot(builder, NEW)->types;
    for (uint32_t i = 0; i < new->count; i++) {
        const TypeLayout *is = &new->types[i];
        const TypeLayout *was = type_table_find(&side_snapshot(builder, OLD)->types, is->name);
        if (was) {
            describe_type_change(builder, was, is);
        }
        if (builder->phrase.length == 0) {
            continue;
        }
        const char *fields[2];
        for (Side side = OLD; side <= NEW; side++) {
            type_layout_add_fields_json(side == OLD ? was : is, &builder->scratch);
            fields[side] = diff_keep_text(builder, &builder->scratch);
        }
        Cause *cause =
            cause_at(builder, add_setting_cause(builder, CAUSE_TYPE, fields[OLD], fields[NEW]));
        cause->field = arena_string(builder->result, is->name);
        cause->entities = is->entities;
    }
}

// ---- Parts

static bool is_known_part(const char *kind) {
    return memcmp(kind, PART_TYPES, 4) == 0 || memcmp(kind, PART_SECTION, 4) == 0 ||
           memcmp(kind, PART_NAMES, 4) == 0 || memcmp(kind, PART_ASSETS, 4) == 0;
}

// A later release may write parts that this one skips. Only their checksums can be compared.
static void compare_unknown_parts(DiffBuilder *builder) {
    Map digests[] = {{.heap = builder->heap}, {.heap = builder->heap}}; // by kind
    Indices kinds = {0};
    for (Side side = OLD; side <= NEW; side++) {
        const bake_blob_header *header = side_snapshot(builder, side)->blob.header;
        const bake_part *parts = BLOB_AT(bake_part, header, sizeof *header);
        for (uint32_t i = 0; i < header->part_count; i++) {
            uint32_t kind = 0;
            memcpy(&kind, parts[i].kind, sizeof kind);
            if (is_known_part(parts[i].kind)) {
                continue;
            }
            if (!map_find(&digests[OLD], kind) && !map_find(&digests[NEW], kind)) {
                array_push(builder->heap, &kinds, kind);
            }
            uint64_t *digest = &map_insert(&digests[side], kind, NULL)->index;
            *digest = hash_bytes(&parts[i].checksum, sizeof parts[i].checksum, *digest);
        }
    }
    for (size_t i = 0; i < kinds.count; i++) {
        const MapValue *was = map_find(&digests[OLD], kinds.items[i]);
        const MapValue *is = map_find(&digests[NEW], kinds.items[i]);
        if (!was || !is || was->index != is->index) {
            const char *kind = arena_text(builder->result, (const char *)&kinds.items[i], 4);
            text_put(&builder->phrase, "Part ");
            phrase_quote(&builder->phrase, kind);
            text_format(&builder->phrase, " %s, which this release cannot read",
                        !was  ? "added"
                        : !is ? "removed"
                              : "changed");
            cause_at(builder, diff_add_cause(builder, CAUSE_PART, true))->field = kind;
        }
    }
}

// The first section whose bounds differ, or null. A MeshCollider's model can change them alone.
static const bake_section *find_changed_bounds(const DiffBuilder *builder) {
    const bake_blob *old = &side_snapshot(builder, OLD)->blob;
    const bake_blob *new = &side_snapshot(builder, NEW)->blob;
    for (uint32_t i = 0; i < MIN(old->section_count, new->section_count); i++) {
        const bake_section *was = bake_blob_section(old, i);
        const bake_section *is = bake_blob_section(new, i);
        for (size_t axis = 0; axis < 3; axis++) {
            if (was->bounds_min[axis] != is->bounds_min[axis] ||
                was->bounds_max[axis] != is->bounds_max[axis]) {
                return is;
            }
        }
    }
    return NULL;
}

void compare_derived_parts(DiffBuilder *builder) {
    bool is_told = count_sides(builder, SNAPSHOT_EMPTY);
    for (size_t i = 0; i < builder->causes.count; i++) {
        is_told |= builder->causes.items[i].cause.baked;
    }
    if (is_told) {
        return;
    }
    builder->pair[OLD] = builder->pair[NEW] = NONE;
    if (side_snapshot(builder, OLD)->assets != side_snapshot(builder, NEW)->assets) {
        text_put(&builder->phrase, "The list of assets changed");
        cause_at(builder, diff_add_cause(builder, CAUSE_PART, true))->field = PART_ASSETS;
    }
    bool has_exact_bounds = both_have_blobs(builder) && side_snapshot(builder, NEW)->assets &&
                            builder->options.tolerance == 0;
    const bake_section *section = has_exact_bounds ? find_changed_bounds(builder) : NULL;
    if (section) {
        text_put(&builder->phrase, "The bounds of ");
        section_add_name(section->id, &builder->phrase);
        text_put(&builder->phrase, " changed");
        cause_at(builder, diff_add_cause(builder, CAUSE_PART, true))->field = PART_SECTION;
    }
}

uint32_t compare_whole(DiffBuilder *builder) {
    if (count_sides(builder, SNAPSHOT_EMPTY)) {
        return NONE;
    }
    uint32_t rules = compare_rules(builder);
    compare_editions(builder);
    if (count_sides(builder, SNAPSHOT_SCENE) == 2) {
        compare_targets(builder);
    }
    if (both_have_types(builder)) {
        compare_tolerances(builder);
        compare_types(builder);
    }
    if (both_have_blobs(builder)) {
        compare_unknown_parts(builder);
    }
    return rules;
}
