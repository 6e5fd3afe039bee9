#include "world/edition.h"

static const Edition editions[] = {
    {.number = 1, .most_for_new_findings = SEVERITY_NOTE},
    {.number = 2,
     .meshes_are_assets = true,
     .section_bounds_enclose_shapes = true,
     .keys_start_at_ids = true,
     .paths_start_in_prefab_file = true,
     .required_refuses_null = true,
     .unity_needs_no_bakers = true,
     .imports_editor_meaning = true,
     .frames_carry_all = true,
     .simulates_until_rest = true,
     .hysteresis = 0.25,
     .most_for_new_findings = SEVERITY_ERROR},
};
static_assert(COUNT_OF(editions) == NEWEST_EDITION, "there is a row for each edition");

const Edition *edition_get(uint32_t number) {
    assert(number <= NEWEST_EDITION);
    return &editions[MAX(number, 1) - 1];
}
