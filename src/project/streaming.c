#include "project/streaming.h"

#include "json/expect.h"

static double read_cell_size(const Value *streaming, Diags *diags) {
    static const char *const keys[] = {"cell", NULL};
    const Value *cell = NULL;
    double size = 0;
    if (expect_keys(streaming, "\"streaming\"", keys, &cell, diags) &&
        expect_present(cell, streaming, "\"streaming\"", "cell", diags) &&
        expect_number(cell, "\"cell\"", &size, diags) && size <= 0) {
        diag_add(diags, CODE_OUT_OF_RANGE, cell->place, "\"cell\" must be more than 0")->hint =
            "it is the side of a square, in metres";
    }
    return MAX(size, 0);
}

double streaming_read_cell_size(const Library *library, const Targets *targets, Diags *diags) {
    enum { FROM_DEFINITIONS, FROM_SCENE, FROM_TARGET };
    double chosen = 0;
    int chosen_rank = FROM_DEFINITIONS;
    for (size_t i = 0; i < library->documents.count; i++) {
        const Document *document = library->documents.items[i];
        double size = read_cell_size(document->streaming, diags);
        int rank = document == library->main   ? FROM_SCENE
                   : i >= targets->first_added ? FROM_TARGET
                                               : FROM_DEFINITIONS;
        // A scene that is used as a prefab does not decide how the outer one is streamed.
        bool is_prefab = document != library->main && document->top->child_count;
        if (size > 0 && rank >= chosen_rank && !is_prefab) {
            chosen = size;
            chosen_rank = rank;
        }
    }
    return chosen;
}
