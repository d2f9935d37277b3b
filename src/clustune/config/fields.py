"""The kinds of value that a study holds, and the base of its sections."""

import re
from pathlib import Path
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationInfo,
    model_validator,
)

from clustune.core.plugins import anchor
from clustune.errors import InputError, suggest


def study_folder(info: ValidationInfo) -> Path:
    return (info.context or {}).get("folder", Path.cwd())


def existing(path: str, info: ValidationInfo) -> str:
    found = (study_folder(info) / Path(path).expanduser()).resolve()
    if (info.context or {}).get("inputs_needed", True) and not found.exists():
        siblings = [p.name for p in found.parent.iterdir()] if found.parent.is_dir() else []
        hint = suggest(found.name, siblings) if siblings else "paths start at the study file"
        raise InputError(f"{found} does not exist; {hint}")
    return str(found)


def plugin(reference: str, info: ValidationInfo, installed: bool = True) -> str:
    needed = (info.context or {}).get("inputs_needed", True)
    return anchor(reference, study_folder(info), installed) if needed else reference


def _printable(name: str) -> str:
    if not name.strip() or re.search(r"[\x00-\x1f\x7f-\x9f]", name):
        raise InputError(f"{name!r} cannot be a name; use one line of visible text")
    return name


def as_list(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def is_unset(value: Any) -> bool:
    return not value


def known(name: str, valid: Any, what: str) -> str:
    if name not in valid:
        raise InputError(f"unknown {what} {name!r}; {suggest(name, valid)}")
    return name


Name = Annotated[str, AfterValidator(_printable)]
Names = Annotated[list[str], BeforeValidator(as_list, json_schema_input_type=list[str] | str)]
ExistingPath = Annotated[str, AfterValidator(existing)]
Paths = Annotated[
    list[ExistingPath], BeforeValidator(as_list, json_schema_input_type=list[str] | str)
]
Count = Annotated[int, Field(ge=1)]
Whole = Annotated[int, Field(ge=0)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, value: Any) -> Any:
        if not isinstance(value, dict):
            return value
        for key in value:
            known(key, cls.model_fields, "key")
        # A key left empty, as when its lines are commented out, takes its default.
        return {key: item for key, item in value.items() if item is not None}
