// Finds the nodes that move: the targets of animations, and the joints of skins. Also those
// that an animation shows or hides.
#include "import/gltf/gltf.h"

static bool is_pose(const char *property) {
    return strcmp(property, "translation") == 0 || strcmp(property, "rotation") == 0 ||
           strcmp(property, "scale") == 0;
}

// The facts of the node with this index. If there is no such node, some that nothing reads.
static NodeFacts *facts_at(Gltf *gltf, const Value *index) {
    uint32_t node = gltf_index(gltf, index, &gltf->nodes);
    return node == NONE ? NEW(&gltf->scratch, NodeFacts) : &gltf->facts[node];
}

// The property that a JSON pointer such as "/nodes/4/rotation" leads to, with the node in `*index`.
// Empty if the pointer leads to anything but a node's.
static const char *follow_pointer(Gltf *gltf, const Value *pointer, Value *index) {
    static const char prefix[] = "/nodes/";
    const Str *text = NULL;
    Decimal decimal;
    if (!expect_string(pointer, "pointer", &text, gltf->diags) ||
        strncmp(text->text, prefix, strlen(prefix)) != 0 ||
        !decimal_scan(text->text + strlen(prefix), &decimal) || *decimal.end != '/') {
        return "";
    }
    *index = value_from_decimal(&decimal, pointer->place);
    return decimal.end + 1;
}

static void read_channel(Gltf *gltf, const Value *channel) {
    const Value *target = gltf_require(gltf, channel, "a channel", "target");
    const Str *path = NULL;
    if (!expect_object(channel, "a channel", gltf->diags) ||
        !expect_object(target, "target", gltf->diags) ||
        !expect_string(gltf_require(gltf, target, "target", "path"), "path", &path, gltf->diags)) {
        return;
    }
    const Value *node = gltf_get(target, "node");
    const Value *pointer = gltf_get(gltf_extension(target, "KHR_animation_pointer"), "pointer");
    if (is_pose(path->text)) {
        facts_at(gltf, node)->animated = true;
        return;
    }
    Value pointed;
    const char *property = follow_pointer(gltf, pointer, &pointed);
    if (is_pose(property)) {
        facts_at(gltf, &pointed)->animated = true;
        return;
    }
    if (gltf->imports_editor_meaning &&
        strcmp(property, "extensions/KHR_node_visibility/visible") == 0) {
        facts_at(gltf, &pointed)->visibility_animated = true;
    }
    gltf_index(gltf, node, &gltf->nodes); // only to report a bad index
    gltf_skip(gltf, target->place, "animation of anything but a node's pose");
}

void gltf_find_animated(Gltf *gltf) {
    for (uint32_t i = 0; i < gltf->animations.count; i++) {
        Value channels = gltf_list(gltf, &gltf->animations.items[i], "channels");
        for (uint32_t j = 0; j < channels.count; j++) {
            read_channel(gltf, &channels.items[j]);
        }
    }
    for (uint32_t i = 0; i < gltf->skins.count; i++) {
        Value joints = gltf_list(gltf, &gltf->skins.items[i], "joints");
        for (uint32_t j = 0; j < joints.count; j++) {
            NodeFacts *joint = facts_at(gltf, &joints.items[j]);
            joint->animated = joint->is_joint = true;
        }
    }
}
