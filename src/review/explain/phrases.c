// The phrases that the text, the JSON and the page of `bake view` explain an outcome with.
#include "review/explain/render.h"

const char *const outcome_meanings[] = {[OUTCOME_BAKING_ONLY] = "not in the blob",
                                        [OUTCOME_STRIPPED] = "not in the blob",
                                        [OUTCOME_MANUAL] =
                                            "only the transform components that its bakers add",
                                        [OUTCOME_NO_TRANSFORM] = "in the blob, with no transform",
                                        [OUTCOME_IMMOBILE] = "fixed in world space, with no Parent",
                                        [OUTCOME_ROOT] = "can move, in world space, with no Parent",
                                        [OUTCOME_CHILD] = "follows its Parent"};

void phrase_path_between(const BakeResult *result, const char *before, uint32_t entity,
                         const char *after, Text *text) {
    text_put(text, before);
    tree_add_path(&result->world->tree, entity, text);
    text_put(text, after);
}

static void put_decider(const BakeResult *result, const Explanation *explanation, const char *what,
                        Text *text) {
    if (explanation->decider == explanation->entity) {
        text_format(text, "it%s", what);
    } else {
        phrase_path_between(result, "its ancestor ", explanation->decider, what, text);
    }
}

// Says which ancestor carries the entity, or why none does.
static void put_carrying(const BakeResult *result, const Explanation *explanation, Text *text) {
    if (explanation->decider == NONE) {
        text_put(text, result->world->tree.parents[explanation->entity] == NONE
                           ? "it is at the top, with nothing to carry it"
                           : "no ancestor is Dynamic, so nothing carries it");
        return;
    }
    Usage usage = result->world->usage[explanation->decider];
    const char *what = " is WorldSpace and not Dynamic, so nothing carries it";
    if (usage & USAGE_MANUAL_OVERRIDE) {
        what = result->rules == RULES_UNITY
                   ? " has ManualOverride, which carries it under the unity rules"
                   : " has ManualOverride, which attaches no children";
    } else if (usage & USAGE_DYNAMIC) {
        what = " is Dynamic, and carries it";
    }
    put_decider(result, explanation, what, text);
}

// Gives the chain from the ancestor that carries down to the descendant that is carried.
static void put_promotion(const BakeResult *result, const Explanation *explanation, Text *text) {
    if (explanation->carried == NONE) {
        return;
    }
    bool is_child = explanation->carried == explanation->decider;
    if (explanation->carrier != NONE) {
        bool is_manual = result->world->usage[explanation->carrier] & USAGE_MANUAL_OVERRIDE;
        phrase_path_between(
            result, "its ancestor ", explanation->carrier,
            is_manual ? " has ManualOverride, and carries " : " is Dynamic, and carries ", text);
    }
    phrase_path_between(result, is_child ? "its child " : "its descendant ", explanation->carried,
                        explanation->carrier == NONE ? " is carried" : "", text);
    if (!is_child) {
        phrase_path_between(result, " by way of its child ", explanation->decider, "", text);
    }
    text_put(text, "; so ");
}

static void put_ignored_components(const BakeResult *result, uint32_t entity, Text *text) {
    const Node *node = result_node(result, entity);
    bool is_first = true;
    for (uint32_t i = 0; i < node->component_count; i++) {
        const Value *component = &node->components[i];
        if (target_ignores(result->target, component->key) && component_is_present(component)) {
            if (is_first) {
                text_format(text, "; the target %s ignores its", result->target->name->text);
            }
            text_format(text, "%s %s", is_first ? "" : " and", component->key->text);
            is_first = false;
        }
    }
}

void phrase_reason(const BakeResult *result, const Explanation *explanation, Text *text) {
    switch (explanation->reason) {
    case REASON_BAKING_ONLY:
        put_decider(result, explanation, " has BakingOnly", text);
        break;
    case REASON_DESTROYED:
        put_decider(result, explanation, " was destroyed by a system", text);
        break;
    case REASON_DROPPED:
        put_decider(result, explanation, " has ", text);
        text_format(text, "%s, which the target %s drops",
                    target_drops(result->target, result_node(result, explanation->decider))->text,
                    result->target->name->text);
        return;
    case REASON_STATIC:
        put_decider(result, explanation, " is static", text);
        break;
    case REASON_MANUAL_OVERRIDE:
        text_put(text, "ManualOverride is requested for it, so other flags are ignored");
        break;
    case REASON_PROMOTED:
        put_promotion(result, explanation, text);
        text_put(text, explanation->outcome == OUTCOME_CHILD ? "it is needed as a Parent"
                                                             : "it is kept, but it is static");
        break;
    case REASON_UNREQUESTED:
        text_put(text, "nothing requests it, and no child needs it as a Parent");
        break;
    case REASON_NONE:
        text_put(text, "only None is requested for it, and no child needs it as a Parent");
        break;
    case REASON_WORLD_SPACE:
        phrase_path_between(result, "WorldSpace is requested for it, or else ",
                            explanation->decider, " would carry it", text);
        break;
    case REASON_DYNAMIC:
    case REASON_NOT_CARRIED:
        text_put(text,
                 explanation->reason == REASON_DYNAMIC ? "it is Dynamic; " : "it is not Dynamic; ");
        put_carrying(result, explanation, text);
        break;
    case REASON_CARRIED:
        put_carrying(result, explanation, text);
        break;
    }
    if (!result_is_additional(result, explanation->entity)) {
        put_ignored_components(result, explanation->entity, text);
    }
}

void phrase_request(const BakeResult *result, const Request *request, Text *text) {
    const char *baker = request->baker ? request->baker->text : "";
    switch (request->kind) {
    case REQUEST_OWN_USAGE:
        text_put(text, "its own \"usage\"");
        break;
    case REQUEST_BAKER:
        text_format(text, "the baker %s", baker);
        break;
    case REQUEST_REFERENCE:
        phrase_path_between(result, "a reference on ", request->from, ", by the baker ", text);
        text_put(text, baker);
        break;
    case REQUEST_PREFAB_ROOT:
        text_put(text, "being the root of a prefab entity");
        break;
    case REQUEST_LINKED_GROUP:
        phrase_path_between(result, "the LinkedEntityGroup of ", request->from, "", text);
        break;
    }
}

static void put_edit(const BakeResult *result, uint32_t entity, const RemedyEdit *edit,
                     Text *text) {
    Usage flags_left = result->world->usage[edit->entity] & USAGE_FLAGS & (Usage)~edit->usage;
    if (edit->kind == REMEDY_CLEAR_STATIC) {
        text_put(text, "clear \"static\" on ");
    } else if (edit->kind == REMEDY_REMOVE_BAKING_ONLY) {
        text_put(text, "remove BakingOnly from ");
    } else {
        text_put(text, edit->kind == REMEDY_REQUEST ? "request "
                       : flags_left                 ? "stop requesting "
                                                    : "request Renderable in place of ");
        usage_add_text(text, edit->usage);
        text_put(text, " for ");
    }
    if (edit->entity == entity) {
        text_put(text, "it");
    } else {
        tree_add_path(&result->world->tree, edit->entity, text);
    }
    if (edit->ancestor_count) {
        text_format(text, " and %u more above it", edit->ancestor_count);
    }
}

void phrase_remedy(const BakeResult *result, uint32_t entity, const Remedy *remedy, Text *text) {
    for (uint32_t i = 0; i < remedy->edit_count; i++) {
        text_put(text, i ? ", and " : "");
        put_edit(result, entity, &remedy->edits[i], text);
    }
}
