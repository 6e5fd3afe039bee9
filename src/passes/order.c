// Sorting systems: by group, then "after" and "before", then built-ins first, then as declared.
#include "diag/suggest.h"
#include "passes/schedule.h"

typedef struct Vertex {
    Indices earlier, later;
    size_t waiting_for;
    uint64_t priority; // the lowest that is ready goes next
    bool placed, seen;
} Vertex;

typedef struct Sorter {
    Schedule *schedule;
    Diags *diags;
    Heap *scratch;
    Vertex *vertices;
    Indices ready; // a binary heap
} Sorter;

static void report_groups(const System *system, const System *other, bool after, Place place,
                          Diags *diags) {
    diag_add(diags, CODE_SYSTEM_ORDER, place, "%s cannot run %s %s, whose group runs %s",
             BRIEF(system->name), after ? "after" : "before", BRIEF(other->name),
             after ? "later" : "earlier");
    if (other->group == GROUP_PRE || other->group == GROUP_FINISH) {
        diag_hint(diags, "the order is Pre, Transform, Baking, Post, and last the finish");
    } else {
        diag_hint(diags, "give %s the \"group\" %s", BRIEF(system->name),
                  group_names[other->group]);
    }
}

static void add_edges(Sorter *sorter, uint32_t index, const Value *names, bool after) {
    const System *systems = sorter->schedule->systems.items;
    for (uint32_t i = 0; names && i < names->count; i++) {
        const Value *name = &names->items[i];
        uint32_t other = map_index(&sorter->schedule->by_name, name->string->id);
        if (other == NONE) {
            diag_add(sorter->diags, CODE_UNKNOWN_SYSTEM, name->place, "unknown system \"%s\"",
                     BRIEF(name->string))
                ->hint = "name a declared system or a built-in pass";
            Suggestion suggestion = {.wanted = name->string->text};
            for (size_t j = 0;
                 suggest_affordable(sorter->diags) && j < sorter->schedule->systems.count; j++) {
                suggest_offer(&suggestion, systems[j].name->text);
            }
            suggest_hint(&suggestion, sorter->diags);
            continue;
        }
        uint32_t first = after ? other : index;
        uint32_t second = after ? index : other;
        if (systems[first].group > systems[second].group) {
            report_groups(&systems[index], &systems[other], after, name->place, sorter->diags);
        } else if (systems[first].group == systems[second].group) {
            array_push(sorter->scratch, &sorter->vertices[first].later, second);
            array_push(sorter->scratch, &sorter->vertices[second].earlier, first);
            sorter->vertices[second].waiting_for++;
        }
    }
}

// What a built-in pass waits for is as urgent as the pass, or an unrelated system would run first.
static void set_priorities(Sorter *sorter) {
    const uint64_t ordinary = (uint64_t)1 << 32;
    Indices urgent = {0};
    for (uint32_t i = 0; i < sorter->schedule->systems.count; i++) {
        const System *system = &sorter->schedule->systems.items[i];
        sorter->vertices[i].priority = (uint64_t)system->group << 33 | ordinary | i;
        if (system->built_in) {
            array_push(sorter->scratch, &urgent, i);
        }
    }
    while (urgent.count) {
        Vertex *vertex = &sorter->vertices[urgent.items[--urgent.count]];
        for (size_t i = 0; (vertex->priority & ordinary) && i < vertex->earlier.count; i++) {
            array_push(sorter->scratch, &urgent, vertex->earlier.items[i]);
        }
        vertex->priority &= ~ordinary;
    }
}

static bool goes_before(const Sorter *sorter, uint32_t a, uint32_t b) {
    return sorter->vertices[a].priority < sorter->vertices[b].priority;
}

static void push_ready(Sorter *sorter, uint32_t index) {
    array_push(sorter->scratch, &sorter->ready, index);
    size_t at = sorter->ready.count - 1;
    for (; at > 0 && goes_before(sorter, index, sorter->ready.items[(at - 1) / 2]);
         at = (at - 1) / 2) {
        sorter->ready.items[at] = sorter->ready.items[(at - 1) / 2];
    }
    sorter->ready.items[at] = index;
}

static uint32_t pop_ready(Sorter *sorter) {
    assert(sorter->ready.count > 0);
    uint32_t *items = sorter->ready.items;
    uint32_t first = items[0];
    uint32_t last = items[--sorter->ready.count];
    size_t at = 0;
    for (size_t child; (child = 2 * at + 1) < sorter->ready.count; at = child) {
        child +=
            child + 1 < sorter->ready.count && goes_before(sorter, items[child + 1], items[child]);
        if (!goes_before(sorter, items[child], last)) {
            break;
        }
        items[at] = items[child];
    }
    items[at] = last;
    return first;
}

static uint32_t unplaced_predecessor(const Sorter *sorter, uint32_t index) {
    assert(sorter->vertices[index].waiting_for > 0);
    const uint32_t *earlier = sorter->vertices[index].earlier.items;
    while (sorter->vertices[*earlier].placed) {
        earlier++;
    }
    return *earlier;
}

// Each system that is left waits for another, so following predecessors must end in a cycle.
static void report_cycle(Sorter *sorter) {
    const System *systems = sorter->schedule->systems.items;
    uint32_t start = 0;
    while (sorter->vertices[start].placed) {
        start++;
    }
    for (; !sorter->vertices[start].seen; start = unplaced_predecessor(sorter, start)) {
        sorter->vertices[start].seen = true;
    }
    while (systems[start].built_in) {
        start = unplaced_predecessor(sorter, start);
    }
    Text chain = {.heap = sorter->scratch};
    text_put(&chain, BRIEF(systems[start].name));
    uint32_t at = start;
    do {
        at = unplaced_predecessor(sorter, at);
        text_format(&chain, " after %s", BRIEF(systems[at].name));
    } while (at != start && chain.length < 1000);
    diag_add(sorter->diags, CODE_SYSTEM_ORDER, systems[start].place,
             "the systems form a cycle: %s%s", text_string(&chain), at == start ? "" : " ...");
    diag_hint(sorter->diags, "remove one \"after\" or \"before\"");
}

void schedule_sort(Schedule *schedule, Worker *worker) {
    uint32_t count = (uint32_t)schedule->systems.count;
    Heap *scratch = heap_create(worker->arena->heap);
    Sorter sorter = {.schedule = schedule,
                     .diags = worker->diags,
                     .scratch = scratch,
                     .vertices = HEAP_NEW(scratch, Vertex, count)};
    for (uint32_t i = 0; i < count; i++) {
        add_edges(&sorter, i, schedule->systems.items[i].after, true);
        add_edges(&sorter, i, schedule->systems.items[i].before, false);
    }
    set_priorities(&sorter);
    for (uint32_t i = 0; i < count; i++) {
        if (sorter.vertices[i].waiting_for == 0) {
            push_ready(&sorter, i);
        }
    }
    System *sorted = HEAP_NEW(scratch, System, count);
    uint32_t placed = 0;
    while (sorter.ready.count) {
        uint32_t index = pop_ready(&sorter);
        Vertex *vertex = &sorter.vertices[index];
        vertex->placed = true;
        sorted[placed++] = schedule->systems.items[index];
        for (size_t i = 0; i < vertex->later.count; i++) {
            if (--sorter.vertices[vertex->later.items[i]].waiting_for == 0) {
                push_ready(&sorter, vertex->later.items[i]);
            }
        }
    }
    if (placed < count) {
        report_cycle(&sorter);
        placed = 0; // only the built-in passes run, to find what other errors there are
        for (; placed < count && schedule->systems.items[placed].built_in; placed++) {
            sorted[placed] = schedule->systems.items[placed];
        }
    }
    memcpy(schedule->systems.items, sorted, placed * sizeof *sorted);
    schedule->systems.count = placed;
    heap_destroy(scratch);
}
