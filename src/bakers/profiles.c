#include "bakers/profiles.h"

#include "import/unity/packages.h"
#include "json/expect.h"
#include "json/scan.h"

// The build turns each file into a list of bytes.
static const unsigned char graphics[] = {
#include "bakers/profiles/graphics.json.inc"
};
static const unsigned char physics[] = {
#include "bakers/profiles/physics.json.inc"
};
static const unsigned char netcode[] = {
#include "bakers/profiles/netcode.json.inc"
};
static const unsigned char character_controller[] = {
#include "bakers/profiles/character_controller.json.inc"
};

static const struct {
    const unsigned char *text;
    size_t size;
} definitions[PROFILE_COUNT] = {
    [PROFILE_GRAPHICS] = {graphics, sizeof graphics},
    [PROFILE_PHYSICS] = {physics, sizeof physics},
    [PROFILE_NETCODE] = {netcode, sizeof netcode},
    [PROFILE_CHARACTER_CONTROLLER] = {character_controller, sizeof character_controller},
};

static void find_named(const Library *library, bool is_named[PROFILE_COUNT], Worker *worker) {
    for (size_t i = 0; i < library->documents.count; i++) {
        Value names = expect_names(library->documents.items[i]->profiles, "\"profiles\"",
                                   "a profile", worker->arena, worker->diags);
        for (uint32_t j = 0; j < names.count; j++) {
            uint32_t profile = 0;
            if (expect_keyword(&names.items[j], "a profile", profile_names, &profile,
                               worker->diags)) {
                is_named[profile] = true;
            }
        }
    }
}

void profiles_add_bakers(Bakers *bakers, const Library *library, const Schema *schema,
                         Scripts *scripts, Sources *sources, Worker *worker) {
    bool is_named[PROFILE_COUNT] = {0};
    find_named(library, is_named, worker);
    for (Profile profile = 0; profile < PROFILE_COUNT; profile++) {
        if (is_named[profile]) {
            Source *source = sources_add_text(
                sources, arena_format(worker->arena, "<%s>", profile_names[profile]),
                (const char *)definitions[profile].text, definitions[profile].size);
            bakers_declare(bakers,
                           json_read(source, worker->arena, worker->interner, worker->diags),
                           ORIGIN_PROFILE, schema, scripts, worker);
        }
    }
    if (is_named[PROFILE_PHYSICS]) {
        bodies_add_bakers(bakers, worker);
    }
}
