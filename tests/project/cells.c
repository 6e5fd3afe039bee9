// Streaming cells.
#include "support/examples.h"

#define CELLS                                                                               \
    "{'edition': 2, 'streaming': {'cell': 10}, 'types': {'Aim': {'usage': ['Renderable'], " \
    "'fields': {'at': 'entity', 'key': 'key'}}}, "
#define CELL_0_0 "2684370944"
#define CELL_2_0 "2684436480"
#define CELL_MINUS_1_2 "2684338178"

static const Example cell_examples[] = {
    {"the cell of the centre",
     CELLS "'objects': [{'name': 'A', 'usage': 1, 'position': [-0.5, 99, 20]},"
           " {'name': 'B', 'components': {'BoxCollider': {'center': [25, 0, 5]}}}]}",
     .facts = {{"A", "section", CELL_MINUS_1_2}, {"B", "section", CELL_2_0}}},
    {"a Parent joins, and a stripped ancestor does not",
     CELLS "'objects': [{'name': 'Ship', 'usage': 2, 'position': [14, 0, 0], 'children': ["
           "  {'name': 'Bow', 'usage': 1, 'position': [16, 0, 0]}]},"
           " {'name': 'Town', 'children': [{'name': 'A', 'usage': 1},"
           "  {'name': 'B', 'usage': 1, 'position': [20, 0, 0]}]}]}",
     .facts = {{"Ship", "section", CELL_2_0},
               {"Ship/Bow", "section", CELL_2_0},
               {"Town/A", "section", CELL_0_0},
               {"Town/B", "section", CELL_2_0}}},
    {"what is always loaded",
     CELLS
     "'prefabs': {'P': {'usage': 1, 'export': true}}, 'objects': [{'name': 'Rules', 'usage': 0},"
     " {'name': 'Sun', 'components': {'Light': {'kind': 'directional'}}},"
     " {'name': 'Wide', 'components': {'BoxCollider': {'size': [1, 1, 21]}}},"
     " {'name': 'Tall', 'components': {'BoxCollider': {'size': [20, 500, 20]}}},"
     " {'name': 'Far', 'usage': 1, 'position': [163840, 0, 0]},"
     " {'name': 'Kept', 'section': 0, 'children': [{'name': 'A', 'usage': 1}]}]}",
     .facts = {{"Rules", "section", "0"},
               {"Sun", "section", "0"},
               {"Wide", "section", "0"},
               {"Tall", "section", CELL_0_0},
               {"Far", "section", "0"},
               {"Kept/A", "section", "0"},
               {"@P", "section", "0"}}},
    {"references from other sections, and what follows from them",
     CELLS "'objects': [{'name': 'C', 'usage': 1, 'position': [21, 0, 0]},"
           " {'name': 'B', 'position': [22, 0, 0], 'components': {'Aim': {'at': 'C'}}},"
           " {'name': 'A', 'components': {'Aim': {'at': 'B', 'key': 'D'}}},"
           " {'name': 'D', 'position': [23, 0, 0], 'components': {'Aim': {'at': 'E'}}},"
           " {'name': 'E', 'usage': 1, 'position': [24, 0, 0]}]}",
     .facts = {{"A", "section", CELL_0_0},
               {"B", "section", "0"},
               {"C", "section", "0"},
               {"D", "section", CELL_2_0},
               {"E", "section", CELL_2_0}}},
    {"a budget for each section",
     CELLS "'checks': {'budgets': {'sectionEntities': 1}}, 'objects': [{'usage': 1}, {'usage': 1},"
           " {'usage': 1, 'position': [20, 0, 0]}]}",
     .diagnostics = "budget", .says = "cell 0, 0"},
    {"a budget in bytes",
     CELLS "'checks': {'budgets': {'sectionBytes': 300}}, 'objects': [{'usage': 1}]}",
     .diagnostics = "budget"},
    {"a cell has a size", "{'streaming': {'cell': 0}}", .diagnostics = "out-of-range"},
};
EXAMPLES_TEST(cell_examples)

static const struct {
    size_t example;
    const char *object, *because;
} causes[] = {
    {0, "A", "it has its centre in that cell, whose side is 10 m"},
    {1, "Ship/Bow", "the group that starts at Ship has its centre"},
    {2, "Rules", "it has no position"},
    {2, "Sun", "it is a directional light"},
    {2, "Wide", "it is wider than two cells"},
    {2, "Kept/A", "is written on Kept"},
    {3, "C", "B, in section 0, has an entity field that refers to it"},
};

START_TEST(explain_says_why_an_entity_is_in_its_section) {
    write_json("scene.json", cell_examples[causes[_i].example].scene);
    assert_contains(run_ok("bake explain scene.json %s", causes[_i].object).out,
                    causes[_i].because);
}
END_TEST

START_TEST(random_scenes_keep_the_promises_of_targets_and_cells) {
    int count = UNDER_ADDRESS_SANITIZER ? 5 : 40;
    assert_contains(
        run_ok("$PYTHON $PROJECT/tests/project/promises.py %d %d", _i * count, count).out,
        format("%d scenes", count));
}
END_TEST

SUITE(cells) {
    add_examples(tests, cell_examples);
    tcase_add_loop_test(tests, explain_says_why_an_entity_is_in_its_section, 0, COUNT_OF(causes));
    tcase_add_loop_test(tests, random_scenes_keep_the_promises_of_targets_and_cells, 0, 3);
}
