// Adds the blob's sections to the page's data, with the place of each that is a streaming cell.
#include "review/view/shapes.h"
#include "world/cells.h"
#include "json/print.h"

void view_add_sections(View *view) {
    const BakeResult *result = &view->job->result;
    const World *world = result->world;
    Text items = {.heap = view->heap};
    for (uint32_t entity = 0; world->sections && entity < world->count; entity++) {
        uint32_t section = world->sections[entity];
        if (!outcome_in_blob(world->outcomes[entity])) {
            item_index(&items, NONE);
            continue;
        }
        if (result->cell_size > 0 && section & CELL_BIT) {
            text_format(&view->draft, "[%u,%d,%d]", section, cell_x(section), cell_z(section));
        } else {
            text_format(&view->draft, "[%u]", section);
        }
        item_index(&items, view_intern(view));
    }
    view_add_column(view, "sections", &items);
    text_put(&view->members, "\"cellSize\":");
    json_double(&view->members, result->cell_size);
    text_char(&view->members, ',');
}
