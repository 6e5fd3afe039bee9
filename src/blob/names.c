// Keys and paths, and checking the part that holds the names.
#include "verify.h"

uint64_t bake_key(const char *name) {
    uint64_t key = 0;
    for (;; name++) {
        size_t length = blob_step_length(name);
        key = blob_key_step(key, name, length);
        name += length;
        if (!*name) {
            return key;
        }
    }
}

// One step of a path as text: a node's name, and then its ordinal if that is above 1.
typedef struct StepSpelling {
    const char *text;
    size_t text_length;
    char suffix[12]; // "#2", at the end of the array
    size_t suffix_length;
} StepSpelling;

static const char *suffix_of(const StepSpelling *step) {
    return step->suffix + sizeof step->suffix - step->suffix_length;
}

static StepSpelling spell_step(const NamesPart *part, const NameNode *node) {
    StepSpelling step = {BLOB_AT(char, part, part->text.offset + node->text), 0, {0}, 0};
    step.text_length = strlen(step.text);
    for (uint32_t rest = node->ordinal > 1 ? node->ordinal : 0; rest; rest /= 10) {
        step.suffix[sizeof step.suffix - ++step.suffix_length] = (char)('0' + rest % 10);
    }
    if (step.suffix_length) {
        step.suffix[sizeof step.suffix - ++step.suffix_length] = '#';
    }
    return step;
}

// A child comes after its parent, so one pass over the nodes follows the whole path.
static bake_entity scan_for_path(const NamesPart *part, const char *path) {
    const NameNode *nodes = BLOB_AT(NameNode, part, part->nodes.offset);
    uint32_t parent = BAKE_NONE;
    size_t length = blob_step_length(path);
    for (uint32_t i = 0; i < part->nodes.count; i++) {
        if (nodes[i].parent != parent) {
            continue;
        }
        StepSpelling step = spell_step(part, &nodes[i]);
        if (step.text_length + step.suffix_length != length ||
            memcmp(path, step.text, step.text_length) != 0 ||
            memcmp(path + step.text_length, suffix_of(&step), step.suffix_length) != 0) {
            continue;
        }
        if (!path[length]) {
            return nodes[i].entity;
        }
        parent = i;
        path += length + 1;
        length = blob_step_length(path);
    }
    return BAKE_NONE;
}

bake_entity bake_blob_find(const bake_blob *blob, const char *name) {
    bake_entity entity = bake_blob_find_key(blob, bake_key(name));
    return entity == BAKE_NONE && blob->names
               ? scan_for_path(BLOB_AT(NamesPart, blob->names, 0), name)
               : entity;
}

// Puts `bytes` in the buffer so that they end at the offset `end`, and returns the offset at which
// they start. Those that would lie at or past `limit` are left out.
static size_t put_before(char *buffer, size_t limit, size_t end, const char *bytes, size_t length) {
    size_t start = end - length;
    if (start < limit) {
        memcpy(buffer + start, bytes, end < limit ? length : limit - start);
    }
    return start;
}

size_t bake_blob_path(const bake_blob *blob, bake_entity entity, char *buffer, size_t size) {
    size_t length = 0;
    size_t limit = size ? size - 1 : 0;
    if (blob->names && entity < blob->header->entity_count) {
        const NamesPart *part = BLOB_AT(NamesPart, blob->names, 0);
        const NameNode *nodes = BLOB_AT(NameNode, part, part->nodes.offset);
        uint32_t leaf = BLOB_AT(uint32_t, part, part->entity_nodes.offset)[entity];
        // Nodes lead from the leaf to the top, so measure the path and then write it backwards.
        for (uint32_t i = leaf; i != BAKE_NONE; i = nodes[i].parent) {
            StepSpelling step = spell_step(part, &nodes[i]);
            length += step.text_length + step.suffix_length + (i != leaf);
        }
        size_t end = length;
        for (uint32_t i = leaf; i != BAKE_NONE; i = nodes[i].parent) {
            StepSpelling step = spell_step(part, &nodes[i]);
            end = put_before(buffer, limit, end, "/", i != leaf);
            end = put_before(buffer, limit, end, suffix_of(&step), step.suffix_length);
            end = put_before(buffer, limit, end, step.text, step.text_length);
        }
    }
    if (size) {
        buffer[length < limit ? length : limit] = '\0';
    }
    return length;
}

bool blob_verify_names(const PartVerifier *verifier) {
    const NamesPart *part = BLOB_AT(NamesPart, verifier->part, 0);
    uint32_t entity_count = verifier->blob->header->entity_count;
    if (!verify_span(verifier, &part->nodes, sizeof(NameNode)) ||
        !verify_span(verifier, &part->entity_nodes, sizeof(uint32_t)) ||
        !verify_text(verifier, &part->text) ||
        !verify_that(verifier,
                     part->entity_nodes.count == entity_count && part->nodes.count < BAKE_NONE,
                     part, "the names are not one for each entity")) {
        return false;
    }
    const NameNode *nodes = BLOB_AT(NameNode, part, part->nodes.offset);
    const uint32_t *entity_nodes = BLOB_AT(uint32_t, part, part->entity_nodes.offset);
    uint32_t named = 0;
    for (uint32_t i = 0; i < part->nodes.count; i++) {
        const NameNode *node = &nodes[i];
        bool sound = (node->parent == BAKE_NONE || node->parent < i) &&
                     node->text < part->text.count && node->ordinal > 0 &&
                     (node->entity == BAKE_NONE ||
                      (node->entity < entity_count && entity_nodes[node->entity] == i));
        if (!verify_that(verifier, sound, node,
                         "a name's parent, text or entity is out of range")) {
            return false;
        }
        named += node->entity != BAKE_NONE;
    }
    return verify_that(verifier, named == entity_count, part, "an entity has no name");
}
