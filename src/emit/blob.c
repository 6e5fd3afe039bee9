// Writing a blob from end to end: plan the parts, fill them, then write the directory.
#include "emit/plan.h"

// The long tasks start first.
static void plan_part(void *context, size_t index, unsigned thread) {
    enum { NAMES, NUMBERS, FIRST_SECTION };
    BlobPlan *plan = context;
    if (index >= FIRST_SECTION) {
        plan_section(plan, &plan->sections.items[index - FIRST_SECTION], thread);
    } else if (index == NUMBERS) {
        plan_numbers(plan);
    } else if (plan->with_names) {
        plan_names(plan);
    }
}

// A section's movers are one long task, so those start first.
static void write_index(void *context, size_t index, unsigned thread) {
    const BlobPlan *plan = context;
    if (index < plan->sections.count) {
        write_movers(plan, &plan->sections.items[index], thread);
        return;
    }
    write_page_keys(plan, index - plan->sections.count, thread);
    if (plan->names.size) {
        write_page_names(plan, index - plan->sections.count);
    }
}

static void checksum_part(void *context, size_t index, unsigned thread) {
    const BlobPlan *plan = context;
    bake_part *part = (bake_part *)(void *)(plan->data + sizeof(bake_blob_header)) + index;
    (void)thread;
    part->checksum = blob_checksum(plan->data + part->offset, part->size);
}

static bake_part part_entry(const char *kind, uint64_t offset, uint64_t size) {
    bake_part part = {.offset = offset, .size = size};
    memcpy(part.kind, kind, sizeof part.kind);
    return part;
}

static void write_directory(BlobPlan *plan, uint32_t part_count, uint64_t file_size) {
    const BakeResult *result = plan->result;
    uint64_t directory_size = blob_directory_size(part_count);
    uint32_t edition = result_edition(result)->number;
    bake_blob_header *header = (void *)plan->data;
    *header =
        (bake_blob_header){.version = BAKE_BLOB_VERSION,
                           .flags = (result->rules == RULES_UNITY ? BAKE_BLOB_UNITY_RULES : 0) |
                                    (edition > 1 ? edition << BLOB_EDITION_SHIFT : 0),
                           .file_size = file_size,
                           .head_size = directory_size + plan->types.length,
                           .part_count = part_count,
                           .entity_count = plan->entity_count,
                           .pose_tolerance = result->pose_tolerance};
    memcpy(header->magic, BLOB_MAGIC, sizeof header->magic);
    bake_part *part = (void *)(header + 1);
    *part++ = part_entry(PART_TYPES, directory_size, plan->types.length);
    if (plan->assets.length) {
        *part = part_entry(PART_ASSETS, header->head_size, plan->assets.length);
        part++->flags = PART_SKIPPABLE;
    }
    for (size_t i = 0; i < plan->sections.count; i++, part++) {
        const SectionPlan *section = &plan->sections.items[i];
        *part = part_entry(PART_SECTION, section->offset, section->size);
        part->section_id = section->header.id;
        part->first_entity = section->header.first_entity;
        part->entity_count = section->header.entity_count;
    }
    if (plan->names.size) {
        *part = part_entry(PART_NAMES, plan->names.offset, plan->names.size);
        part->flags = PART_SKIPPABLE;
    }
    assert(part - (bake_part *)(void *)(header + 1) + (plan->names.size > 0) == part_count);
    pool_run(plan->workers->pool, part_count, checksum_part, plan);
    uint64_t checksum = blob_checksum(plan->data, directory_size - sizeof checksum);
    memcpy(plan->data + directory_size - sizeof checksum, &checksum, sizeof checksum);
}

static bool within_limits(const BlobPlan *plan) {
    const BakeResult *result = plan->result;
    if (plan->list_elements > MAX_LIST_ELEMENTS) {
        report_too_many_elements(result, plan->workers->diags);
        return false;
    }
    if (plan->names.text.length > UINT32_MAX || plan->types.length > UINT32_MAX ||
        plan->assets.length > UINT32_MAX) {
        diag_add(plan->workers->diags, CODE_LIMIT, (Place){0}, "the names take more than 4 GiB")
            ->hint = "use --strip-names";
        return false;
    }
    return true;
}

static void fill(BlobPlan *plan, Blob *blob) {
    const Workers *workers = plan->workers;
    uint32_t part_count =
        (uint32_t)(1 + plan->sections.count + (plan->assets.length > 0) + (plan->names.size > 0));
    uint64_t head_size = blob_directory_size(part_count) + plan->types.length;
    uint64_t end = head_size + plan->assets.length;
    for (size_t i = 0; i < plan->sections.count; i++) {
        plan->sections.items[i].offset = end;
        end += plan->sections.items[i].size;
    }
    plan->names.offset = end;
    blob->size = end + plan->names.size;
    blob->data = plan->data = heap_zeroed(workers->heap, blob->size, 1);
    pool_touch(workers->pool, blob->data, blob->size);
    memcpy(plan->data + blob_directory_size(part_count), plan->types.data, plan->types.length);
    if (plan->assets.length) {
        memcpy(plan->data + head_size, plan->assets.data, plan->assets.length);
    }
    pool_run(workers->pool, plan->sections.count + plan->world->page_count, write_index, plan);
    write_columns(plan);
    write_key_orders(plan);
    if (plan->names.size) {
        write_names_text(plan);
    }
    write_directory(plan, part_count, blob->size);
    blob_adopt(&blob->view, blob->data);
}

bool blob_write(const BakeResult *result, bool with_names, const Workers *workers, Blob *blob) {
    size_t faults_before = workers->diags->list.count;
    BlobPlan plan = {.result = result,
                     .workers = workers,
                     .world = result->world,
                     .scratch = heap_create(workers->heap),
                     .with_names = with_names};
    plan.threads = HEAP_NEW(plan.scratch, PlanThread, pool_size(workers->pool));
    for (unsigned i = 0; i < pool_size(workers->pool); i++) {
        plan.threads[i].arena.heap = heap_create(plan.scratch);
    }
    blob->numbers = plan.numbers =
        heap_alloc(workers->heap, result->world->count * sizeof *plan.numbers);
    plan_types(&plan);
    plan_rows(&plan);
    pool_run(workers->pool, 2 + plan.sections.count, plan_part, &plan);
    plan_assets(&plan);
    if (within_limits(&plan)) {
        fill(&plan, blob);
    }
    heap_destroy(plan.scratch);
    return workers->diags->list.count == faults_before;
}
