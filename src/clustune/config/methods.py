"""How a study states a method."""

from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml
from pydantic import Field, JsonValue, ValidationInfo, field_validator, model_validator

from clustune.algorithms import ALGORITHMS, BUILT_IN, GOLD, code_identity
from clustune.config.fields import (
    ExistingPath,
    Name,
    Names,
    Paths,
    Section,
    is_unset,
    known,
    plugin,
    study_folder,
)
from clustune.core.command_line import check_command
from clustune.core.method import Method, Outside
from clustune.core.space import check_space
from clustune.errors import InputError, suggest
from clustune.steps import STEPS, split_params, step_named

_YAML = (".yaml", ".yml")


def step_reference(name: str, info: ValidationInfo, *others: str) -> str:
    if ":" in name or "." in name:
        return plugin(name, info)
    return known(name, [*STEPS, *others], "step")


class MethodEntry(Section):
    name: Name
    algorithm: str | None = None
    space: dict[str, JsonValue] = {}
    fixed: dict[str, JsonValue] = {}
    # Left out where there are none: baselines match on a method as provenance has it.
    steps: Names = Field([], exclude_if=is_unset)
    fresh: str | None = Field(default=None, exclude_if=is_unset)
    command: str | None = Field(default=None, exclude_if=is_unset)
    conda: ExistingPath | None = Field(default=None, exclude_if=is_unset)
    watch: Paths = Field(default=[], exclude_if=is_unset)
    gold: str | None = Field(default=None, exclude=True)  # The study lists the twin itself.
    _folder: str = ""
    _lent: dict[str, Any] | None = None  # its code's identities, if only a baseline knows it

    @classmethod
    def lent(cls, dumped: dict[str, Any], identities: dict[str, Any]) -> "MethodEntry":
        """As a baseline's provenance has it. Its files need not be here."""
        entry = cls.model_construct(**dumped | {"fresh": None})
        entry._lent = {key: identities[key] for key in (entry.code_key, *entry.steps)}
        return entry

    @property
    def is_lent(self) -> bool:
        return self._lent is not None

    @property
    def code_key(self) -> str:
        """Under which provenance has the identity of its algorithm."""
        own = self.command or self.conda or self.watch
        return f"method:{self.name}" if own else str(self.algorithm)

    def identities(self) -> dict[str, Any]:
        """Those of its algorithm and its steps."""
        if self._lent is not None:
            return self._lent
        steps = {step: step_named(step).identity() for step in self.steps}
        return {self.code_key: code_identity(self.method()), **steps}

    def twin(self) -> "MethodEntry":
        """With its `gold` parameter fixed at the number of classes."""
        space = {name: spec for name, spec in self.space.items() if name != self.gold}
        changes = {"name": f"{self.name}-gold", "space": space, "gold": None}
        return self.model_copy(update=changes | {"fixed": self.fixed | {str(self.gold): "k"}})

    @field_validator("conda", "gold", "watch", mode="before")
    @classmethod
    def _usual_mistakes(cls, given: Any, info: ValidationInfo) -> Any:
        if info.field_name == "conda" and not str(given).endswith(_YAML):
            raise InputError(f"{given!r} is no environment file; give a .yaml file, not a name")
        if info.field_name == "gold" and isinstance(given, bool):
            raise InputError("name the parameter that takes the number of clusters, as in gold: k")
        if info.field_name == "watch" and "*" in str(given):
            raise InputError("it takes no pattern; list the files, or their folder")
        return given

    @field_validator("conda")
    @classmethod
    def _environment_file(cls, conda: str) -> str:
        if (path := Path(conda)).exists():  # To draw figures again, it need not.
            with suppress(OSError, yaml.YAMLError, TypeError, KeyError):
                if yaml.safe_load(path.read_bytes())["dependencies"]:
                    return conda
            raise InputError(f"{path.name} is no environment; give a .yaml file with dependencies")
        return conda

    @field_validator("steps")
    @classmethod
    def _known_steps(cls, steps: list[str], info: ValidationInfo) -> list[str]:
        steps = [step_reference(step, info) for step in steps]
        for name, count in Counter(step_named(step).name for step in steps).items():
            if count > 1:
                raise InputError(f"{name} appears {count} times; move one to preprocess")
        return steps

    @model_validator(mode="after")
    def _complete(self, info: ValidationInfo) -> "MethodEntry":
        if self.is_lent:
            return self
        for name in self.space.keys() & self.fixed.keys():
            raise InputError(f"{name!r} is under both space and fixed; keep one")
        if self.command:
            self._take_command(study_folder(info))
        elif self.algorithm is None:
            base = BUILT_IN[known(self.name, BUILT_IN, "method")]
            self._build_on(base)
            self.space = {k: v for k, v in base.space.items() if k not in self.fixed} | self.space
            self.fixed = {k: v for k, v in base.fixed.items() if k not in self.space} | self.fixed
        elif ":" in self.algorithm or "." in self.algorithm:
            self.algorithm = plugin(self.algorithm, info, installed=not self.conda)
        else:
            self._build_on(
                BUILT_IN[known(self.algorithm, [n for n in BUILT_IN if n not in GOLD], "algorithm")]
            )
        check_space(self.space)
        if self.algorithm in ALGORITHMS and (self.conda or self.watch):
            raise InputError("conda and watch are for your own code; give a command or module:name")
        if self.gold:
            if self.gold not in self.space:
                hint = suggest(self.gold, self.space) if self.space else "add it there"
                raise InputError(f"gold: {self.gold!r} is not in the method's space; {hint}")
            if self.method().needs_classes:
                raise InputError("gold: this method is told k already; remove gold")
            check_space(self.twin().space)
        return self

    def _take_command(self, folder: Path) -> None:
        if self.algorithm not in (None, reference := f"command:{self.command}"):
            raise InputError("give either algorithm or command, not both")
        self.algorithm, self._folder = reference, str(folder.resolve())
        check_space(self.space)
        steps = [*map(step_named, self.steps)]
        space, fixed = (split_params(steps, params)[1] for params in (self.space, self.fixed))
        check_command(str(self.command), space, fixed)

    def _build_on(self, base: Method) -> None:
        self.algorithm = base.algorithm
        self.steps = self.steps + [step for step in base.steps if step not in self.steps]

    def method(self) -> Method:
        assert self.algorithm
        elsewhere = self.command or self.conda
        outside = Outside(self.command, self._folder, self.conda) if elsewhere else None
        code = self.steps, outside, self.watch
        return Method(self.name, self.algorithm, self.space, self.fixed, *code)
