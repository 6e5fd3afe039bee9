#include "sim/fixture.h"

#include "sim/run.h"

Result simulate_yard(const char *replay) {
    write_json("replay.json", replay);
    return run("bake simulate " YARD " replay.json");
}

Result simulate_scene(const char *scene, const char *replay) {
    write_json("scene.json", scene);
    write_json("replay.json", replay);
    return run("bake simulate scene.json replay.json");
}

const char *sim_findings(const char *arguments) {
    Result result = run("bake simulate --format json %s", arguments);
    const cJSON *finding = NULL;
    Text text = {.heap = test_heap()};
    cJSON_ArrayForEach(finding, json_at(parse_json(result.out), "diagnostics")) {
        const char *path = cJSON_GetStringValue(json_at(finding, "path"));
        if (!cJSON_IsNull(json_at(finding, "tick"))) {
            text_format(&text, "%s %s %s;", json_at(finding, "severity")->valuestring,
                        json_at(finding, "code")->valuestring, path ? path : "");
        }
    }
    ck_assert_msg(result.status == (strstr(text_string(&text), "error ") != NULL),
                  "exit %d: %.900s", result.status, result.out);
    return text_string(&text);
}

void assert_passes_at(Result result, const char *file, int line) {
    ck_assert_msg(result.status == 0 && !*result.err, "%s:%d: exit %d: %.900s", file, line,
                  result.status, result.err);
}

Sim *sim_open(const char *scene, const char *replay, SimOptions options) {
    Job *job = job_create(test_heap(), &(JobOptions){.threads = 1});
    ck_assert_int_eq(job_bake(job, scene), STATUS_DONE);
    Sim *sim = run_start(job, &(RunRequest){.blob = &job->blob.view, .replay = replay}, job->heap);
    ck_assert_msg(sim, "%s", job->diags.list.items[0].message);
    sim->options.after_phase = options.after_phase;
    sim->options.context = options.context;
    return sim;
}

const char *sim_run_to_end(Sim *sim) {
    while (!sim_is_over(sim)) {
        sim_tick(sim);
    }
    sim_finish(sim);
    Text text = {.heap = test_heap()};
    for (size_t i = 0; i < sim->findings.count; i++) {
        const Diag *diag = &sim->diags->list.items[sim->findings.items[i].diag];
        text_format(&text, "%s ", diag_code_name(diag));
        diag_add_path(diag, &text);
        text_format(&text, ": %s\n", diag->message);
    }
    return text_string(&text);
}
