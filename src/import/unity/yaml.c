#include "import/unity/yaml.h"

#include "json/number.h"

const char *scan_integer(const char *text, int64_t *result) {
    enum { MOST_DIGITS = 19 }; // which cannot wrap
    bool negative = *text == '-';
    const char *first = text + negative;
    while (first[0] == '0' && is_digit(first[1])) {
        first++;
    }
    uint64_t magnitude = 0;
    const char *end = decimal_digits(first, &magnitude);
    if (end == first || end - first > MOST_DIGITS || magnitude > (uint64_t)INT64_MAX + negative) {
        return NULL;
    }
    *result = negative && magnitude ? -(int64_t)(magnitude - 1) - 1 : (int64_t)magnitude;
    return end;
}

static bool yaml_integer(const Yaml *value, int64_t *result) {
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
    bool all_zeros = !*guid || (*guid == '0' && !guid[strspn(guid, "0")]);
    *link = (Link){.id = id, .guid = all_zeros ? NULL : guid};
    return true;
}
