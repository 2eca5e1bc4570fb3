"""Keyword arguments as lines of TOML, which Rust reads as it reads a config file."""

from __future__ import annotations

import dataclasses
import difflib
import json
import os
from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from . import _columns
from .errors import ConfigError
from .settings import KEYS

if TYPE_CHECKING:
    from ._types import StrPath


class Request(NamedTuple):
    """A config file, the lines that override it, and the networks of beliefs by their places."""

    file: StrPath | None
    lines: list[tuple[str, str]]
    networks: list[tuple[int, list[_columns.Column]]]


def request(file: StrPath | None, paths: object, settings: Mapping[str, Any]) -> Request:
    """`paths` are those of the table, or None."""
    beliefs, networks = _fields(settings.get("beliefs")), []
    if beliefs is not None:
        listed = beliefs if isinstance(beliefs, list | tuple) else [beliefs]
        beliefs = [_fields(belief) for belief in listed]
        for place, belief in enumerate(beliefs):
            if isinstance(belief, dict) and (network := _take_network(belief)) is not None:
                networks.append((place, network))
    found = lines({**settings, "beliefs": beliefs})
    if paths is not None:
        found.append(("data", f"data.path = {_toml('data', paths)}"))
    return Request(file, found, networks)


def lines(settings: Mapping[str, object]) -> list[tuple[str, str]]:
    """Each keyword that has a value, and its line."""
    for keyword in settings:
        if keyword not in KEYS:
            close = difflib.get_close_matches(keyword, KEYS, n=1)
            advice = f"did you mean `{close[0]}`?" if close else "see `help(bninfer.Settings)`"
            raise ConfigError(f"unknown setting `{keyword}`; {advice}")
    given = ((keyword, value) for keyword, value in settings.items() if value is not None)
    return [(keyword, f"{KEYS[keyword]} = {_toml(keyword, value)}") for keyword, value in given]


def count(keyword: str, value: int | None, least: int, most: int) -> int | None:
    """Checks a whole number that is no setting of the config."""
    if value is not None and value not in range(least, most + 1):
        raise ConfigError(f"{keyword}: expected a whole number from {least} to {most}")
    return None if value is None else int(value)


def _take_network(belief: dict[str, Any]) -> list[_columns.Column] | None:
    """If a belief's `file` is a frame or a graph, leaves a name for it and returns its columns."""
    file = _fields(belief.get("file"))
    file = file if isinstance(file, dict) else {"path": file}
    source: Any = file.get("path")
    is_graph = _columns.is_a(source, "networkx", "Graph")
    if not (is_graph or _columns.is_polars(source) or _columns.is_a(source, "pandas", "DataFrame")):
        return None
    if is_graph and not source.is_directed() and file.get("undirected") is None:
        file["undirected"] = True
    belief["file"] = file | {"path": "graph" if is_graph else "frame"}
    return _columns.of_network(source, file.get("weight"))


def _fields(value: Any) -> Any:
    """A class of `settings`, or a mapping, as a new dict. Anything else stays as it is."""
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return {name.rstrip("_"): field for name, field in vars(value).items()} | {
            field.name: field.default for field in dataclasses.fields(value) if not field.init
        }
    return dict(value) if isinstance(value, Mapping) else value


def _toml(keyword: str, value: Any) -> str:
    value = _fields(value.tolist() if hasattr(value, "tolist") else value)
    if isinstance(value, str | os.PathLike):
        text = os.fspath(value)
        if any("\ud800" <= character <= "\udfff" for character in text):
            raise ConfigError(f"{keyword}: {text!r} is not valid Unicode")
        return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")
    if isinstance(value, bool | int | float):
        return repr(value).lower()
    if isinstance(value, dict):
        given = ((str(key), item) for key, item in value.items() if item is not None)
        pairs = (f"{_toml(keyword, key)} = {_toml(keyword, item)}" for key, item in given)
        return "{" + ", ".join(pairs) + "}"
    if isinstance(value, Collection) and not hasattr(value, "columns"):
        items = [_toml(keyword, item) for item in value]
        # The order of a set differs from one process to the next.
        return "[" + ", ".join(sorted(items) if isinstance(value, set) else items) + "]"
    raise ConfigError(f"{keyword}: a setting cannot hold a {type(value).__name__}")
