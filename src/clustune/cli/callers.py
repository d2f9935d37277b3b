"""How remedies are worded for those who type a command."""

import shlex
from collections.abc import Collection

from clustune.errors import Caller, Setting


class CommandLine(Caller):
    def __init__(self, options: Collection[str]) -> None:
        self._options = options

    def advise(self, setting: Setting) -> str | None:
        option, value = f"--{setting.key.replace('_', '-')}", setting.value
        if setting.key == "missing_codes" and isinstance(value, dict):
            value = [f"{name}={','.join(codes)}" for name, codes in value.items()]
        if setting.key not in self._options or isinstance(value, dict):
            return None
        if value is None:
            return f"leave out {option}"
        if isinstance(value, bool):
            value = str(value).lower()
        return f"pass {option} {shlex.join(value if isinstance(value, list) else [value])}"
