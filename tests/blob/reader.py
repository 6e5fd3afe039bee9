"""A blob reader that follows bake-blob(5) and shares no code with bake.

`reader.py BLOB DUMP [PATH=KEYNAME...]` fails unless the blob is as the page says and holds what the dump does.
"""
import ctypes
import ctypes.util
import itertools
import json
import math
import re
import struct
import subprocess
import sys

NONE = 0xFFFFFFFF
FORMATS = "? b h i q B H I Q f d 2f 3f 4f 4f 16f Q I".split()
STRING, ENTITY, RECORD = 16, 17, 18

xxh3 = ctypes.CDLL(ctypes.util.find_library("xxhash") or "libxxhash.so.0").XXH3_64bits_withSeed
xxh3.argtypes = [ctypes.c_char_p, ctypes.c_size_t, ctypes.c_uint64]
xxh3.restype = ctypes.c_uint64


def hash64(data, seed=0):
    return xxh3(data, len(data), seed)


def at(data, offset, layout):
    return struct.unpack_from("<" + layout, data, offset)


def span(part, where, layout):
    offset, count = at(part, where, "QQ")
    assert offset % 64 == 0
    return [at(part, offset + i * struct.calcsize("<" + layout), layout) for i in range(count)]


def text(part, where, name):
    start = at(part, where, "Q")[0] + name
    return part[start:part.index(0, start)].decode()


def key_of(name):
    key = 0
    for step in re.findall(r"(?:\\.|[^/])+", name, re.DOTALL):
        key = hash64(step.encode(), key)
    return key


def read_parts(data):
    magic, version, _, size, head_size, count, entity_count = at(data, 0, "8sIIQQII")
    assert (magic, version, size) == (bytes.fromhex("8942414B450D0A1A"), 1, len(data))
    end = (64 + 48 * count + 8 + 63) // 64 * 64
    assert at(data, end - 8, "Q")[0] == hash64(data[:end - 8])
    parts = {b"TYPE": [], b"ASET": [], b"SECT": [], b"NAME": []}
    for i in range(count):
        kind, _, offset, size, checksum, *section = at(data, 64 + 48 * i, "4sIQQQIII")
        part = data[offset:offset + size]
        assert offset == end and size % 64 == 0 and checksum == hash64(part)
        end += size
        assert kind != b"TYPE" or (i == 0 and end == head_size)
        assert tuple(section) == (at(part, 0, "III") if kind == b"SECT" else (0, 0, 0))
        parts[kind].append(part)
    assert end == len(data) and entity_count == sum(at(part, 8, "I")[0] for part in parts[b"SECT"])
    return parts


def read_types(part):
    enums = [text(part, 48, name) for name, in span(part, 32, "I")]
    fields = [(text(part, 48, name), offset, kind, is_list, record, enums[first:first + count])
              for name, offset, kind, is_list, record, first, count in span(part, 16, "IIHHIII")]
    types = [{"hash": layout, "name": text(part, 48, name), "size": size, "fields": fields[first:first + count]}
             for layout, name, _, size, _, first, count, _, _ in span(part, 0, "Q8I")]
    for one in types:
        h = hash64(struct.pack("<Q", one["size"]))
        for name, offset, kind, is_list, record, names in one["fields"]:
            h = hash64(struct.pack("<Q", offset + (kind << 32) + (is_list << 48)), hash64(name.encode(), h))
            h = hash64(struct.pack("<Q", types[record]["hash"]), h) if kind == RECORD else h
            for enum_name in names:
                h = hash64(enum_name.encode(), h)
        assert h == one["hash"], one["name"]
    assert [one["name"].encode() for one in types] == sorted(one["name"].encode() for one in types)
    return types


def read_paths(part):
    paths = []
    for parent, name, ordinal, _ in span(part, 0, "4I"):
        step = text(part, 32, name) + (f"#{ordinal}" if ordinal > 1 else "")
        paths.append(step if parent == NONE else paths[parent] + "/" + step)
    return [paths[node] for node, in span(part, 16, "I")]


def read_assets(part):
    sections = [section for section, in span(part, 16, "I")]
    return [{"path": text(part, 32, path), "sections": sections[first:first + count]}
            for path, first, count, _ in span(part, 0, "4I")]


class Single(float):
    """Equal to any decimal that rounds to it."""

    def __eq__(self, other):
        return struct.pack("<f", self) == struct.pack("<f", other)


class Blob:
    def __init__(self, data):
        parts = read_parts(data)
        self.edition = data[13] or 1
        self.assets = [asset for part in parts[b"ASET"] for asset in read_assets(part)]
        self.types = read_types(parts[b"TYPE"][0])
        self.sections = parts[b"SECT"]
        self.keys = [key for part in self.sections for key, _, _ in span(part, 72, "QII")]
        self.named = bool(parts[b"NAME"])
        self.paths = read_paths(parts[b"NAME"][0]) if self.named else [f"#{key:016x}" for key in self.keys]

    def element(self, part, offset, kind, record, names):
        if kind == RECORD:
            return self.component(part, offset, record)
        values = at(part, offset, FORMATS[kind])
        if FORMATS[kind].endswith("f"):
            return [Single(value) for value in values] if len(values) > 1 else Single(values[0])
        value, = values
        if kind == STRING:
            return part[value + 4:value + 4 + at(part, value, "I")[0]].decode() if value else ""
        if kind == ENTITY:
            return None if value == NONE else self.paths[value]
        return names[value] if names else value

    def component(self, part, start, index):
        fields = {}
        for name, offset, kind, is_list, record, names in self.types[index]["fields"]:
            if not is_list:
                fields[name] = self.element(part, start + offset, kind, record, names)
                continue
            handle, = at(part, start + offset, "Q")
            size = self.types[record]["size"] if kind == RECORD else struct.calcsize("<" + FORMATS[kind])
            fields[name] = [self.element(part, handle + 8 + i * size, kind, record, names)
                            for i in range(at(part, handle, "Q")[0] if handle else 0)]
        return fields

    def read_section(self, part):
        """The section's entities, each with its place in authored order."""
        section, first, count = at(part, 0, "III")
        tables, columns = span(part, 40, "Q4I"), span(part, 56, "QII")
        entities = {}
        for entity, (_, table, row) in enumerate(span(part, 72, "QII"), first):
            rows, _, first_column, column_count, _ = tables[table]
            assert at(part, rows + 4 * row, "I")[0] == entity
            entities[entity] = {"path": self.paths[entity], "section": section, "components": {
                self.types[index]["name"]: self.component(part, data + row * stride, index)
                for data, index, stride in columns[first_column:first_column + column_count]}}
        assert all(data % 64 == 0 for data, _, _ in columns)
        assert [entity for entity, in span(part, 88, "I")] == sorted(entities, key=self.keys.__getitem__)
        self.check_movers(part, entities)
        check_bounds(part, entities.values(), self.edition)
        return zip([place for place, in span(part, 120, "I")] or range(count), entities.values())

    def check_movers(self, part, entities):
        movers = span(part, 104, "III")
        order = [entity for entity, _, _ in movers]
        assert sorted(order) == [entity for entity, one in entities.items()
                                 if {"LocalTransform", "LocalToWorld"} <= set(one["components"])]
        for i, (entity, parent, parent_mover) in enumerate(movers):
            named = entities[entity]["components"].get("Parent", {}).get("value")
            assert named == (None if parent == NONE else self.paths[parent])
            assert parent not in order if parent_mover == NONE else parent_mover < i and order[parent_mover] == parent


def extreme_points(components, with_shapes):
    """In world space: the corners of an entity's boxes, or else its origin."""
    if "LocalToWorld" not in components or "Prefab" in components:
        return []
    ranges = []
    if with_shapes and (bounds := components.get("RenderBounds")):
        ranges.append(zip(bounds["min"], bounds["max"]))
    if with_shapes and (box := components.get("BoxCollider")):
        ranges.append((centre - size / 2, centre + size / 2) for centre, size in zip(box["center"], box["size"]))
    corners = [corner for one in ranges for corner in itertools.product(*one)] or [(0, 0, 0)]
    matrix = components["LocalToWorld"]["value"]
    return [[sum(matrix[4 * i + axis] * part for i, part in enumerate((*corner, 1))) for axis in range(3)]
            for corner in corners]


def check_bounds(part, entities, edition):
    points = [point for one in entities for with_shapes in {False, edition > 1}
              for point in extreme_points(one["components"], with_shapes)] or [[0, 0, 0]]
    for wanted, stored in zip([*map(min, zip(*points)), *map(max, zip(*points))], at(part, 16, "6f")):
        assert math.isclose(wanted, stored, rel_tol=0, abs_tol=1e-4 if edition > 1 else 0), (wanted, stored)


def main(blob_path, dump_path, *key_names):
    with open(blob_path, "rb") as blob_file, open(dump_path, encoding="utf-8") as dump_file:
        blob, dump = Blob(blob_file.read()), json.load(dump_file)
    placed = dict(pair for part in blob.sections for pair in blob.read_section(part))
    assert len(placed) == len(dump["entities"])
    for place, dumped in enumerate(dump["entities"]):
        assert placed[place] == dumped, f"{placed[place]} is dumped as {dumped}"
    by_path = dict(pair.split("=") for pair in key_names)
    for path, key in zip(blob.paths, blob.keys):
        assert not blob.named or key == key_of(by_path.get(path, path)), path
    assert blob.assets == json.loads(subprocess.check_output(
        ["bake", "inspect", blob_path, "--assets", "--format", "json"]))["assets"]
    print(len(placed), "entities")


if __name__ == "__main__":
    main(*sys.argv[1:])
