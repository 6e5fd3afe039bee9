#include "world/data_path.h"

const DataPath *data_path_parse(const Str *text, Worker *worker) {
    DataPath *path = NEW(worker->arena, DataPath);
    *path = (DataPath){text, NEW_ARRAY(worker->arena, const Str *, text->length + 1), 0};
    const char *at = text->text;
    do {
        size_t length = strcspn(at, ".");
        path->steps[path->step_count++] = intern(worker->interner, at, length);
        at += length;
    } while (*at++);
    return path;
}

// Whether the value is an object whose keys are all axes, such as {"x": 1, "y": 2}.
static bool value_is_named_vector(const Value *value) {
    bool is = value->kind == VALUE_OBJECT && value->count <= 4;
    for (uint32_t i = 0; is && i < value->count; i++) {
        is = vector_axis(value->items[i].key) != NONE;
    }
    return is;
}

const Value *data_step(const Value *holder, const Str *step, ReadLog *log) {
    uint32_t axis = vector_axis(step);
    if (holder->kind == VALUE_ARRAY) {
        char *end = NULL;
        unsigned long index = axis != NONE ? axis : strtoul(step->text, &end, 10);
        return (axis != NONE || (is_digit(step->text[0]) && !*end)) && index < holder->count
                   ? &holder->items[index]
                   : NULL;
    }
    // A vector counts as read whole. A component is no vector, even if its fields are x and y.
    if (axis == NONE || !value_is_named_vector(holder) || (log && holder == log->component)) {
        return read_log_member(log, holder, step);
    }
    for (uint32_t i = 0; i < holder->count; i++) {
        if (keyword_is(step->text, step->length, holder->items[i].key->text)) {
            return &holder->items[i];
        }
    }
    return NULL;
}

const Value *data_path_read(const DataPath *path, ReadLog *log) {
    const Value *value = read_log_member(log, log->component, path->whole);
    if (value || path->step_count == 1) {
        return value;
    }
    value = log->component;
    for (size_t i = 0; value && i < path->step_count; i++) {
        value = data_step(value, path->steps[i], log);
    }
    return value;
}
