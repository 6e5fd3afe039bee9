#include "unity/same_yaml.h"

#include "import/unity/yaml.h"

static bool are_same(const Yaml *a, const Yaml *b) {
    bool same = a->kind == b->kind && a->count == b->count && a->quoted == b->quoted &&
                a->place.source == b->place.source && a->place.offset == b->place.offset &&
                a->key_gap == b->key_gap && a->key_tag == b->key_tag &&
                (a->key && b->key ? strcmp(a->key, b->key) == 0 : a->key == b->key);
    if (a->kind == SHAPE_TEXT) {
        return same && memcmp(a->text, b->text, (size_t)a->count + 1) == 0;
    }
    for (uint32_t i = 0; same && i < a->count; i++) {
        same = are_same(&a->items[i], &b->items[i]);
    }
    return same;
}

static ScanVerdict compare_at_depth(const Source *source, uint32_t kept_depth, Arena *arena) {
    Yaml scanned;
    Yaml read;
    if (!yaml_scan(yaml_scanner_create(source, arena), 0, source->size, kept_depth, &scanned)) {
        return SCAN_DECLINED;
    }
    return yaml_read(source, 0, source->size, kept_depth, arena, &(Diags){.arena = arena}, &read) &&
                   are_same(&scanned, &read)
               ? SCAN_AGREES
               : SCAN_DIFFERS;
}

ScanVerdict scan_beside_libyaml(const char *text, size_t size) {
    Arena arena = {.heap = heap_create(NULL)};
    Source *source = sources_add_text(&(Sources){.heap = arena.heap}, "body", text, size);
    source->text = source->file.data;
    source->size = size;
    ScanVerdict whole = compare_at_depth(source, MAX_YAML_DEPTH, &arena);
    ScanVerdict top = compare_at_depth(source, BULKY_KEPT_DEPTH, &arena);
    heap_destroy(arena.heap);
    return whole == top ? whole : SCAN_DIFFERS;
}
