"""Read a study from YAML, and word whatever is wrong with it as one line."""

import glob
import re
from collections.abc import Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import ValidationError

from clustune.config.fields import Section, as_list
from clustune.config.study import Study
from clustune.errors import InputError, blame, suggest
from clustune.storage.encoding import decode
from clustune.storage.folders import read_provenance
from clustune.storage.places import RESULTS

S = TypeVar("S", bound=Section)
_MOST_CHARACTERS, _MOST_LEVELS = 1_000_000, 32
_TOO_LONG = f"a study holds at most {_MOST_CHARACTERS:,} characters"
_TOO_DEEP = f"lists and mappings nest at most {_MOST_LEVELS} deep; flatten this"


class _Loader(yaml.SafeLoader):
    """Reads scalars as people mean them (YAML 1.2): 1e-6 is a number; no and 010 are as typed."""

    yaml_implicit_resolvers: dict[Any, Any] = {}

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self._level = 0
        self._extents: dict[yaml.Node, tuple[int, int]] = {}  # characters and levels

    def compose_node(self, parent: Any, index: Any) -> Any:
        """Measure each node with its aliases written out, before anything walks through them."""
        event = self.peek_event()

        def refuse_if(wrong: bool, problem: str) -> None:
            if wrong:
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=event.start_mark)

        refuse_if(self._level > _MOST_LEVELS, _TOO_DEEP)
        self._level += 1
        node: Any = super().compose_node(parent, index)
        self._level -= 1
        if isinstance(event, yaml.AliasEvent):
            refuse_if(node not in self._extents, f"*{event.anchor} holds itself; write it out")
        else:
            self._extents[node] = self._extent(node)
        characters, levels = self._extents[node]
        refuse_if(self._level + levels > _MOST_LEVELS, _TOO_DEEP)
        refuse_if(characters > _MOST_CHARACTERS, f"{_TOO_LONG}, aliases written out; use fewer")
        return node

    def _extent(self, node: yaml.Node) -> tuple[int, int]:
        if isinstance(node, yaml.ScalarNode):
            return len(node.value) + 1, 0
        parts = chain(*node.value) if isinstance(node, yaml.MappingNode) else node.value
        extents = [self._extents[part] for part in parts]
        return 1 + sum(e[0] for e in extents), 1 + max((e[1] for e in extents), default=0)

    def construct_object(self, node: yaml.Node, deep: bool = False) -> Any:
        try:
            return super().construct_object(node, deep)
        except (ValueError, KeyError, AttributeError):  # As from `!!int a`, or endless digits.
            problem = f"this cannot be read as {node.tag.rpartition(':')[2]}; correct it"
            raise yaml.MarkedYAMLError(problem=problem, problem_mark=node.start_mark) from None

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    problem = f"{key.value!r} is given twice; keep one"
                    raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
                seen.add(key.value)
        return super().construct_mapping(node, deep)


for _tag, _pattern in {
    "null": r"~|null|Null|NULL|",
    "bool": r"true|True|TRUE|false|False|FALSE",
    "int": r"[-+]?(0|[1-9][0-9_]*)",
    "float": r"[-+]?(([0-9]+\.[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?|[0-9]+[eE][-+]?[0-9]+)",
    "merge": r"<<",
}.items():
    _Loader.add_implicit_resolver(f"tag:yaml.org,2002:{_tag}", re.compile(f"({_pattern})$"), None)


def load_study(paths: Sequence[Path], inputs_needed: bool = True) -> Study:
    """The study in these files, each overriding those before it."""
    return study_in_config({}, paths, {}, inputs_needed)


def study_in_config(
    config: dict[str, Any],
    files: Sequence[Path],
    overrides: Mapping[str, Any],
    inputs_needed: bool = True,
) -> Study:
    """Validate Snakemake's `config`, which it made of `files` and `overrides`.

    Snakemake takes 1e-6 for a word and `no` for false, so the files are read into it again. The key
    `study` names one more, which comes first.
    """
    overrides, paths = dict(overrides), [*map(Path, files)]
    if "study" in config:
        paths.insert(0, Path(str(config["study"])))
        overrides.pop("study", None)
    settings: dict[str, Any] = {}
    folder = paths[0].parent if paths else Path.cwd()
    for path in paths:
        content = read_yaml(path)
        folder = path.parent if "datasets" in content else folder
        settings = merged(settings, content)
    config.update(merged(settings, overrides))
    with blame(paths[-1].name if paths else "config"):
        settings = {key: value for key, value in config.items() if key != "study"}
        if not inputs_needed:
            settings = _as_it_ran(settings)
        return validate(settings, folder, Study, inputs_needed)


def _as_it_ran(settings: dict[str, Any]) -> dict[str, Any]:
    """For what needs no inputs, the study's own results stand in for its patterns and baselines."""
    folder = RESULTS / str(settings.get("name"))
    if not all((folder / name).exists() for name in ("provenance.json", "trials.parquet")):
        return settings | {"baseline": []}
    paths = [e.get("path") for e in as_list(settings.get("datasets")) if isinstance(e, dict)]
    if any(glob.has_magic(str(path)) for path in paths):
        settings = settings | {"datasets": read_provenance(folder)["config"]["datasets"]}
    return settings | {"baseline": str(folder.resolve())} if settings.get("baseline") else settings


def read_yaml(path: Path) -> dict[str, Any]:
    try:
        if path.stat().st_size > _MOST_CHARACTERS:
            raise InputError(f"{path.name} is too long, as {_TOO_LONG}; name the study's YAML file")
        content = yaml.load(decode(path.read_bytes()).replace("\xa0", " "), _Loader)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        problem = "indent with spaces, not tabs" if "'\\t'" in str(error.problem) else error.problem
        raise InputError(f"{path.name}, line {line}: {problem}") from None
    except yaml.YAMLError:
        raise InputError(f"{path.name} is not UTF-8 text; save it as UTF-8") from None
    if not isinstance(content, dict):
        raise InputError(f"{path.name} must hold a study: at least `name:` and `datasets:`")
    return content


def merged(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """Mappings merge and lists replace, as they do in Snakemake."""
    result = dict(base)
    for key, value in changes.items():
        nested = isinstance(value, Mapping) and isinstance(base.get(key), Mapping)
        result[key] = merged(base[key], value) if nested else value
    return result


def validate(
    settings: dict[str, Any], folder: Path, section: type[S], inputs_needed: bool = True
) -> S:
    context = {"folder": folder, "inputs_needed": inputs_needed}
    try:
        return section.model_validate(settings, context=context)
    except ValidationError as failure:
        error = failure.errors()[0]
    where = "".join(f"[{p}]" if isinstance(p, int) else f".{p}" for p in error["loc"]).lstrip(".")
    where, given = where.replace("metric[0]", "metric"), error["input"]  # It is seldom a list.
    if error["type"] == "value_error":
        problem = str(error["ctx"]["error"])
    elif error["type"] == "missing":
        problem = "this key is required; add it"
    elif error["type"] == "literal_error":
        options = re.findall(r"'([^']+)'", error["ctx"]["expected"])
        problem = f"unknown value {given!r}; {suggest(given, options)}"
    elif error["type"] == "model_type":
        problem = f"should hold keys and values, as in {{key: value}}, not {given!r}"
    else:
        problem = f"{error['msg'].removeprefix('Input ')}, not {given!r}"
    raise InputError(f"{where}: {problem}" if where else problem)
