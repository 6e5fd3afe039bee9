// The section ids of streaming cells. bake-project(5) gives the rule.
#ifndef BAKE_WORLD_CELLS_H
#define BAKE_WORLD_CELLS_H

#include "base/common.h"

#define CELL_BIT 0x80000000U
// A cell's x and z are at least -CELL_REACH, and less than CELL_REACH.
enum { CELL_REACH = 16384, CELL_AXIS_BITS = 15 };

static inline uint32_t cell_section(int32_t x, int32_t z) {
    return CELL_BIT | (uint32_t)(x + CELL_REACH) << CELL_AXIS_BITS | (uint32_t)(z + CELL_REACH);
}

static inline int32_t cell_x(uint32_t section) {
    return (int32_t)((section & ~CELL_BIT) >> CELL_AXIS_BITS) - CELL_REACH;
}

static inline int32_t cell_z(uint32_t section) {
    return (int32_t)(section % (1U << CELL_AXIS_BITS)) - CELL_REACH;
}

#endif
