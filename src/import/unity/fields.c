// Serialised fields as values.
#include <inttypes.h>

#include "import/unity/importer.h"
#include "json/expect.h"

// What every MonoBehaviour has, whatever its script.
static const char *const engine_keys[] = {"m_ObjectHideFlags",
                                          "m_CorrespondingSourceObject",
                                          "m_PrefabParentObject",
                                          "m_PrefabInstance",
                                          "m_PrefabInternal",
                                          "m_PrefabAsset",
                                          "m_GameObject",
                                          "m_Enabled",
                                          "m_EditorHideFlags",
                                          "m_Script",
                                          "m_Name",
                                          "m_EditorClassIdentifier"};

static Value string_at(Importer *importer, const char *text, Place place) {
    return value_from_string(intern_text(importer->worker.interner, text), place);
}

// Up to Unity 5, a fraction is written without its zero: `-.5`.
static const char *with_leading_zero(Importer *importer, const char *text) {
    int sign = *text == '-';
    return text[sign] == '.' ? arena_format(importer->scratch, "%.*s0%s", sign, text, text + sign)
                             : text;
}

// Text that no number prints as, such as `007`, `1.50` or a run of hex, stays text. It loses
// nothing by that, since a numeric field takes a number in quotes.
static bool spells_number(Importer *importer, const Yaml *scalar, Value *number) {
    Decimal decimal;
    const char *text = with_leading_zero(importer, scalar->text);
    if (scalar->quoted || !decimal_scan(text, &decimal) || *decimal.end) {
        return false;
    }
    const char *exponent = strpbrk(text, "eE");
    bool is_padded =
        text == scalar->text && strchr(text, '.') && (exponent ? exponent : decimal.end)[-1] == '0';
    // `64000000` is also how a list of just 100 is written.
    bool may_be_packed = scalar->count % 8 == 0 && strspn(text, "0123456789") == scalar->count &&
                         strcmp(decimal.end - 2, "00") == 0;
    *number = value_from_decimal(&decimal, scalar->place);
    return !is_padded && !may_be_packed && !(exponent && is_digit(exponent[1])) &&
           (number->kind == VALUE_INTEGER || (strpbrk(text, ".eE") && isfinite(number->real)));
}

Value scalar_convert(Importer *importer, const Yaml *scalar) {
    Value number;
    if (strlen(scalar->text) < scalar->count) {
        importer_omit(importer, scalar->place, "text after a NUL in a script's field",
                      "a scene's text cannot hold U+0000");
    }
    return spells_number(importer, scalar, &number)
               ? number
               : string_at(importer, scalar->text, scalar->place);
}

static Value dead_link(Importer *importer, Place place) {
    importer_omit(importer, place, "references to objects that are gone", "they become null");
    return (Value){.place = place};
}

static Value prefab_reference(Importer *importer, Asset *asset, int64_t id, Place place) {
    if (!linked_expand(importer, asset, place)) {
        return (Value){.place = place};
    }
    const ExpandedRecord *root = asset->as_definition->roots.first;
    ExpandedRecord *target = instance_find(asset->as_definition, id);
    const ExpandedRecord *object = id == WHOLE_PREFAB ? root : game_object_of(target);
    if (!object || !object->parts->id || (target && target->removed)) {
        return dead_link(importer, place);
    }
    Text text = {.heap = importer->scratch->heap};
    text_char(&text, MARK_PREFAB);
    path_add_name(&text, asset->path->text, asset->path->length);
    if (object != root) {
        text_format(&text, "/#%s", object->parts->id->text);
    }
    Value value = string_at(importer, text_string(&text), place);
    text_free(&text);
    return value;
}

static Value asset_name(Importer *importer, const char *path, int64_t id, Place place) {
    Value name =
        string_at(importer, arena_format(importer->scratch, "%s#%" PRId64, path, id), place);
    name.names_asset = true;
    return name;
}

UnityInstance *instance_where_written(UnityInstance *instance, Place place) {
    while (instance->outer &&
           (!instance->file->source || instance->file->source->number != place.source)) {
        instance = instance->outer;
    }
    return instance;
}

ExpandedRecord *link_local_target(UnityInstance *instance, int64_t id, Place place) {
    instance = instance_where_written(instance, place);
    return map_find(&instance->file->by_id, (uint64_t)id) ? instance_find(instance, id) : NULL;
}

static Value local_reference(Importer *importer, UnityInstance *instance, int64_t id, Place place) {
    ExpandedRecord *target = link_local_target(instance, id, place);
    importer->unshareable++;
    if (target && target->record->kind == RECORD_OTHER) {
        const Str *path = target->instance->file->path;
        return asset_name(importer, path ? path->text : "", target->record->id, place);
    }
    const ExpandedRecord *object = game_object_of(target);
    if (!target || target->removed || !object || !object->parts->id) {
        return dead_link(importer, place);
    }
    return string_at(importer, arena_format(importer->scratch, "#%s", object->parts->id->text),
                     place);
}

Value link_convert(Importer *importer, const ExpandedRecord *holder, const Yaml *value) {
    Link link;
    if (!yaml_link(value, &link) || link.id == 0) {
        return (Value){.place = value->place};
    }
    if (!link.guid) {
        return local_reference(importer, holder->instance, link.id, value->place);
    }
    Asset *asset = asset_find(importer, link.guid);
    if (holder->record->class_id == CLASS_MONO_BEHAVIOUR && asset_is_prefab(importer, asset)) {
        return prefab_reference(importer, asset, link.id, value->place);
    }
    return asset_name(importer, asset->path ? asset->path->text : link.guid, link.id, value->place);
}

bool is_engine_field(const char *key) {
    for (size_t i = 0; key[0] == 'm' && key[1] == '_' && i < COUNT_OF(engine_keys); i++) {
        if (key[2] == engine_keys[i][2] && strcmp(key, engine_keys[i]) == 0) {
            return true;
        }
    }
    return false;
}

static bool is_engine_key(const char *key, bool at_top) {
    return (at_top && is_engine_field(key)) ||
           (key[0] == 's' && strcmp(key, "serializedVersion") == 0);
}

static bool is_bulk(const ExpandedRecord *component, const Yaml *field) {
    return field->kind != SHAPE_TEXT && class_is_bulky(component->record->class_id);
}

// A script and its base class may each have a private field of one name.
static bool is_repeat(const Value *earlier, uint32_t count, const Str *key, Map *seen) {
    enum { FEW = 64 };
    for (uint32_t i = 0; i < MIN(count, FEW); i++) {
        if (earlier[i].key == key) {
            return true;
        }
    }
    return count >= FEW && map_insert(seen, key->id, NULL)->index++;
}

static Value convert(Importer *importer, const ExpandedRecord *script, const Yaml *value,
                     uint32_t depth);

static bool is_left_out(const ExpandedRecord *script, const Yaml *item, uint32_t depth) {
    return item->key && (is_engine_key(item->key, depth == 0) || is_bulk(script, item));
}

static Value convert_items(Importer *importer, const ExpandedRecord *script, const Yaml *value,
                           uint32_t depth) {
    bool is_list = value->kind == SHAPE_LIST;
    uint32_t length = is_list ? property_list_length(value) : value->count;
    if (value->kind == SHAPE_ABSENT ||
        !importer_take_values(importer, depth < MAX_YAML_DEPTH ? length : UINT64_MAX,
                              value->place)) {
        return (Value){.place = value->place};
    }
    // The engine's own fields come first, and are often the greater part.
    uint32_t first = 0;
    while (!is_list && first < length && is_left_out(script, &value->items[first], depth)) {
        first++;
    }
    Value *items = NEW_ARRAY(importer->worker.arena, Value, length - first);
    uint32_t count = 0;
    Map seen = {.heap = importer->scratch->heap};
    for (uint32_t i = first; i < length; i++) {
        const Yaml *item = is_list ? property_list_item(value, i) : &value->items[i];
        if (is_left_out(script, item, depth)) {
            continue;
        }
        const Str *key = item->key ? intern_text(importer->worker.interner, item->key) : NULL;
        if (key && is_repeat(items, count, key, &seen)) {
            importer_omit(importer, item->place, "repeats of a script's field",
                          "the first is taken");
            continue;
        }
        items[count] = value_with_key(key, convert(importer, script, item, depth + 1));
        items[count++].key_gap = item->key_gap;
    }
    map_clear(&seen);
    return value_from_items(value->kind == SHAPE_MAP ? VALUE_OBJECT : VALUE_ARRAY, items, count,
                            value->place);
}

static Value convert(Importer *importer, const ExpandedRecord *script, const Yaml *value,
                     uint32_t depth) {
    Link link;
    if (value->kind == SHAPE_TEXT) {
        return scalar_convert(importer, value);
    }
    if (depth && yaml_link(value, &link)) {
        return link_convert(importer, script, value);
    }
    // Instances share a whole script, or else the fields at its top that they have in common.
    if (depth > 1 || !value->count || !script->instance->outer) {
        return convert_items(importer, script, value, depth);
    }
    const Value *known = reuse_find(importer, (uintptr_t)value->items);
    if (known) {
        return *known;
    }
    ConversionStart start = reuse_start(importer);
    Value converted = convert_items(importer, script, value, depth);
    Value *kept = reuse_keep(importer, &start, (uintptr_t)value->items, sizeof *kept);
    if (kept) {
        *kept = converted;
    }
    return converted;
}

Value fields_convert(Importer *importer, const ExpandedRecord *script) {
    Value fields = convert(importer, script, script->fields, 0);
    fields.place = script->record->place;
    return fields;
}

static uint64_t count_values(const Yaml *value, uint32_t depth, Map *counted);

static uint64_t count_list_values(const Yaml *list, uint32_t depth, Map *counted) {
    const MapValue *known = map_find(counted, (uintptr_t)list->items);
    if (known) {
        return known->index;
    }
    uint32_t stored = property_list_stored(list);
    uint32_t length = property_list_length(list);
    uint64_t count = length;
    for (uint32_t i = 0; i < stored; i++) {
        count += count_values(&list->items[i], depth + 1, counted);
    }
    if (length > stored) {
        count +=
            (length - stored) * count_values(property_list_item(list, stored), depth + 1, counted);
    }
    map_insert(counted, (uintptr_t)list->items, NULL)->index = count;
    return count;
}

// It stops just past the limit, so that products of sizes cannot overflow.
static uint64_t count_values(const Yaml *value, uint32_t depth, Map *counted) {
    enum { MOST_MEMBERS = 256 }; // looked into, since finding a repeated key is a search
    Link link;
    uint64_t count = 0;
    if (value->kind == SHAPE_LIST && value->count) {
        count = count_list_values(value, depth, counted);
    } else if (value->kind == SHAPE_MAP && !(depth && yaml_link(value, &link))) {
        count = value->count;
        for (uint32_t i = 0; i < MIN(value->count, MOST_MEMBERS); i++) {
            const Yaml *member = &value->items[i];
            if (member->kind != SHAPE_TEXT && !is_engine_key(member->key, depth == 0) &&
                yaml_get(value, member->key) == member) {
                count += count_values(member, depth + 1, counted);
            }
        }
    }
    return MIN(count, MAX_UNITY_VALUES + 1);
}

uint64_t fields_count_values(const Yaml *fields, Map *counted) {
    return count_values(fields, 0, counted);
}

static void read_number(Importer *importer, const Yaml *value, const char *what, double *result) {
    Decimal decimal;
    const char *text = with_leading_zero(importer, yaml_text(value));
    if (decimal_scan(text, &decimal) && !*decimal.end && isfinite(decimal_to_double(&decimal))) {
        *result = decimal_to_double(&decimal) + 0.0;
        return;
    }
    Value refused = value->kind == SHAPE_TEXT
                        ? string_at(importer, text, value->place)
                        : value_from_items(value->kind == SHAPE_LIST ? VALUE_ARRAY : VALUE_OBJECT,
                                           NULL, 0, value->place);
    expect_number(&refused, what, result, importer->worker.diags);
}

void field_number(Importer *importer, const Yaml *value, double *result) {
    if (value) {
        read_number(importer, value, value->key, result);
    }
}

void field_vector(Importer *importer, const Yaml *value, const char *axes, double *result) {
    for (size_t i = 0; value && axes[i]; i++) {
        const Yaml *part = yaml_get_sized(value, (char[]){axes[i], '\0'}, 1);
        if (part) {
            read_number(importer, part, value->key, &result[i]);
        } else if (value->kind != SHAPE_MAP || !value->is_edited) { // overrides may give only some
            diag_add(importer->worker.diags, CODE_BAD_UNITY, value->place, "%s has no %c",
                     value->key, axes[i])
                ->hint = "was the file merged or edited by hand?";
            return;
        }
    }
}

bool field_flag(Importer *importer, const Yaml *value, bool fallback) {
    double number = fallback;
    field_number(importer, value, &number);
    return number != 0;
}
