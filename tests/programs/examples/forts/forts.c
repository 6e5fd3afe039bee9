// Starts in cell 0 and spawns prefabs. Each line of its input then loads, or reloads, cell 1.
#include <bake/runtime.h>
#include <stdio.h>
#include <stdlib.h>

#include "components.h"

#define REQUIRE(condition) ((condition) ? (void)0 : (puts("failed: " #condition), exit(1)))

enum { MOST = 1024, BYTES = 1 << 16 }; // a larger game would allocate
static _Alignas(64) char head[BYTES], section_0[BYTES], cell[BYTES];
static bake_blob blob;
static uint32_t count = 1, mover_count; // the game's ECS is the arrays below, and id 0 is null
static uint64_t keys[MOST], hashes[MOST];
static Gun_copy guns[MOST];
static bake_local_transform locals[MOST];
static bake_matrix matrices[MOST];
static bake_transform_node movers[MOST];

static uint64_t id_of(void *user, bake_entity target, uint64_t key) {
    (void)user, (void)target;
    for (uint32_t id = 0; id < count; id++) {
        if (keys[id] == key) {
            return id;
        }
    }
    REQUIRE(count < MOST);
    keys[count] = key;
    return count++;
}

static const bake_section *read_section(FILE *file, uint32_t id, char *memory) {
    uint32_t at = bake_blob_find_section(&blob, id);
    const bake_section *section = NULL;
    if (at != BAKE_NONE) {
        REQUIRE(!fseek(file, (long)bake_blob_section_part(&blob, at)->offset, SEEK_SET));
        REQUIRE(!bake_section_open(&section, &blob, at, memory, fread(memory, 1, BYTES, file), 0));
    }
    return section;
}

// Makes cell (x, 0) the loaded one, and fires its guns. An unchanged entity keeps its state.
static void visit(bake_loader *loader, const char *path, uint32_t x) {
    FILE *file = fopen(path, "rb");
    REQUIRE(file && !bake_blob_open_head(&blob, head, fread(head, 1, BYTES, file), NULL));
    loader->section_0 = read_section(file, 0, section_0);
    loader->section = read_section(file, 0x80000000 | (x + 16384) << 15 | 16384, cell);
    fclose(file);
    uint64_t latest[MOST] = {0};
    for (uint32_t i = 0; loader->section && i < loader->section->entity_count; i++) {
        bake_entity entity = loader->section->first_entity + i;
        uint64_t id = id_of(NULL, entity, bake_section_entity(loader->section, entity)->key);
        latest[id] = bake_content_hash(loader, entity);
        if (latest[id] != hashes[id]) {
            REQUIRE(bake_copy_component(loader, entity, &Gun_struct, &guns[id]) == BAKE_COPY_OK);
        }
    }
    for (uint32_t id = 0; id < count; hashes[id] = latest[id], id++) {
        const char *how = !hashes[id] ? "loaded" : hashes[id] != latest[id] ? "edited" : "kept";
        if (latest[id]) {
            printf("fort %u %s: ammo %d, range %g\n", id, how, --guns[id].ammo, guns[id].range);
        } else if (hashes[id]) {
            printf("fort %u unloaded\n", id);
        }
    }
}

static void spawn(bake_loader loader, bake_entity root, float x) {
    uint64_t ids[MOST];
    loader.instance = ids;
    loader.prefab = bake_prefab_of(&loader, root);
    REQUIRE(loader.prefab.count > 0 && count + loader.prefab.count <= MOST);
    for (uint32_t i = 0; i < loader.prefab.count; i++) {
        ids[i] = count + i;
    }
    for (uint32_t i = 0; i < loader.prefab.count; i++) {
        bake_entity entity = loader.prefab.entities[i];
        Parent parent = {BAKE_NONE};
        bake_copy_component(&loader, entity, &Parent_struct, &parent);
        bake_copy_component(&loader, entity, &LocalTransform_struct, &locals[count]);
        movers[mover_count++] = (bake_transform_node){count++, parent.value, BAKE_NONE};
    }
    locals[ids[0]].position[0] = x;
}

int main(int argc, char **argv) {
    REQUIRE(argc == 2);
    bake_loader loader = {.blob = &blob, .remap = id_of};
    visit(&loader, argv[1], 0);
    for (int i = 0; i < 100; i++) {
        spawn(loader, bake_section_find_key(loader.section_0, bake_key("@Turret")), (float)i);
    }
    bake_update_transforms(movers, mover_count, locals, NULL, matrices);
    const float *last = &matrices[count - 1].value[12];
    printf("%u entities spawned, the last at %g %g %g\n", mover_count, last[0], last[1], last[2]);
    for (char line[1024]; !fflush(stdout) && fgets(line, sizeof line, stdin);) {
        visit(&loader, argv[1], 1);
    }
}
