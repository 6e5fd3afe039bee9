// JSON values to the bytes of components, and back.
#ifndef BAKE_WORLD_ENCODE_H
#define BAKE_WORLD_ENCODE_H

#include "threads/workers.h"
#include "world/read_log.h"
#include "world/type.h"

typedef struct Encoder {
    Worker *worker; // lists go in its arena
    // What to store for a reference, which is a string. Without this, references become null.
    uint32_t (*reference)(void *context, const Value *text, Usage usage);
    // What a key field stores for a result of `reference`. Without this it stores the result
    // itself.
    uint64_t (*key_of)(void *context, uint32_t entity);
    void *context;
    // With a log, members that are not fields are left for it to report. Without, they are errors.
    ReadLog *log;
    Place place; // where a missing required field is reported
} Encoder;

// The encode functions report each value that does not fit, and those that return a bool then
// return false. A null `object` gives no fields.

// A new component: the defaults, and then the fields that `object` gives.
bool encode_component(Encoder *encoder, const Type *type, const Value *object, void *component);
// Sets only the fields that `object` gives, in records too.
bool encode_update(Encoder *encoder, const Type *type, const Value *object, void *component);
// A copy of `old` with the fields that `object` gives, or a new component if `old` is null.
void *encode_over(Encoder *encoder, const Type *type, const Value *object, const void *old,
                  Arena *arena);
// One value, or one element if the field is a list. `owner` names it in messages.
bool encode_element(Encoder *encoder, const Type *owner, const Field *field, const Value *value,
                    void *element);
// Writes one element of a field that has no default of its own. `element` must be zeros.
void encode_plain_default(const Field *field, void *element);
// Makes the `defaults` of a type that has just been laid out.
bool encode_defaults(Type *type, Worker *worker);

// The value that would be encoded as these bytes. An enum becomes its name if `enum_as_name`.
Value decode_field(const Field *field, const void *bytes, bool enum_as_name, Place place,
                   Arena *arena, Interner *interner);
// An object of all the component's fields, with enums as their names.
Value decode_component(const Type *type, const void *bytes, Place place, Arena *arena,
                       Interner *interner);

#endif
