#include "bakers/requests.h"

#include "world/data_path.h"
#include "json/expect.h"

// It has a path or an expression, either of which gives a reference or lists of them.
typedef struct DeclaredRequest {
    const DataPath *path;
    const Expression *expression;
    Usage usage;
} DeclaredRequest;

static DeclaredRequest read_request(const Value *written, Scripts *scripts, Worker *worker) {
    enum { FROM, EXPR, USAGE, KEY_COUNT };
    static const char *const keys[] = {"from", "expr", "usage", NULL};
    const Value *found[KEY_COUNT];
    const Str *from = NULL;
    DeclaredRequest request = {0};
    if (!expect_keys(written, "a request", keys, found, worker->diags)) {
        return request;
    }
    if (!found[FROM] == !found[EXPR]) {
        expect_failed(written, "a request", "an object with either \"from\" or \"expr\"",
                      worker->diags);
    }
    if (expect_string(found[FROM], "\"from\"", &from, worker->diags)) {
        request.path = data_path_parse(from, worker);
    }
    request.expression = expression_read(scripts, found[EXPR], "\"expr\"", IN_BAKER, worker);
    expect_usage(found[USAGE], &request.usage, worker->diags);
    return request;
}

DeclaredRequests requests_read(const Value *list, Scripts *scripts, Worker *worker) {
    DeclaredRequests requests = {
        .count = expect_array(list, "\"requests\"", worker->diags) ? list->count : 0};
    requests.items = NEW_ARRAY(worker->arena, DeclaredRequest, requests.count);
    for (uint32_t i = 0; i < requests.count; i++) {
        requests.items[i] = read_request(&list->items[i], scripts, worker);
        requests.has_expression |= requests.items[i].expression != NULL;
    }
    return requests;
}

static void request_all(bake_baker *baker, const DeclaredRequest *request, const Value *targets) {
    if (value_absent(targets) || (targets->kind == VALUE_BOOL && !targets->boolean)) {
        return; // `condition and object` gives false
    }
    if (targets->kind == VALUE_ARRAY) {
        for (uint32_t i = 0; i < targets->count; i++) {
            request_all(baker, request, &targets->items[i]);
        }
    } else if (targets->kind == VALUE_STRING) {
        // Where a reference was written decides what it names, and Lua's text has lost that.
        const Value *authored =
            request->expression ? value_find_string(baker_data(baker), targets->string) : NULL;
        baker_reference(baker, authored ? authored : targets, request->usage);
    } else if (targets->kind == VALUE_ENTITY) { // of no declared type, so it is still an object
        baker_reference_object(baker, targets->entity, request->usage);
    } else {
        expect_failed(targets, "what is requested", "a reference, or a list of them",
                      baker_worker(baker)->diags);
    }
}

void requests_make(const DeclaredRequests *requests, bake_baker *baker, const ScriptScope *scope) {
    for (uint32_t i = 0; i < requests->count; i++) {
        const DeclaredRequest *request = &requests->items[i];
        Value computed;
        if (request->path) {
            request_all(baker, request, data_path_read(request->path, baker_read_log(baker)));
        } else if (expression_evaluate(request->expression, scope, (ValueType){0},
                                       baker_worker(baker)->arena, &computed)) {
            request_all(baker, request, &computed);
        }
    }
}
