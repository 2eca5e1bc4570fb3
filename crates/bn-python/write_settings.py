"""Writes python/bninfer/settings.py from the config's JSON Schema.

cargo run --bin bn -- schema | python3 crates/bn-python/write_settings.py
"""

import json
import keyword
import sys
import textwrap
from pathlib import Path
from typing import Any

Schema = dict[str, Any]

# A key of the config is its own keyword, unless it would be unclear without its table.
KEYWORDS = {
    "belief": "beliefs",
    "effect": "effects",
    "prior.base": "base_prior",
    "report.skip": "skip_report",
    "score.kind": "score",
}
CLASS_NAMES = {"EffectSettings": "NamedEffect", "FileTable": "NetworkFile"}
SCALARS = {"boolean": "bool", "integer": "int", "number": "float", "string": "str"}
HEADER = '''"""Every setting and belief of the config, as typed Python."""

# Written by write_settings.py from the definitions in Rust. Do not edit.
# ruff: noqa: E501
# fmt: off

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import TYPE_CHECKING, Any, Literal, TypedDict

if TYPE_CHECKING:
    from ._types import NetworkSource'''


class Writer:
    """Collects the classes that a schema's types need."""

    def __init__(self, schema: Schema) -> None:
        self.definitions: Schema = schema["$defs"]
        self.classes: dict[str, str] = {}

    def resolved(self, schema: Schema) -> Schema:
        return self.definitions[referent(schema)] if "$ref" in schema else schema

    def alternatives(self, schema: Schema) -> list[Schema]:
        """The branches of a union, with those of the unions within it."""
        target = self.resolved(schema)
        if "properties" in target:
            return [schema]
        if branches := target.get("anyOf") or target.get("oneOf"):
            return [leaf for branch in branches for leaf in self.alternatives(branch)]
        kinds = target["type"] if isinstance(target["type"], list) else [target["type"]]
        return [target | {"type": kind} for kind in kinds if kind != "null"]

    def annotation(self, schema: Schema) -> str:
        branches = self.alternatives(schema)
        choices = ", ".join(json.dumps(one["const"]) for one in branches if "const" in one)
        others = [self.plain_type(one) for one in branches if "const" not in one]
        return " | ".join([f"Literal[{choices}]", *others] if choices else others)

    def plain_type(self, schema: Schema) -> str:
        if "$ref" in schema:
            return self.record(referent(schema))
        if schema["type"] == "array":
            return f"Sequence[{self.annotation(schema['items'])}]"
        if schema["type"] == "object":
            return f"Mapping[str, {self.annotation(schema['additionalProperties'])}]"
        return SCALARS[schema["type"]]

    def record(self, name: str) -> str:
        """A table becomes a class, or a class for each of its kinds. A dict will do as well."""
        table = self.definitions[name]
        if "oneOf" not in table:
            return self.dataclass(CLASS_NAMES.get(name, name), table) + " | Mapping[str, Any]"
        names = []
        for kind in table["oneOf"]:
            title = kind["properties"]["kind"]["const"].title().replace("-", "")
            properties = kind["properties"] | table["properties"]
            names.append(self.dataclass(title, kind | {"properties": properties}))
        return " | ".join([*names, "Mapping[str, Any]"])

    def dataclass(self, name: str, table: Schema) -> str:
        required, optional, documented = [], [], {}
        for key, schema in table["properties"].items():
            if "const" in schema:
                optional.append(f'{key}: str = field(default="{schema["const"]}", init=False)')
                continue
            attribute = f"{key}_" if keyword.iskeyword(key) else key
            documented[attribute] = schema
            annotation = self.annotation(schema)
            if key in ("file", "path"):
                annotation = annotation.replace("str", "NetworkSource", 1)
            if key in table.get("required", []):
                required.append(f"{attribute}: {annotation}")
            else:
                optional.append(f"{attribute}: {annotation} | None = None")
        head = f"@dataclass(frozen=True)\nclass {name}:"
        fields = [*required, "_: KW_ONLY", *optional]
        self.classes[name] = self.body(head, table["description"], documented, fields)
        return name

    def body(self, head: str, summary: str, documented: Schema, fields: list[str]) -> str:
        lines = [f'"""{summary}', "", "Attributes:"]
        for name, schema in documented.items():
            lines += wrapped(f"{name}: {self.description(schema)}", "    ")
            for one in self.alternatives(schema):
                if "const" in one:
                    lines += wrapped(f'"{one["const"]}": {one["description"]}', "        ")
        return head + "\n" + textwrap.indent("\n".join([*lines, '"""', "", *fields]), "    ")

    def description(self, schema: Schema) -> str:
        text: str = schema.get("description") or self.resolved(schema)["description"]
        default = schema.get("default")
        if default in (None, [], {}) or "default" in text.lower():
            return text
        return f"{text} Default: {default!r}."


def referent(schema: Schema) -> str:
    return str(schema["$ref"]).removeprefix("#/$defs/")


def wrapped(text: str, indent: str) -> list[str]:
    return textwrap.wrap(text, 96, initial_indent=indent, subsequent_indent=indent + "    ")


def module(schema: Schema) -> str:
    """The text of settings.py."""
    writer = Writer(schema)
    keys: Schema = {}
    for name, table in schema["properties"].items():
        inner = writer.resolved(table).get("properties")
        keys |= {f"{name}.{key}": one for key, one in inner.items()} if inner else {name: table}
    del keys["data.path"]  # It is the first argument of `infer`.
    keywords = {KEYWORDS.get(key, key.rpartition(".")[2]): key for key in keys}
    if len(keywords) < len(keys):
        raise ValueError("two settings share a keyword: give one another in KEYWORDS")

    documented = {name: keys[key] for name, key in keywords.items()}
    fields = [f"{name}: {writer.annotation(one)} | None" for name, one in documented.items()]
    summary = "The keywords of `infer`. None leaves a setting as it is."
    settings = writer.body("class Settings(TypedDict, total=False):", summary, documented, fields)
    entries = "".join(f'    "{name}": "{key}",\n' for name, key in keywords.items())
    places = f"# The place of each keyword in a config file.\nKEYS = {{\n{entries}}}\n"
    return "\n\n\n".join([HEADER, *writer.classes.values(), settings, places])


if __name__ == "__main__":
    text = module(json.load(sys.stdin.buffer))
    (Path(__file__).parent / "python/bninfer/settings.py").write_text(text, "utf-8")
