// The instances of a prefab share the fields that they do not override, so they can share what
// those are converted to. Using a result again counts towards the notes and the limit on values,
// just as converting it again would.
#include "import/unity/importer.h"

typedef struct KeptResult {
    void *result;
    uint64_t values;
    const uint32_t *omissions;
    size_t omission_count;
} KeptResult;

ConversionStart reuse_start(const Importer *importer) {
    return (ConversionStart){.diags = importer->worker.diags->list.count,
                             .definitions = importer->definitions.count,
                             .omissions = importer->omission_log.count,
                             .unshareable = importer->unshareable,
                             .values_left = importer->values_left};
}

void *reuse_keep(Importer *importer, const ConversionStart *start, uint64_t key, size_t size) {
    // A diagnostic is either for one instance or made only once, as is loading a prefab.
    if (importer->failed || importer->unshareable != start->unshareable ||
        importer->worker.diags->list.count != start->diags ||
        importer->definitions.count != start->definitions) {
        return NULL;
    }
    Arena *arena = importer->scratch;
    size_t count = importer->omission_log.count - start->omissions;
    KeptResult kept = {.result = arena_alloc(arena, size),
                       .values = start->values_left - importer->values_left,
                       .omission_count = count};
    if (count) {
        kept.omissions = arena_copy(arena, importer->omission_log.items + start->omissions,
                                    count * sizeof *kept.omissions);
    }
    map_insert(&importer->kept_results, key, NULL)->constant =
        arena_copy(arena, &kept, sizeof kept);
    return kept.result;
}

const void *reuse_find(Importer *importer, uint64_t key) {
    const KeptResult *kept = map_pointer(&importer->kept_results, key);
    // At the limit, converting again finds the place to report.
    if (!kept || importer->failed || kept->values > importer->values_left) {
        return NULL;
    }
    importer->values_left -= kept->values;
    for (size_t i = 0; i < kept->omission_count; i++) {
        importer_omit_again(importer, kept->omissions[i]);
    }
    return kept->result;
}
