// What tests/install/forts.sh prints, on any platform.
#ifndef BAKE_TESTS_FORTS_H
#define BAKE_TESTS_FORTS_H

#define FORTS_SPAWNED "200 entities spawned, the last at 99 2 1\n"
#define FORTS_PRINTS                                                      \
    "fort 1 loaded: ammo 9, range 75\n" FORTS_SPAWNED "fort 1 unloaded\n" \
    "fort 202 loaded: ammo 19, range 75\n"                                \
    "fort 203 loaded: ammo 29, range 75\n"                                \
    "fort 202 kept: ammo 18, range 75\n"                                  \
    "fort 203 edited: ammo 499, range 75\n"                               \
    "fort 1 loaded: ammo 9, range 75\n" FORTS_SPAWNED "200 entities spawned, the last at 99 1 0\n"

#endif
