#include "import/unity/yaml.h"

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
    bool negative = *text == '-';
    const char *at = text + negative;
    int64_t below_zero = 0;
    for (; is_digit(*at); at++) {
        if (__builtin_mul_overflow(below_zero, 10, &below_zero) ||
            __builtin_sub_overflow(below_zero, *at - '0', &below_zero)) {
            return NULL;
        }
    }
    if (at == text + negative || (!negative && below_zero == INT64_MIN)) {
        return NULL;
    }
    *result = negative ? below_zero : -below_zero;
    return at;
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
    *link = (Link){id, guid[strspn(guid, "0")] ? guid : NULL};
    return true;
}
