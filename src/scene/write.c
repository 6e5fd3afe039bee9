// Writes a document as a scene file, with one object on each line.
#include "scene/document.h"
#include "json/print.h"

enum { DEEPEST_INDENT = 32 };

typedef struct SceneWriter {
    Text text;
    Sink sink;
    bool failed;
} SceneWriter;

static void put_line_break(SceneWriter *writer, uint32_t depth) {
    text_format(&writer->text, "\n%*s", (int)MIN(depth, DEEPEST_INDENT) * 2, "");
    writer->failed |= !text_spill(&writer->text, writer->sink);
}

static void put_key(Text *text, const char *key, bool *first) {
    text_format(text, "%s\"%s\": ", *first ? "" : ", ", key);
    *first = false;
}

static void put_string(Text *text, const Str *string) {
    json_string(text, string->text, string->length);
}

static void put_word(Text *text, const char *key, const Str *word, bool *first) {
    if (word) {
        put_key(text, key, first);
        put_string(text, word);
    }
}

static void put_numbers(Text *text, const char *key, const double *numbers, size_t count,
                        bool *first) {
    put_key(text, key, first);
    for (size_t i = 0; i < count; i++) {
        text_put(text, i ? ", " : "[");
        json_double(text, numbers[i]);
    }
    text_char(text, ']');
}

// A default value is left out, unless the node is a patch and the value replaces a prefab's.
static void put_pose(Text *text, const Node *node, bool is_patch, bool *first) {
    const Mat3 *m = node_extra(node)->matrix;
    Vec3 position = node->position;
    Quat rotation = node->rotation;
    Vec3 scale = node_scale(node);
    unsigned forced = is_patch ? node->given : 0;
    if (m) {
        double matrix[] = {m->x.x, m->x.y, m->x.z, 0, m->y.x,     m->y.y,     m->y.z,     0,
                           m->z.x, m->z.y, m->z.z, 0, position.x, position.y, position.z, 1};
        put_numbers(text, "matrix", matrix, 16, first);
        return;
    }
    if (vec3_reach(position) != 0 || (forced & GIVEN_POSITION)) {
        put_numbers(text, "position", (double[]){position.x, position.y, position.z}, 3, first);
    }
    if (rotation.x != 0 || rotation.y != 0 || rotation.z != 0 || rotation.w != 1 ||
        (forced & GIVEN_ROTATION)) {
        put_numbers(text, "rotation", (double[]){rotation.x, rotation.y, rotation.z, rotation.w}, 4,
                    first);
    }
    if (node->scale || (forced & GIVEN_SCALE)) {
        put_numbers(text, "scale", (double[]){scale.x, scale.y, scale.z}, 3, first);
    }
}

static void put_settings(Text *text, const Node *node, bool is_patch, bool *first) {
    unsigned forced = is_patch ? node->given : 0;
    if (node->given & GIVEN_USAGE) {
        put_key(text, "usage", first);
        usage_add_json(text, node->usage);
    }
    if (node->is_static || (forced & GIVEN_STATIC)) {
        put_key(text, "static", first);
        text_put(text, node->is_static ? "true" : "false");
    }
    if (node->inactive || (forced & GIVEN_ACTIVE)) {
        put_key(text, "active", first);
        text_put(text, node->inactive ? "false" : "true");
    }
    if (node->given & GIVEN_SECTION) {
        put_key(text, "section", first);
        text_unsigned(text, node_extra(node)->section);
    }
    if (node->component_count) {
        Value components =
            value_from_items(VALUE_OBJECT, node->components, node->component_count, node->place);
        put_key(text, "components", first);
        json_value(text, &components);
    }
    if (node_extra(node)->properties) {
        put_key(text, "properties", first);
        json_value(text, node->extra->properties);
    }
}

static void put_node(SceneWriter *writer, const Node *node, bool is_override, uint32_t depth);

static void put_children(SceneWriter *writer, const Node *node, uint32_t depth) {
    text_char(&writer->text, '[');
    for (uint32_t i = 0; i < node->child_count && !writer->failed; i++) {
        text_put(&writer->text, i ? "," : "");
        put_line_break(writer, depth + 1);
        put_node(writer, node->children[i], false, depth + 1);
    }
    put_line_break(writer, depth);
    text_char(&writer->text, ']');
}

static void put_member(SceneWriter *writer, size_t index, const Str *key, const Node *node,
                       bool is_override, uint32_t depth) {
    text_put(&writer->text, index ? "," : "{");
    put_line_break(writer, depth);
    put_string(&writer->text, key);
    text_put(&writer->text, node ? ": " : ": null");
    if (node) {
        put_node(writer, node, is_override, depth);
    }
}

static void put_node(SceneWriter *writer, const Node *node, bool is_override, uint32_t depth) {
    Text *text = &writer->text;
    const NodeExtra *extra = node_extra(node);
    const Str *prefab = extra->expansion == EXPANSION_PENDING ? extra->prefab : NULL;
    bool is_patch = is_override || prefab || extra->file;
    bool first = true;
    text_char(text, '{');
    put_word(text, "name", node->name, &first);
    put_word(text, "id", extra->id, &first);
    put_word(text, "prefab", prefab, &first);
    put_word(text, "file", extra->file, &first);
    if (extra->exported) {
        put_key(text, "export", &first);
        text_put(text, "true");
    }
    put_pose(text, node, is_patch, &first);
    put_settings(text, node, is_patch, &first);
    if (extra->override_count) {
        put_key(text, "overrides", &first);
        for (uint32_t i = 0; i < extra->override_count; i++) {
            put_member(writer, i, extra->overrides[i].target, extra->overrides[i].patch, true,
                       depth + 1);
        }
        text_char(text, '}');
    }
    if (node->child_count) {
        put_key(text, "children", &first);
        put_children(writer, node, depth);
    }
    text_char(text, '}');
}

bool document_write(const Document *document, Heap *heap, Sink sink) {
    static const char *const definition_keys[] = {"include", "types",   "bakers",    "systems",
                                                  "checks",  "targets", "streaming", "profiles"};
    const Value *definitions[] = {document->include,   document->types,   document->bakers,
                                  document->systems,   document->checks,  document->targets,
                                  document->streaming, document->profiles};
    SceneWriter writer = {.text.heap = heap, .sink = sink};
    Text *text = &writer.text;
    text_format(text, "{\n  \"version\": %d", SCENE_VERSION);
    if (document->edition) {
        text_format(text, ",\n  \"edition\": %u", document->edition);
    }
    if (document->name) {
        text_put(text, ",\n  \"name\": ");
        put_string(text, document->name);
    }
    if (document->has_rules) {
        text_format(text, ",\n  \"rules\": \"%s\"", rules_names[document->rules]);
    }
    for (size_t i = 0; i < COUNT_OF(definitions); i++) {
        if (definitions[i]) {
            text_format(text, ",\n  \"%s\": ", definition_keys[i]);
            json_value(text, definitions[i]);
        }
    }
    text_put(text, document->prefabs.count ? ",\n  \"prefabs\": " : "");
    for (size_t i = 0; i < document->prefabs.count; i++) {
        put_member(&writer, i, document->prefabs.items[i].name, document->prefabs.items[i].root,
                   false, 2);
    }
    text_put(text, document->prefabs.count ? "\n  },\n  \"objects\": " : ",\n  \"objects\": ");
    put_children(&writer, document->top, 1);
    text_put(text, "\n}\n");
    bool written = !writer.failed && text_flush(text, sink);
    text_free(text);
    return written;
}
