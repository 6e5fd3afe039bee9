#include "import/unity/yaml.h"

#include <errno.h>
#include <stdlib.h>

#include "json/number.h"

const Yaml *yaml_get(const Yaml *map, const char *key) {
    for (uint32_t i = 0; yaml_is(map, SHAPE_MAP) && i < map->count; i++) {
        if (strcmp(map->items[i].key, key) == 0) {
            return &map->items[i];
        }
    }
    return NULL;
}

const Yaml *yaml_get_either(const Yaml *map, const char *key, const char *older_key) {
    const Yaml *value = yaml_get(map, key);
    return value ? value : yaml_get(map, older_key);
}

const char *scan_integer(const char *text, int64_t *result) {
    if (!is_digit(text[*text == '-'])) { // strtoll would also take a space or a plus sign
        return NULL;
    }
    char *end = NULL;
    errno = 0;
    long long number = strtoll(text, &end, 10);
    if (errno == ERANGE) {
        return NULL;
    }
    *result = number;
    return end;
}

bool yaml_integer(const Yaml *value, int64_t *result) {
    const char *end = scan_integer(yaml_text(value), result);
    return end && !*end;
}

int64_t yaml_integer_or(const Yaml *value, int64_t fallback) {
    int64_t number = 0;
    return yaml_integer(value, &number) ? number : fallback;
}

bool yaml_link(const Yaml *value, Link *link) {
    *link = (Link){0};
    int64_t id = 0;
    if (!yaml_is(value, SHAPE_MAP) || value->count > 3 ||
        !yaml_integer(yaml_get(value, "fileID"), &id)) {
        return false;
    }
    const char *guid = yaml_text(yaml_get(value, "guid"));
    bool all_zeros = guid[strspn(guid, "0")] == '\0';
    *link = (Link){.id = id, .guid = all_zeros ? NULL : guid};
    return true;
}
