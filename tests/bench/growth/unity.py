"""Shapes of Unity projects."""

from pathlib import Path

from .shape import shape, write

YAML = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n"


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
