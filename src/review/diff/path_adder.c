#include "review/diff/path_adder.h"

#include "blob/format.h"

// Whether the path starts with this step, and goes on after it.
static bool passes_through(const PathAdder *adder, const AdderStep *step, const char *path) {
    return step->item != NONE &&
           strncmp(path, adder->snapshot->items.items[step->item].label, step->length) == 0 &&
           path[step->length] == '/';
}

void path_adder_set(PathAdder *adder, const char *path) {
    uint64_t key = 0;
    size_t shared = 0;
    // The last step is left out: it may end in a backslash, which would escape the slash.
    while (shared + 1 < adder->depth && passes_through(adder, &adder->steps[shared], path)) {
        key = adder->steps[shared].key;
        path += adder->steps[shared++].length + 1;
    }
    adder->is_too_deep = true;
    for (adder->depth = shared; adder->is_too_deep && adder->depth < COUNT_OF(adder->steps);
         path++) {
        AdderStep *step = &adder->steps[adder->depth++];
        size_t length = blob_step_length(path);
        key = blob_key_step(key, path, length);
        if (step->key != key || step->item == NONE) {
            *step = (AdderStep){key, NONE, path, length};
        }
        path += length;
        adder->is_too_deep = *path != '\0';
    }
    map_prefetch(&adder->snapshot->by_path_key, key);
}

uint32_t path_adder_reach(PathAdder *adder) {
    uint32_t item = NONE;
    for (AdderStep *step = adder->steps; step < adder->steps + adder->depth; step++) {
        if (step->item == NONE) {
            step->item =
                snapshot_find_or_add(adder->snapshot, item, step->key, step->text, step->length);
        }
        item = step->item;
    }
    return adder->is_too_deep ? NONE : item;
}
