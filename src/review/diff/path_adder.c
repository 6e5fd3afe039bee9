#include "review/diff/path_adder.h"

#include "blob/format.h"

void path_adder_set(PathAdder *adder, const char *path) {
    uint64_t key = 0;
    adder->is_too_deep = true;
    for (adder->depth = 0; adder->is_too_deep && adder->depth < COUNT_OF(adder->steps); path++) {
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
