"""Usage: covers.py STORED NEW. Fails unless NEW has each key of STORED, with its type."""
import json
import sys


def fields(value, path="$"):
    """Each path with the type at its end. The items of a list share one path."""
    if isinstance(value, dict):
        yield path, "object"
        # The names of the phases may change.
        for key in () if path.endswith(".phases") else value:
            yield from fields(value[key], f"{path}.{key}")
    elif isinstance(value, list):
        yield path, "array"
        for item in value:
            yield from fields(item, path + "[]")
    else:
        yield path, "number" if type(value) in (int, float) else type(value).__name__


stored, new = (json.load(open(name)) for name in sys.argv[1:])
missing = sorted(set(fields(stored)) - set(fields(new)))
if new["schema"] != stored["schema"]:
    missing.append(("$.schema", stored["schema"]))
for path, kind in missing:
    print(f"no longer produced: {path} as {kind}")
sys.exit(bool(missing))
