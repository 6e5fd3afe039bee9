// Finds the nodes that move: the targets of animations, and the joints of skins.
#include "import/gltf/gltf.h"

static bool is_pose(const char *property) {
    return strcmp(property, "translation") == 0 || strcmp(property, "rotation") == 0 ||
           strcmp(property, "scale") == 0;
}

static void mark_animated(Gltf *gltf, const Value *index) {
    uint32_t node = gltf_index(gltf, index, &gltf->nodes);
    if (node != NONE) {
        gltf->facts[node].animated = true;
    }
}

// Marks the node that a JSON pointer such as "/nodes/4/rotation" leads to. Returns false if the
// pointer leads to anything but a node's pose.
static bool follow_pointer(Gltf *gltf, const Value *pointer) {
    static const char prefix[] = "/nodes/";
    const Str *text = NULL;
    Decimal decimal;
    if (!expect_string(pointer, "pointer", &text, gltf->diags) ||
        strncmp(text->text, prefix, strlen(prefix)) != 0 ||
        !decimal_scan(text->text + strlen(prefix), &decimal) || *decimal.end != '/' ||
        !is_pose(decimal.end + 1)) {
        return false;
    }
    Value index = value_from_decimal(&decimal, pointer->place);
    mark_animated(gltf, &index);
    return true;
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
        mark_animated(gltf, node);
    } else if (!follow_pointer(gltf, pointer)) {
        gltf_index(gltf, node, &gltf->nodes); // only to report a bad index
        gltf_skip(gltf, target->place, "animation of anything but a node's pose");
    }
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
            mark_animated(gltf, &joints.items[j]);
        }
    }
}
