// Both loops go back only to the latest star, so no pattern takes exponential time.
#include "project/pattern.h"

#include <string.h>

#include "base/utf8.h"

static bool ends_name(char character) {
    return character == '\0' || character == '/';
}

static const char *next_character(const char *text) {
    while (utf8_continues(*++text)) {
    }
    return text;
}

static bool name_matches(const char *pattern, const char *name) {
    const char *after_star = NULL;
    const char *retry = NULL;
    while (!ends_name(*name) || *pattern == '*') {
        if (*pattern == '*') {
            after_star = ++pattern;
            retry = name;
        } else if (*pattern == '?' || *pattern == *name) {
            name = *pattern++ == '?' ? next_character(name) : name + 1;
        } else if (after_star) {
            pattern = after_star;
            name = retry = next_character(retry);
        } else {
            return false;
        }
    }
    return ends_name(*pattern);
}

static const char *next_step(const char *path) {
    path += strcspn(path, "/");
    return path + strspn(path, "/");
}

static bool is_any_depth(const char *step) {
    return strncmp(step, "**", 2) == 0 && ends_name(step[2]);
}

bool pattern_matches(const char *pattern, const char *path) {
    const char *after_stars = NULL;
    const char *retry = NULL;
    while (*path || is_any_depth(pattern)) {
        if (is_any_depth(pattern)) {
            after_stars = pattern = next_step(pattern);
            retry = path;
        } else if (*pattern && name_matches(pattern, path)) {
            pattern = next_step(pattern);
            path = next_step(path);
        } else if (after_stars) {
            pattern = after_stars;
            path = retry = next_step(retry);
        } else {
            return false;
        }
    }
    return !*pattern;
}

uint32_t pattern_depth(const char *pattern) {
    uint32_t depth = 0;
    for (; !is_any_depth(pattern); depth++) {
        pattern = next_step(pattern);
        if (!*pattern) {
            return depth;
        }
    }
    return NONE;
}
