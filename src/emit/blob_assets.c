// The part that lists the assets, each with the sections that use it.
#include "emit/plan.h"

static int by_name(const void *a, const void *b) {
    return strcmp((*(const AssetFile *const *)a)->name, (*(const AssetFile *const *)b)->name);
}

// By AssetFile.index: the ids of the sections that use the file.
static Indices *find_users(const BlobPlan *plan) {
    Indices *users = HEAP_NEW(plan->scratch, Indices, plan->result->assets->files.count);
    for (size_t i = 0; i < plan->sections.count; i++) {
        const SectionPlan *section = &plan->sections.items[i];
        for (size_t j = 0; j < section->lists.assets.count; j++) {
            array_push(plan->scratch, &users[section->lists.assets.items[j]], section->header.id);
        }
    }
    return users;
}

void plan_assets(BlobPlan *plan) {
    const Assets *assets = plan->result->assets;
    if (!assets || assets->files.count == 0) {
        return;
    }
    const Indices *users = find_users(plan);
    ARRAY(const AssetFile *) used = {0};
    for (size_t i = 0; i < assets->files.count; i++) {
        if (users[i].count) {
            array_push(plan->scratch, &used, assets->files.items[i]);
        }
    }
    array_sort(&used, by_name);
    AssetRecord *records = HEAP_NEW(plan->scratch, AssetRecord, used.count);
    Text sections = {.heap = plan->scratch};
    Text text = {.heap = plan->scratch};
    for (size_t i = 0; i < used.count; i++) {
        const Indices *ids = &users[used.items[i]->index];
        records[i] = (AssetRecord){.path = (uint32_t)text.length,
                                   .first_section = (uint32_t)(sections.length / sizeof(uint32_t)),
                                   .section_count = (uint32_t)ids->count};
        text_add(&text, used.items[i]->name, strlen(used.items[i]->name) + 1);
        text_add(&sections, (const char *)ids->items, ids->count * sizeof(uint32_t));
    }
    if (used.count == 0) {
        return;
    }
    uint64_t end = sizeof(AssetsPart);
    AssetsPart header;
    header.assets = plan_span(&end, used.count, sizeof *records);
    header.sections = plan_span(&end, sections.length / sizeof(uint32_t), sizeof(uint32_t));
    header.text = plan_span(&end, text.length, 1);
    plan->assets.heap = plan->scratch;
    start_part(&plan->assets, &header, sizeof header, end);
    put_span(&plan->assets, header.assets, records, sizeof *records);
    put_span(&plan->assets, header.sections, sections.data, sizeof(uint32_t));
    put_span(&plan->assets, header.text, text.data, 1);
}
