"""`validate.py SCHEMA FILE...` prints "FILE: fault" for each file that does not fit, and then exits with 1.

The schemas of outputs allow keys that later releases may add. Here those are refused, so that none goes undescribed.
"""
import json
import pathlib
import sys

import jsonschema


def load(path):
    with open(path, encoding="utf-8") as file:
        return json.load(file)


def close(schema):
    if isinstance(schema, dict):
        for inner in schema.values():
            close(inner)
        if schema.get("type") == "object" and "properties" in schema:
            schema.setdefault("additionalProperties", False)
    return schema


schema = load(sys.argv[1])
jsonschema.Draft202012Validator.check_schema(schema)
resolver = jsonschema.RefResolver(pathlib.Path(sys.argv[1]).resolve().as_uri(), schema)
validator = jsonschema.Draft202012Validator(close(schema), resolver=resolver)
faults = {path: jsonschema.exceptions.best_match(validator.iter_errors(load(path))) for path in sys.argv[2:]}
for path, fault in faults.items():
    if fault:
        print(f"{path}: {fault.message} at {list(fault.absolute_path)}", file=sys.stderr)
sys.exit(any(faults.values()))
