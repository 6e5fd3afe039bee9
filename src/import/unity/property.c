// Setting the property that an override names, such as `waves.Array.data[2].count`. An instance
// shares its fields with its prefab, and copies only the maps and lists on the way to what changes.
#include "base/hash.h"
#include "import/unity/importer.h"

// The editor cannot show a list anywhere near this long.
enum { LONGEST_LIST = 1 << 22 };

// A short search costs less than an index, and so do a few long ones.
enum { MOST_ITEMS_SEARCHED = 32, MOST_LONG_SEARCHES = 8 };

// What comes before the items of a map or a list that `is_edited`.
typedef struct EditedItems {
    uint64_t edit; // the Importer.edit that may change them; for any later one they are shared
    uint32_t capacity;
    uint32_t long_searches;
    Map *index; // from the hash of a name to the first item that has it; may be null
    Yaml items[];
} EditedItems;

static EditedItems *edited_items(const Yaml *holder) {
    assert(holder->is_edited);
    return (EditedItems *)(void *)((char *)holder->items - offsetof(EditedItems, items));
}

void property_begin_edits(Importer *importer) {
    importer->edit++;
}

bool property_may_change(const Importer *importer, const Yaml *holder) {
    return holder->is_edited && edited_items(holder)->edit == importer->edit;
}

static void reserve_items(Importer *importer, Yaml *holder, uint32_t count) {
    EditedItems header = property_may_change(importer, holder)
                             ? *edited_items(holder)
                             : (EditedItems){.edit = importer->edit};
    if (header.capacity >= MAX(count, 1)) {
        return;
    }
    header.capacity = MAX(MAX(count, 1), header.capacity * 2);
    EditedItems *copy =
        arena_alloc(importer->scratch, sizeof header + header.capacity * sizeof(Yaml));
    *copy = header;
    for (uint32_t i = 0; i < holder->count; i++) {
        copy->items[i] = holder->items[i];
        copy->items[i].is_edited &= holder->is_edited;
    }
    holder->items = copy->items;
    holder->is_edited = true;
}

// A member is named by its key, and an item of a list of managed references by its number.
static const char *name_of_item(const Yaml *holder, const Yaml *item) {
    return holder->kind == SHAPE_MAP ? item->key : yaml_text(yaml_get(item, "rid"));
}

static void index_item(Map *index, const Yaml *holder, uint32_t item) {
    bool added = false;
    MapValue *first =
        map_insert(index, hash_text(name_of_item(holder, &holder->items[item]), 0), &added);
    first->index = added ? item : first->index;
}

// Null while a search is the cheaper way.
static const Map *index_of(Importer *importer, const Yaml *holder) {
    if (holder->count <= MOST_ITEMS_SEARCHED || !property_may_change(importer, holder)) {
        return NULL;
    }
    EditedItems *edited = edited_items(holder);
    if (!edited->index && ++edited->long_searches > MOST_LONG_SEARCHES) {
        edited->index = NEW(importer->scratch, Map);
        edited->index->heap = importer->scratch->heap;
        for (uint32_t i = 0; i < holder->count; i++) {
            index_item(edited->index, holder, i);
        }
    }
    return edited->index;
}

static void drop_index(const Yaml *holder) {
    EditedItems *edited = edited_items(holder);
    if (edited->index) {
        map_clear(edited->index);
        edited->index = NULL;
    }
    edited->long_searches = 0;
}

// The first item of a map or a list with this name. Null if there is none.
static Yaml *find_item(Importer *importer, const Yaml *holder, const char *name) {
    const Map *index = index_of(importer, holder);
    if (index) {
        uint32_t found = map_index(index, hash_text(name, 0));
        return found == NONE ? NULL : &holder->items[found];
    }
    for (uint32_t i = 0; i < yaml_length(holder); i++) {
        if (strcmp(name_of_item(holder, &holder->items[i]), name) == 0) {
            return &holder->items[i];
        }
    }
    return (Yaml *)yaml_get(holder, name);
}

static void reshape(Yaml *value, Shape shape) {
    if (value->kind != shape) {
        *value = (Yaml){.key = value->key,
                        .place = value->place,
                        .key_gap = value->key_gap,
                        .key_tag = value->key_tag,
                        .kind = shape};
    }
}

static Yaml *append(Importer *importer, Yaml *holder, Yaml item) {
    reserve_items(importer, holder, holder->count + 1);
    holder->items[holder->count] = item;
    if (edited_items(holder)->index) {
        index_item(edited_items(holder)->index, holder, holder->count);
    }
    return &holder->items[holder->count++];
}

// A list that has grown ends in a run: an entry with this key, which stands for `count` copies of
// the value at its `items`. So a size costs no memory until the list is converted.
static const char run_key[] = "repeats";

// Null if the list does not end in a run.
static Yaml *run_of(const Yaml *list) {
    uint32_t count = yaml_length(list);
    return count && list->items[count - 1].key == run_key ? &list->items[count - 1] : NULL;
}

uint32_t property_list_stored(const Yaml *list) {
    return yaml_length(list) - (run_of(list) != NULL);
}

uint32_t property_list_length(const Yaml *list) {
    const Yaml *run = run_of(list);
    return property_list_stored(list) + (run ? run->count : 0);
}

const Yaml *property_list_item(const Yaml *list, uint32_t index) {
    assert(index < property_list_length(list));
    return index < property_list_stored(list) ? &list->items[index] : run_of(list)->items;
}

// Gives each of the first `count` items an entry of its own, so that it can be changed.
static void store_items(Importer *importer, Yaml *list, uint32_t count) {
    assert(property_may_change(importer, list) && count <= property_list_length(list));
    if (count <= property_list_stored(list)) {
        return;
    }
    Yaml run = list->items[--list->count];
    reserve_items(importer, list, count + 1);
    for (; list->count < count; run.count--) {
        list->items[list->count++] = *run.items;
    }
    if (run.count) {
        list->items[list->count++] = run;
    }
}

// A member that may be changed. It is added if it is absent: the script may have gained the field
// since the prefab was saved.
static Yaml *edit_member(Importer *importer, Yaml *map, const char *key, Place place) {
    reshape(map, SHAPE_MAP);
    reserve_items(importer, map, map->count);
    Yaml *member = find_item(importer, map, key);
    return member ? member : append(importer, map, yaml_with_key(key, (Yaml){.place = place}));
}

static Yaml text_at(const char *text, Place place) {
    return (Yaml){
        .kind = SHAPE_TEXT, .text = text, .count = (uint32_t)strlen(text), .place = place};
}

static uint32_t hex_byte(const char *digits) {
    return (uint32_t)hex_read(digits, 2);
}

// Unity writes a list of whole numbers or booleans as little-endian hex, and does not say which.
static void unpack(Importer *importer, Yaml *value) {
    const char *digits = value->text;
    uint32_t size = value->count / 2;
    bool all_flags = true;
    bool all_small = true;
    for (size_t i = 0; i < size; i++) {
        all_flags &= hex_byte(digits + 2 * i) <= 1;
        all_small &= i % 4 == 0 || hex_byte(digits + 2 * i) == 0;
    }
    uint32_t width = size % 4 || (all_flags && !all_small) ? 1 : 4;
    reshape(value, SHAPE_LIST);
    for (size_t at = 0; at < size; at += width) {
        uint32_t bits = 0;
        for (size_t i = 0; i < width; i++) {
            bits |= hex_byte(digits + 2 * (at + i)) << 8 * i;
        }
        append(importer, value,
               text_at(arena_format(importer->scratch, "%d", (int32_t)bits), value->place));
    }
}

// Makes a list, or the hex for one, ready to be changed. False if the value is neither.
static bool edit_list(Importer *importer, Yaml *value) {
    if (value->kind == SHAPE_TEXT && value->count % 2 == 0 &&
        strspn(value->text, "0123456789abcdef") == value->count) {
        unpack(importer, value);
    }
    if (value->kind == SHAPE_LIST) {
        reserve_items(importer, value, value->count);
        drop_index(value); // an item's number may change
    }
    return value->kind == SHAPE_LIST;
}

// As in the editor, a list grows by repeating its last item.
static bool resize(Importer *importer, Yaml *list, const Yaml *size) {
    int64_t count = yaml_integer_or(size, -1);
    if (list->kind == SHAPE_ABSENT) {
        reshape(list, SHAPE_LIST);
    }
    if (count < 0 || !edit_list(importer, list)) {
        return false;
    }
    if (!importer_take_values(importer, count > LONGEST_LIST ? UINT64_MAX : (uint64_t)count,
                              size->place)) {
        return true;
    }
    uint32_t stored = property_list_stored(list);
    if (count <= stored) {
        list->count = (uint32_t)count;
    } else if (run_of(list)) {
        run_of(list)->count = (uint32_t)count - stored;
    } else {
        Yaml repeated = {.place = size->place};
        if (stored) {
            list->items[stored - 1].is_edited = false; // what it holds is shared from now on
            repeated = list->items[stored - 1];
        }
        append(importer, list,
               (Yaml){.key = run_key,
                      .items = arena_copy(importer->scratch, &repeated, sizeof repeated),
                      .count = (uint32_t)count - stored});
    }
    return true;
}

// A [SerializeReference] object is kept apart from the field that holds its number.
static Yaml *edit_managed(Importer *importer, Yaml *fields, const char *number, Place place) {
    Yaml *list =
        edit_member(importer, edit_member(importer, fields, "references", place), "RefIds", place);
    reshape(list, SHAPE_LIST);
    reserve_items(importer, list, list->count);
    store_items(importer, list, property_list_length(list));
    Yaml *found = find_item(importer, list, number);
    if (found) {
        return found;
    }
    Yaml entry = {.place = place};
    *edit_member(importer, &entry, "rid", place) = yaml_with_key("rid", text_at(number, place));
    return append(importer, list, entry);
}

static const char *managed_number(const Yaml *value) {
    return value->kind == SHAPE_MAP && value->count == 1 && yaml_get(value, "rid")
               ? yaml_text(value->items)
               : NULL;
}

static bool skip(const char **path, const char *prefix) {
    bool found = strncmp(*path, prefix, strlen(prefix)) == 0;
    *path += found ? strlen(prefix) : 0;
    return found;
}

// Follows the first step of `*path`. Null if there is no such thing.
static Yaml *step(Importer *importer, Yaml *fields, Yaml *at, const char **path, Place place) {
    int64_t index = 0;
    if (skip(path, "Array.data[")) {
        *path = scan_integer(*path, &index);
        if (!*path || !skip(path, "]") || !edit_list(importer, at) || index < 0 ||
            index >= property_list_length(at)) {
            return NULL;
        }
        store_items(importer, at, (uint32_t)index + 1);
        return &at->items[index];
    }
    bool is_managed = at == fields && skip(path, "managedReferences[");
    size_t length = strcspn(*path, is_managed ? "]" : ".");
    const char *name = arena_text(importer->scratch, *path, length);
    *path += length;
    if (is_managed) {
        skip(path, "]");
        return edit_member(importer, edit_managed(importer, fields, name, place),
                           **path ? "data" : "type", place);
    }
    if (managed_number(at) && strcmp(name, "rid") != 0) {
        at = edit_member(importer, edit_managed(importer, fields, managed_number(at), place),
                         "data", place);
    }
    bool lacks_list =
        strstr(*path, ".Array.data[") && !(at->kind == SHAPE_MAP && find_item(importer, at, name));
    return lacks_list || at->kind == SHAPE_LIST || (at->kind == SHAPE_TEXT && at->count)
               ? NULL
               : edit_member(importer, at, name, place);
}

// An override has both a value and a reference, and only the field tells which is meant.
static void assign(Importer *importer, Yaml *field, const Yaml *override) {
    const Yaml *value = yaml_get(override, "value");
    const Yaml *reference = yaml_get(override, "objectReference");
    Link link;
    if (managed_number(field)) {
        field = edit_member(importer, field, "rid", override->place);
    }
    bool is_blank = !*yaml_text(value);
    bool is_link = yaml_link_id(reference) || (is_blank && yaml_link(field, &link)) ||
                   (is_blank && field->kind == SHAPE_ABSENT);
    const Yaml *chosen = (is_link && reference) || !value ? reference : value;
    Yaml changed = chosen ? *chosen : *field;
    changed.key = field->key;
    changed.key_tag = field->key_tag;
    changed.key_gap = 0;
    *field = changed;
}

bool property_set(Importer *importer, Yaml *fields, const Yaml *override) {
    const Yaml *property = yaml_get(override, "propertyPath");
    Place place = property->place;
    const char *path = yaml_text(property);
    Yaml *at = fields;
    for (uint32_t depth = 0; at && *path; depth++) {
        if (strcmp(path, "Array.size") == 0) {
            return resize(importer, at, yaml_get(override, "value"));
        }
        at = depth < MAX_YAML_DEPTH / 2 ? step(importer, fields, at, &path, place) : NULL;
        path += at && *path == '.';
    }
    if (at && at != fields) {
        assign(importer, at, override);
    }
    return at && at != fields;
}
