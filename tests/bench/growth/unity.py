"""Shapes of Unity projects."""

from pathlib import Path

from .shape import shape, write

YAML = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n"
SUBSCENE_GUID = "45a335734b1572644a6a5d09d87adc65"


def game_object(index: int, parent: int = 0, children: range = range(0), fields: str = "") -> str:
    """A GameObject with the fileID 10 * (index + 1). Its Transform and its script take the next two."""
    at = 10 * (index + 1)
    listed = "".join(f"\n  - {{fileID: {10 * child + 11}}}" for child in children) or " []"
    text = f"--- !u!1 &{at}\nGameObject:\n  m_Component:\n  - component: {{fileID: {at + 1}}}\n"
    text += f"  - component: {{fileID: {at + 2}}}\n" if fields else ""
    text += (f"  m_Name: o{index}\n  m_IsActive: 1\n--- !u!4 &{at + 1}\nTransform:\n  m_GameObject: {{fileID: {at}}}\n"
             "  m_LocalRotation: {x: 0, y: 0, z: 0, w: 1}\n  m_LocalPosition: {x: 0, y: 0, z: 0}\n"
             f"  m_LocalScale: {{x: 1, y: 1, z: 1}}\n  m_Children:{listed}\n  m_Father: {{fileID: {parent}}}\n")
    if fields:
        text += (f"--- !u!114 &{at + 2}\nMonoBehaviour:\n  m_GameObject: {{fileID: {at}}}\n  m_Enabled: 1\n"
                 f"  m_Script: {{fileID: 11500000, guid: {'f' * 32}, type: 3}}\n  m_Name: \n"
                 f"  m_EditorClassIdentifier: \n{fields}")
    return text


def instance(file_id: int, guid: int, overrides: list[tuple[int, str, int]]) -> str:
    listed = "".join(f"\n    - target: {{fileID: {target}, guid: {guid:032x}, type: 3}}\n      propertyPath: {path}\n"
                     f"      value: {value}\n      objectReference: {{fileID: 0}}" for target, path, value in overrides)
    return (f"--- !u!1001 &{file_id}\nPrefabInstance:\n  m_Modification:\n    m_TransformParent: {{fileID: 0}}\n"
            f"    m_Modifications:{listed or ' []'}\n"
            f"  m_SourcePrefab: {{fileID: 100100000, guid: {guid:032x}, type: 3}}\n")


def prefab(folder: Path, guid: int, text: str) -> None:
    write(folder / f"Assets/p{guid}.prefab", YAML + text)
    write(folder / f"Assets/p{guid}.prefab.meta", f"fileFormatVersion: 2\nguid: {guid:032x}\n")


@shape(20, "check Assets")
def linked_prefabs(folder: Path, n: int) -> None:
    """Each prefab has a script that refers to the next."""
    for guid in range(1, n + 1):
        link = f"  next: {{fileID: 10, guid: {guid % n + 1:032x}, type: 3}}\n"
        prefab(folder, guid, game_object(0, 0, range(1, 10), link) + "".join(game_object(i, 11) for i in range(1, 10)))


@shape(2000, "Assets/s.unity -q")
def managed_references(folder: Path, n: int) -> None:
    items = "".join(f"    - rid: {1000 + i}\n      type: {{class: A, ns: , asm: B}}\n      data:\n        v: 0\n"
                    for i in range(n))
    prefab(folder, 1, game_object(0, fields="  references:\n    version: 2\n    RefIds:\n" + items))
    overrides = [(12, f"managedReferences[{1000 + i}].v", i) for i in range(n)]
    write(folder / "Assets/s.unity", YAML + instance(5, 1, overrides))


@shape(100, "check Assets/s.unity -q")
def script_instances(folder: Path, n: int) -> None:
    """Every instance has its prefab's 100 scripts of 60 fields."""
    fields = "".join(f"  f{i}: {{x: {i}, y: 0, z: 1}}\n" for i in range(60))
    prefab(folder, 1, game_object(0, 0, range(1, 101))
           + "".join(game_object(i, 11, fields=fields) for i in range(1, 101)))
    write(folder / "Assets/s.unity",
          YAML + "".join(instance(5 + i, 1, [(11, "m_LocalPosition.x", i)]) for i in range(n)))


def script(file_id: int, owner: int, guid: int, fields: str = "") -> str:
    return (f"--- !u!114 &{file_id}\nMonoBehaviour:\n  m_GameObject: {{fileID: {owner}}}\n  m_Enabled: 1\n"
            f"  m_Script: {{fileID: 11500000, guid: f{guid:031x}, type: 3}}\n{fields}")


def stripped(class_id: int, file_id: int, original: int, instance_id: int) -> str:
    return (f"--- !u!{class_id} &{file_id} stripped\n{'GameObject' if class_id == 1 else 'Transform'}:\n"
            f"  m_CorrespondingSourceObject: {{fileID: {original}}}\n  m_PrefabInstance: {{fileID: {instance_id}}}\n")


def with_changes(instance_text: str, name: str, items: list[str]) -> str:
    """An instance with one more list of changes, such as m_RemovedComponents."""
    listed = "".join(f"    - {item}\n" for item in items)
    return instance_text.replace("  m_SourcePrefab:", f"    {name}:\n{listed}  m_SourcePrefab:")


def scene(folder: Path, text: str) -> None:
    write(folder / "Assets/s.unity", YAML + text)


@shape(4000, "Assets/s.unity -q")
def overridden_fields(folder: Path, n: int) -> None:
    """One instance overrides each field of one script."""
    prefab(folder, 1, game_object(0, fields="".join(f"  f{i}: 0\n" for i in range(n))))
    scene(folder, instance(5, 1, [(12, f"f{i}", 1) for i in range(n)]))


@shape(4000, "Assets/s.unity -q")
def inserted_objects(folder: Path, n: int) -> None:
    """Each object is added to an instance at a given position."""
    prefab(folder, 1, game_object(0))
    added = [f"{{insertIndex: {i}, addedObject: {{fileID: {10 * i + 11}}}}}" for i in range(n)]
    scene(folder, with_changes(instance(5, 1, []), "m_AddedGameObjects", added) + stripped(4, 6, 11, 5)
          + "".join(game_object(i, 6) for i in range(n)))


@shape(4000, "Assets/s.unity -q")
def inserted_components(folder: Path, n: int) -> None:
    prefab(folder, 1, game_object(0))
    added = [f"{{insertIndex: {i + 1}, addedObject: {{fileID: {100 + i}}}}}" for i in range(n)]
    scene(folder, with_changes(instance(5, 1, []), "m_AddedComponents", added) + stripped(1, 6, 10, 5)
          + "".join(script(100 + i, 6, 1) for i in range(n)))


@shape(6, "check Assets/s.unity -q")
def variant_chain(folder: Path, n: int) -> None:
    """Each variant moves every object of the one before it."""
    prefab(folder, 1, game_object(0, 0, range(1, 500)) + "".join(game_object(i, 11) for i in range(1, 500)))
    transforms = [10 * i + 11 for i in range(500)]
    for guid in range(1, n + 1):
        prefab(folder, guid + 1, instance(guid << 32, guid, [(at, "m_LocalPosition.x", guid) for at in transforms]))
        transforms = [at ^ guid << 32 for at in transforms]
    scene(folder, instance(5, n + 1, []))


@shape(1000, "check Assets/s.unity -q")
def model_instances(folder: Path, n: int) -> None:
    """The model's .meta file lists as many parts as there are instances."""
    parts = "".join(f"    {400002 + 2 * i}: part{i}\n" for i in range(n))
    write(folder / "Assets/m.fbx", "")
    write(folder / "Assets/m.fbx.meta", f"fileFormatVersion: 2\nguid: {1:032x}\nModelImporter:\n"
          f"  fileIDToRecycleName:\n    100000: //RootNode\n    400000: //RootNode\n{parts}")
    scene(folder, "".join(instance(5 + i, 1, [(400000, "m_LocalPosition.x", i)]) for i in range(n)))


@shape(300, "check Assets -q")
def subscenes(folder: Path, n: int) -> None:
    write(folder / "bake.json", {"format": "bake-project", "version": 1, "edition": 2})
    text = ""
    for i in range(n):
        write(folder / f"Assets/s{i}.unity", YAML + game_object(0))
        write(folder / f"Assets/s{i}.unity.meta", f"fileFormatVersion: 2\nguid: {i + 1:032x}\n")
        text += game_object(i, fields=f"  _SceneAsset: {{fileID: 102900000, guid: {i + 1:032x}, type: 3}}\n")
    scene(folder, text.replace("f" * 32, SUBSCENE_GUID))
    write(folder / "Assets/s.unity.meta", f"fileFormatVersion: 2\nguid: {n + 1:032x}\n")


def baker_class(folder: Path, index: int, attribute: str = "", body: str = "") -> None:
    """A script with a nested baker, as most have, and the component that it adds."""
    write(folder / f"Assets/A{index}.cs", f"""
        public struct C{index} : IComponentData {{ public float speed; }}
        public class A{index} : MonoBehaviour {{
            public float speed;
            {attribute} class Baker : Baker<A{index}> {{
                public override void Bake(A{index} authoring) {{
                    {body}
                    AddComponent(GetEntity(TransformUsageFlags.Dynamic), new C{index} {{ speed = authoring.speed }});
                }}
            }}
        }}""")
    write(folder / f"Assets/A{index}.cs.meta", f"fileFormatVersion: 2\nguid: f{index:031x}\n")


@shape(300, "import --bakers . -o bakers.json")
def drafted_bakers(folder: Path, n: int) -> None:
    scene(folder, game_object(0))
    for i in range(n):
        baker_class(folder, i)


@shape(300, "import --bakers . -o bakers.json")
def drafted_derived_bakers(folder: Path, n: int) -> None:
    """Each baker takes the classes that derive from its own, and looks for another script."""
    scene(folder, game_object(0))
    for i in range(n):
        baker_class(folder, i, "[BakeDerivedTypes]", f"GetComponent<A{(i + 1) % n}>();")
