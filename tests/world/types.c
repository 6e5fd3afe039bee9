// Types: every kind of field, and what may be written in one.
#include "support/examples.h"

#define RECORDS                                                                    \
    "'Pair': {'fields': {'a': {'type': 'i32', 'default': 7}, 'b': 'i32'}},"        \
    "'Nest': {'fields': {'pair': 'Pair', 'tags': 'string[]'}},"                    \
    "'Need': {'fields': {'key': {'type': 'u8', 'required': true}, 'rest': 'u8'}}," \
    "'Link': {'fields': {'to': 'entity', 'weight': 'u8'}}, 'Tag': {},"

// One field, `T.f`, on the object A.
typedef struct FieldCase {
    const char *definition;
    const char *given;  // null for no value
    const char *result; // as the dump has it, or the code of the error
} FieldCase;

static const FieldCase accepted[] = {
    {"'bool'", NULL, "false"},
    {"'bool'", "true", "true"},
    {"'bool'", "1", "true"},
    {"'bool'", "0", "false"},
    {"'i8'", "-128", "-128"},
    {"'i8'", "127", "127"},
    {"'i16'", "-32768", "-32768"},
    {"'i32'", "-2147483648", "-2147483648"},
    {"'i64'", "-9223372036854775808", "-9223372036854775808"},
    {"'i64'", "9223372036854775807", "9223372036854775807"},
    {"'i64'", "9007199254740993", "9007199254740993"},
    {"'u8'", "255", "255"},
    {"'u8'", "-0", "0"},
    {"'u16'", "65535", "65535"},
    {"'u32'", "4294967295", "4294967295"},
    {"'u64'", "18446744073709551615", "18446744073709551615"},
    {"'u64'", "'18446744073709551615'", "18446744073709551615"},
    {"'u64'", "9007199254740993.0", "9007199254740993"},
    {"'i32'", "12.0", "12"},
    {"'i32'", "1e3", "1000"},
    {"'i32'", "'-12'", "-12"},
    {"'i32'", "null", "0"},
    {"'f32'", "0.1", "0.1"},
    {"'f32'", "16777217", "16777216"},
    {"'f32'", "-0.0", "0"},
    {"'f32'", "'2.5'", "2.5"},
    {"'f64'", "0.1234567890123456", "0.1234567890123456"},
    {"'vec2'", "[1, 2]", "[1,2]"},
    {"'vec3'", NULL, "[0,0,0]"},
    {"'vec3'", "{'z': 3, 'X': 1, 'y': '2'}", "[1,2,3]"},
    {"'vec4'", "[1, 2, 3, 4]", "[1,2,3,4]"},
    {"'quat'", NULL, "[0,0,0,1]"},
    {"'quat'", "[0, 1, 0, 0]", "[0,1,0,0]"},
    {"'mat4'", NULL, "[1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1]"},
    {"'mat4'", "[1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16]",
     "[1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16]"},
    {"'string'", NULL, "''"},
    {"'string'", "'caf\\u00e9\\n'", "'caf\xc3\xa9\\n'"},
    {"'entity'", NULL, "null"},
    {"'entity'", "'B'", "'B'"},
    {"'F32'", "1.5", "1.5"},

    {"'u8[]'", NULL, "[]"},
    {"'u8[]'", "[1, 2, 3]", "[1,2,3]"},
    {"'vec2[]'", "[[1, 2], {'x': 3, 'y': 4}]", "[[1,2],[3,4]]"},
    {"'string[]'", "['a', '', 'a']", "['a','','a']"},
    {"'entity[]'", "['B', null, '.']", "['B',null,'A']"},
    {"'Pair'", NULL, "{'a':7,'b':0}"},
    {"'Pair'", "{'b': 2}", "{'a':7,'b':2}"},
    {"'Pair[]'", "[{}, {'a': 1}]", "[{'a':7,'b':0},{'a':1,'b':0}]"},
    {"'Nest[]'", "[{'tags': ['x']}]", "[{'tags':['x'],'pair':{'a':7,'b':0}}]"},
    {"'Link[]'", "[{'to': 'B'}, {}]", "[{'to':'B','weight':0},{'to':null,'weight':0}]"},
    {"'Need[]'", NULL, "[]"},

    {"{'type': 'f32', 'default': 2}", NULL, "2"},
    {"{'type': 'f32', 'default': 2}", "null", "2"},
    {"{'type': 'f32', 'default': 2}", "0", "0"},
    {"{'type': 'u8[]', 'default': [1, 2]}", NULL, "[1,2]"},
    {"{'type': 'u8[]', 'default': [1, 2]}", "[]", "[]"},
    {"{'type': 'entity', 'default': 'B'}", NULL, "'B'"},
    {"{'type': 'entity', 'default': 'B'}", "null", "null"},
    {"{'type': 'entity[]', 'default': ['B']}", NULL, "['B']"},
    {"{'type': 'Pair', 'default': {'b': 5}}", "{'a': 1}", "{'a':1,'b':5}"},
    {"{'type': 'Nest', 'default': {'pair': {'b': 5}}}", "{'pair': {'a': 1}}",
     "{'tags':[],'pair':{'a':1,'b':5}}"},
    {"{'type': 'Link', 'default': {'to': 'B'}}", "{'weight': 1}", "{'to':'B','weight':1}"},
    {"{'type': 'Link', 'default': {'to': 'Nowhere'}}", "{'to': 'B'}", "{'to':'B','weight':0}"},
    {"{'type': 'Need', 'default': {'key': 3}}", "{'rest': 1}", "{'key':3,'rest':1}"},
    {"{'type': 'u8', 'required': true}", "0", "0"},
    {"{'type': 'i8', 'min': -1, 'max': 1}", "-1", "-1"},
    {"{'type': 'f32', 'min': 0.1, 'max': 0.1}", "0.1", "0.1"},
    {"{'type': 'f32', 'max': 0.1}", "0.10000000149011612", "0.1"},
    {"{'type': 'u8', 'enum': ['low', 'high']}", NULL, "'low'"},
    {"{'type': 'u8', 'enum': ['low', 'high']}", "'high'", "'high'"},
    {"{'type': 'u8', 'enum': ['low', 'high']}", "1", "'high'"},
    {"{'enum': ['low', 'high'], 'default': 'high'}", NULL, "'high'"},
    {"{'enum': ['1', '0']}", "'0'", "'0'"},
    {"{'enum': ['a','b','c','d','e','f','g','h','i','j','k','l','m','n','o','p','q','r']}", "'q'",
     "'q'"},
    {"{'type': 'string', 'enum': ['low', 'high']}", "1", "'high'"},
    {"{'type': 'u8[]', 'enum': ['low', 'high']}", "['high', 0]", "['high','low']"},
};

static const FieldCase refused[] = {
    {"'bool'", "2", "wrong-type in A"},
    {"'bool'", "'yes'", "wrong-type in A"},
    {"'i8'", "128", "out-of-range in A"},
    {"'i8'", "-129", "out-of-range in A"},
    {"'u8'", "-1", "out-of-range in A"},
    {"'u32'", "4294967296", "out-of-range in A"},
    {"'i64'", "9223372036854775808", "out-of-range in A"},
    {"'i64'", "-9223372036854775809", "out-of-range in A"},
    {"'u64'", "18446744073709551616", "out-of-range in A"},
    {"'i32'", "1.5", "wrong-type in A"},
    {"'i32'", "true", "wrong-type in A"},
    {"'f32'", "1e39", "out-of-range in A"},
    {"'f32'", "'fast'", "wrong-type in A"},
    {"'vec3'", "[1, 2]", "wrong-type in A"},
    {"'vec3'", "1", "wrong-type in A"},
    {"'string'", "1", "wrong-type in A"},
    {"'entity'", "1", "wrong-type in A"},
    {"'entity'", "'Nowhere'", "unknown-reference in A"},
    {"'u8[]'", "1", "wrong-type in A"},
    {"'u8[]'", "[1, null]", "wrong-type in A"},
    {"'u8[]'", "[300, 1, 400]", "out-of-range in A; out-of-range in A"},
    {"'Pair'", "[1, 2]", "wrong-type in A"},
    {"'Need'", NULL, "missing-field in A"},
    {"'Need'", "{'rest': 1}", "missing-field in A"},
    {"'Need'", "1", "wrong-type in A"},
    {"'Need[]'", "[{}]", "missing-field in A"},
    {"{'type': 'u8', 'required': true}", NULL, "missing-field in A"},
    {"{'type': 'u8', 'required': true}", "null", "missing-field in A"},
    {"{'type': 'Pair', 'required': true}", NULL, "missing-field in A"},
    {"{'type': 'i8', 'min': -1}", "-2", "out-of-range in A"},
    {"{'type': 'u64', 'max': 9007199254740992}", "9007199254740993", "out-of-range in A"},
    {"{'type': 'f32', 'max': 1}", "1.001", "out-of-range in A"},
    {"{'type': 'vec2', 'min': 0}", "[1, -1]", "out-of-range in A"},
    {"{'enum': ['low', 'high']}", "'High'", "unknown-name in A"},
    {"{'enum': ['low', 'high']}", "2", "out-of-range in A"},

    {"'float'", "1", "unknown-type"},
    {"'u8[][]'", "[]", "unknown-type"},
    {"3", "1", "wrong-type"},
    {"'T'", NULL, "bad-type"},
    {"'T[]'", NULL, "bad-type"},
    {"'Tag'", NULL, "bad-type"},
    {"{'default': 1}", NULL, "missing-key"},
    {"{'type': 'u8', 'defualt': 1}", NULL, "unknown-key"},
    {"{'type': 'u8', 'default': 300}", NULL, "out-of-range"},
    {"{'type': 'u8', 'default': 3, 'max': 2}", NULL, "out-of-range"},
    {"{'type': 'Pair', 'default': {'c': 1}}", NULL, "unknown-field"},
    {"{'type': 'Need', 'default': {}}", NULL, "missing-field"},
    {"{'type': 'u8', 'min': 2, 'max': 1}", NULL, "bad-type"},
    {"{'type': 'string', 'min': 1}", NULL, "bad-type"},
    {"{'type': 'f32', 'enum': ['a']}", NULL, "bad-type"},
    {"{'enum': []}", NULL, "bad-type"},
    {"{'enum': ['a', 'a']}", NULL, "bad-type"},
    {"{'enum': ['a', 'b'], 'max': 0}", NULL, "bad-type"},
    {"{'type': 'u8', 'usage': 'Dynamic'}", NULL, "bad-type"},
};

static const char *scene_with(const FieldCase *field) {
    return format("{'types': {" RECORDS "'T': {'usage': [], 'fields': {'f': %s}}},"
                  " 'objects': [{'name': 'A', 'components': {'T': {%s%s}}}, {'name': 'B'}]}",
                  field->definition, field->given ? "'f': " : "", field->given ? field->given : "");
}

// The dump is compared as text, since cJSON would round the large integers.
START_TEST(values_reach_the_blob_exactly) {
    Job *job = bake_json(scene_with(&accepted[_i]), (JobOptions){0});
    ck_assert_str_eq(diagnostics_of(job), "");
    Text compact = {.heap = test_heap()};
    for (const char *at = dump_of(job); *at; at++) {
        text_add(&compact, *at == '"' ? "'" : at, *at != ' ');
    }
    assert_contains(text_string(&compact), format("'T':{'f':%s}", accepted[_i].result));
}
END_TEST

START_TEST(what_does_not_fit_is_an_error) {
    const char *scene = scene_with(&refused[_i]);
    check_example(&(Example){strstr(scene, "'T'"), scene, .diagnostics = refused[_i].result});
}
END_TEST

START_TEST(fields_are_laid_out_by_alignment_then_name) {
    const char *scene = "{'types': {'T': {'usage': [], 'fields': {%s}}},"
                        " 'objects': [{'components': {'T': {}}}]}";
    const Job *one =
        bake_json(format(scene, "'a': 'u8', 'z': 'f64', 'n': 'vec3', 'm': 'i32', 'h': 'u16'"),
                  (JobOptions){0});
    const Job *two =
        bake_json(format(scene, "'h': 'u16', 'm': 'i32', 'n': 'vec3', 'z': 'f64', 'a': 'u8'"),
                  (JobOptions){0});
    ck_assert_uint_eq(one->blob.size, two->blob.size);
    ck_assert_mem_eq(one->blob.data, two->blob.data, one->blob.size);

    const bake_blob *blob = &one->blob.view;
    const bake_blob_type *type = bake_blob_type_at(blob, bake_blob_find_type(blob, "T"));
    Text layout = {.heap = test_heap()};
    for (uint32_t i = 0; i < type->field_count; i++) {
        const bake_blob_field *field = &bake_blob_fields(blob, type)[i];
        text_format(&layout, "%s@%u ", bake_blob_text(blob, field->name), field->offset);
    }
    ck_assert_str_eq(text_string(&layout), "z@0 m@8 n@12 h@24 a@26 ");
    ck_assert_uint_eq(type->size, 32);
}
END_TEST

static const Example definitions[] = {
    {"a type with a usage needs no baker, and one without does",
     "{'types': {'Enemy': {'usage': 'Dynamic'}, 'Plain': {}},"
     " 'objects': [{'name': 'A', 'components': {'Enemy': {}, 'Plain': {}}}]}",
     .facts = {{"A", "types", "Enemy LocalToWorld LocalTransform"}}, .diagnostics = "no-baker in A",
     .says = "give its type a 'usage'"},
    {"systems see a bakingOnly type, and the blob does not",
     "{'types': {'Hint': {'usage': [], 'bakingOnly': true, 'fields': {'n': 'u8'}},"
     "           'Count': {'fields': {'n': 'u8'}}},"
     " 'systems': [{'name': 'S', 'add': {'Count': {'n': {'from': 'Hint.n'}}}}],"
     " 'objects': [{'name': 'A', 'components': {'Hint': {'n': 4}}}]}",
     .facts = {{"A", "types", "Count"}, {"A", "Count/n", "4"}}},
    {"users' names are kept byte for byte",
     "{'types': {'_t': {'usage': [], 'fields': {'extras': 'u8', 'N': 'u8', 'n': 'u8'}},"
     "           'Entity': {'fields': {'x': 'u8'}}, 'U': {'usage': [], 'fields': {'e': 'Entity'}}},"
     " 'objects': [{'name': 'A', 'components': {'_t': {'extras': 1, 'N': 2, 'n': 3}, 'U': {}}}]}",
     .facts = {{"A", "_t", "{'N':2,'extras':1,'n':3}"}, {"A", "U", "{'e':{'x':0}}"}}},
    {"a field that the type lacks is a warning, at any depth",
     "{'types': {" RECORDS "'T': {'usage': [], 'fields': {'list': 'Pair[]'}}},"
     " 'objects': [{'name': 'A', 'components': {'T': {'list': [{'c': 1}]}}}]}",
     .diagnostics = "unused-field in A", .says = "T.list.c"},
    {"a broken type is reported once",
     "{'types': {'A': {'fields': {'b': 'B'}}, 'B': {'usage': [], 'fields': {'a': 'A'}}},"
     " 'bakers': [{'name': 'Baker', 'authoring': 'X', 'add': {'A': {'b': {'from': 'x'}}}}],"
     " 'systems': [{'name': 'S', 'query': {'where': {'A.b': 1}}}],"
     " 'objects': [{'components': {'B': {'a': 1}, 'X': {'x': 1}}}]}",
     .diagnostics = "bad-type", .says = "hold itself"},
    {"a list of lists has a way out", "{'types': {'Grid': {'fields': {'cells': 'u8[][]'}}}}",
     .diagnostics = "unknown-type", .says = "a list of records"},
    {"the types of the rules cannot be replaced", "{'types': {'Static': {}}}",
     .diagnostics = "reserved-name"},
};
EXAMPLES_TEST(definitions)

SUITE(types) {
    tcase_add_loop_test(tests, values_reach_the_blob_exactly, 0, COUNT_OF(accepted));
    tcase_add_loop_test(tests, what_does_not_fit_is_an_error, 0, COUNT_OF(refused));
    tcase_add_test(tests, fields_are_laid_out_by_alignment_then_name);
    add_examples(tests, definitions);
}
