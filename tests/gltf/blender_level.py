"""Makes testdata/blender/level.gltf, the level of bake-blender(7). The tests read that file and need no Blender.

    blender --background --factory-startup --python tests/gltf/blender_level.py -- testdata/blender/level.gltf

The values are of the kinds that Blender's panel makes, so there are floats for integers and integers for booleans.
"""
import importlib
import sys
from typing import Any

bpy: Any = importlib.import_module("bpy")  # it exists only inside Blender

Position = tuple[float, float, float]  # in Blender's axes, where Z is up


def add(name: str, position: Position, properties: dict[str, Any], data: Any = None, parent: Any = None,
        collection: Any = None) -> Any:
    made = bpy.data.objects.new(name, data)
    made.location = position
    made.parent = parent
    for key, value in properties.items():
        made[key] = value
    (collection or bpy.context.scene.collection).objects.link(made)
    return made


def square(name: str, half_width: float) -> Any:
    mesh = bpy.data.meshes.new(name)
    corners = [(x * half_width, y * half_width, 0) for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
    mesh.from_pydata(corners, [], [(0, 1, 2, 3)])
    return mesh


def instance(of: Any, name: str, position: Position, properties: dict[str, Any], collection: Any = None) -> Any:
    made = add(name, position, properties, collection=collection)
    made.instance_type = "COLLECTION"
    made.instance_collection = of
    return made


def add_houses(panel: Any) -> None:
    """A house is instanced twice in the scene, and twice in a street that is itself instanced twice."""
    house = bpy.data.collections.new("House")
    house["section"] = 9  # the exporter drops a collection's properties
    lever = add("Lever", (1, 0, 1), {"id": "lever"}, panel, collection=house)
    walls = add("Walls", (0, 0, 0), {}, square("Walls", 2), collection=house)
    add("Door", (0, 2, 0), {"id": "door", "Door.opener": lever}, panel, walls, house)
    instance(house, "House", (10, 0, 0), {"id": "inn", "section": 1})
    instance(house, "House.001", (20, 0, 0), {"id": "forge", "section": 2.0})
    street = bpy.data.collections.new("Street")
    instance(house, "Left", (-3, 0, 0), {"id": "left"}, street)
    instance(house, "Right", (3, 0, 0), {"id": "right"}, street)
    instance(street, "North", (0, 30, 0), {"id": "north", "section": "3"})
    instance(street, "South", (0, -30, 0), {"id": "south", "section": 4})


def add_flag() -> None:
    pole = add("Pole", (-5, 0, 0), {}, bpy.data.armatures.new("Pole"))
    bpy.context.view_layer.objects.active = pole
    bpy.ops.object.mode_set(mode="EDIT")
    bone = pole.data.edit_bones.new("Halyard")
    bone.tail = (0, 0, 1)
    bpy.ops.object.mode_set(mode="OBJECT")
    flag = add("Flag", (0, 0, 3), {}, square("Flag", 0.5), pole)
    flag.vertex_groups.new(name="Halyard").add(range(4), 1, "REPLACE")
    flag.modifiers.new("Armature", "ARMATURE").object = pole


def add_level() -> None:
    panel = square("Panel", 0.5)
    panel["Key.code"] = "on the wrong tab"
    bpy.context.scene["author"] = "level design"
    add("Ground", (0, 0, 0), {"static": 1, "MeshCollider": 1.0}, square("Ground", 50))
    add("Start", (0, -2, 0), {"PlayerStart": 1.0})
    key = add("Key.001", (3, 4, 1), {"id": "key", "Key.code": "Docks", "active": 0}, panel)
    add("Gate", (0, 8, 0), {"Door.opener": key, "Door.locked": 1, "BoxCollider.size": [4.0, 3.0, 0.25]}, panel)
    add("Thug", (5, 5, 0), {"prefab": "Thug"})
    add("Thug.001", (0, 0, 0), {"prefab": "Thug", "Health.points": 80.0, "Enemy": 0, "MeshRenderer": 0}, panel)
    add("Crate", (0, 0, 2), {"components": '{"Rigidbody": {"mass": 20}, "BoxCollider": {}}'}, panel)
    add("Lamp", (0, 0, 4), {"Light.range": 12, "Static": "True"}, bpy.data.lights.new("Lamp", "POINT"))
    add("Rock", (7, 7, 0), {"scatter": {"seed": 4, "surface": key}, "lod.bias": 2, "usage": "Scenery"}, panel)
    add_houses(panel)
    add_flag()


bpy.ops.wm.read_factory_settings(use_empty=True)
add_level()
bpy.ops.export_scene.gltf(filepath=sys.argv[-1], export_format="GLTF_EMBEDDED", export_extras=True,
                          export_lights=True, export_normals=False, export_texcoords=False)
