#include "support/examples.h"

#include "emit/report.h"
#include "inspect/dump.h"

Job *bake_json(const char *scene, JobOptions options) {
    write_json("scene.json", scene);
    options.threads = MAX(options.threads, 1);
    Job *job = job_create(test_heap(), &options);
    job_bake(job, scratch_path("scene.json"));
    return job;
}

Job *bake_existing(const char *name, JobOptions options) {
    options.threads = 1;
    Job *job = job_create(test_heap(), &options);
    job_bake_source(job, input_open(&job->input, scratch_path(name), (Place){0}, &job->diags));
    return job;
}

const char *findings_in_full(Job *job) {
    Text text = {.heap = job->heap};
    for (size_t i = 0; i < job->diags.list.count; i++) {
        const Diag *diag = &job->diags.list.items[i];
        const Source *source = sources_at(&job->sources, diag->place);
        text_format(&text, "%s@%u ", source ? source->path : "", diag->place.offset);
        diag_add_path(diag, &text);
        text_format(&text, ": %s (%s)\n", diag->message, diag->hint ? diag->hint : "");
    }
    return text_string(&text);
}

const char *diagnostics_of(Job *job) {
    Text text = {.heap = job->heap};
    for (size_t i = 0; i < job->diags.list.count; i++) {
        const Diag *diag = &job->diags.list.items[i];
        Text path = {.heap = job->heap};
        text_format(&text, "%s%s", i ? "; " : "", diag_code_name(diag));
        if (diag_add_path(diag, &path)) {
            text_format(&text, " in %s", text_string(&path));
        }
    }
    return text_string(&text);
}

static const char *messages_of(Job *job) {
    Text text = {.heap = job->heap};
    for (size_t i = 0; i < job->diags.list.count; i++) {
        const Diag *diag = &job->diags.list.items[i];
        text_format(&text, "%s; %s\n", diag->message, diag->hint ? diag->hint : "");
    }
    return replace_all(format("%s", text_string(&text)), '"', '\'');
}

const char *report_of(Job *job) {
    Text text = {.heap = job->heap};
    ck_assert_msg(job->blob.data, "no blob: %.1000s", messages_of(job));
    ck_assert(report_write(&job->result, &job->blob, &job->workers, text_sink(&text)));
    return text_string(&text);
}

const char *dump_of(Job *job) {
    Text text = {.heap = job->heap};
    bake_blob verified;
    ck_assert_msg(job->blob.data, "no blob: %.1000s", messages_of(job));
    ck_assert_int_eq(bake_blob_open(&verified, job->blob.data, job->blob.size, NULL), 0);
    ck_assert(dump_write(&verified, BAKE_NONE, job->heap, text_sink(&text)));
    return text_string(&text);
}

const void *component_of(const Job *job, uint32_t entity, const char *type) {
    const bake_blob *blob = &job->blob.view;
    bake_entity number = job->blob.numbers[entity];
    uint32_t index = bake_blob_find_type(blob, type);
    if (number == NONE || index == BAKE_NONE) {
        return NULL;
    }
    return bake_section_component(bake_blob_section(blob, bake_blob_section_of(blob, number)),
                                  number, index);
}

// One member of each item of a list or, with no `key`, the keys of an object.
static const char *join(const cJSON *items, const char *key, const char *separator) {
    Text text = {.heap = test_heap()};
    for (const cJSON *item = items ? items->child : NULL; item; item = item->next) {
        text_put(&text, item == items->child ? "" : separator);
        text_put(&text, key ? cJSON_GetStringValue(json_at(item, key)) : item->string);
    }
    return text_string(&text);
}

static const char *look_up(const Fact *fact, const cJSON *report, const cJSON *dump) {
    const cJSON *object = find_by_path(json_at(report, "objects"), fact->path);
    const cJSON *entity = find_by_path(json_at(dump, "entities"), fact->path);
    if (!object) {
        return "(no such object)";
    }
    if (strcmp(fact->what, "outcome") == 0 || strcmp(fact->what, "reason") == 0) {
        return cJSON_GetStringValue(json_at(object, fact->what));
    }
    if (!entity) {
        return "(not in the blob)";
    }
    if (strcmp(fact->what, "types") == 0) {
        return join(json_at(entity, "components"), NULL, " ");
    }
    return strcmp(fact->what, "section") == 0
               ? json_text(entity, "section")
               : json_text(json_at(entity, "components"), fact->what);
}

static void expect(const Example *example, const char *what, const char *actual,
                   const char *wanted) {
    ck_assert_msg(!wanted || strcmp(actual, wanted) == 0, "%s: %s\n  is      %.900s\n  and not %s",
                  example->title, what, actual, wanted);
}

static void check_outputs(const Example *example, Job *job) {
    const cJSON *report = parse_json(report_of(job));
    const cJSON *dump = parse_json(dump_of(job));
    expect(example, "paths", join(json_at(report, "objects"), "path", ", "), example->paths);
    expect(example, "systems", join(json_at(report, "systems"), "name", " "), example->systems);
    for (size_t i = 0; i < COUNT_OF(example->facts) && example->facts[i].path; i++) {
        const Fact *fact = &example->facts[i];
        expect(example, format("%s of %s", fact->what, fact->path), look_up(fact, report, dump),
               fact->is);
    }
}

void check_example(const Example *example) {
    for (size_t i = 0; i < COUNT_OF(example->files) && example->files[i].name; i++) {
        write_json(example->files[i].name, example->files[i].text);
    }
    const char *with = example->with ? scratch_path(example->with) : NULL;
    Job *job = bake_json(example->scene,
                         (JobOptions){.with = {&with, with ? 1 : 0}, .target = example->target});
    const char *messages = messages_of(job);
    expect(example, format("diagnostics\n%.900s", messages), diagnostics_of(job),
           example->diagnostics ? example->diagnostics : "");
    ck_assert_msg(!example->says || strstr(messages, example->says), "%s: no \"%s\" in\n%.900s",
                  example->title, example->says, messages);
    for (size_t i = 0; i < job->diags.list.count; i++) {
        const Diag *diag = &job->diags.list.items[i];
        ck_assert_msg(diag->place.source && diag->hint, "%s: \"%s\" lacks a place or a hint",
                      example->title, diag->message);
    }
    if (diags_reach(&job->diags, 0, KIND_FATAL) && !example->facts[0].path && !example->paths) {
        ck_assert_msg(!job->blob.data, "%s: a blob was made despite an error", example->title);
    } else {
        check_outputs(example, job);
    }
}
