// Writes a recording for `bake simulate --verify`. The game here only lifts the entity that it is
// told to, which has no Parent and no children, by a centimetre on each tick.
#include <bake/blob.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static _Alignas(64) char memory[1 << 20]; // a larger game would map the file

// Nine digits hold a float exactly. The program's locale must be one with a decimal point.
static void put_floats(const char *key, const float *numbers, int count) {
    printf("\"%s\": [", key);
    for (int i = 0; i < count; i++) {
        printf("%s%.9g", i ? ", " : "", numbers[i]);
    }
    printf("]");
}

// A key needs no escaping, and works in a blob whose names are stripped.
static void put_entity(uint64_t key, const bake_local_transform *local, const bake_matrix *world) {
    printf("{\"path\": \"#%016" PRIx64 "\", \"components\": {\"LocalTransform\": {", key);
    put_floats("position", local->position, 3);
    printf(", ");
    put_floats("rotation", local->rotation, 4);
    printf(", \"scale\": %.9g}, \"LocalToWorld\": {", local->scale);
    put_floats("value", world->value, 16);
    printf("}}}");
}

int main(int argc, char **argv) {
    FILE *file = argc == 3 ? fopen(argv[1], "rb") : NULL;
    size_t size = file ? fread(memory, 1, sizeof memory, file) : 0;
    bake_blob blob;
    if (!file || fclose(file) != 0 || bake_blob_open(&blob, memory, size, NULL) != BAKE_BLOB_OK) {
        fputs("usage: record BLOB ENTITY >FILE\n", stderr);
        return EXIT_FAILURE;
    }
    const bake_section *section = bake_blob_section(&blob, 0);
    bake_entity entity = bake_blob_find(&blob, argv[2]);
    const bake_local_transform *baked_local =
        bake_section_component(section, entity, bake_blob_find_type(&blob, "LocalTransform"));
    const bake_matrix *baked_world =
        bake_section_component(section, entity, bake_blob_find_type(&blob, "LocalToWorld"));
    if (!baked_local || !baked_world) {
        fputs("record: section 0 has no such entity that can move\n", stderr);
        return EXIT_FAILURE;
    }
    bake_local_transform local = *baked_local;
    bake_matrix world = *baked_world;
    puts("{\"format\": \"bake-recording\", \"version\": 1, \"dt\": 0.02}");
    for (int tick = 1; tick <= 100; tick++) {
        local.position[1] += 0.01F;          // gameplay
        world.value[13] = local.position[1]; // the transform system
        // Record last, when the tick is over. More entities go in the same list, with commas.
        printf("{\"tick\": %d, \"entities\": [", tick);
        put_entity(bake_section_entity(section, entity)->key, &local, &world);
        puts("]}");
    }
    return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
