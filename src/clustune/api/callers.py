"""How remedies are worded for those who call from Python."""

from clustune.errors import Caller, Setting


class Keywords(Caller):
    """One who calls a function that takes a dataset's keys, but for those that it `lacks`."""

    def __init__(self, *lacks: str) -> None:
        self._lacks = lacks

    def advise(self, setting: Setting) -> str | None:
        if setting.key in self._lacks:
            return None
        if setting.value is None:
            return f"leave out {setting.key}"
        return f"pass {setting.key}={setting.value!r}"


class InMemory(Caller):
    """One who hands over data: it has no reading options, but can change its columns."""

    def advise(self, setting: Setting) -> str | None:
        if setting.key == "weights":
            return f"pass sample_weight={setting.value!r}"
        if setting.key in ("encoder", "missing_codes", "per"):
            return f"pass {setting.key}={setting.value!r}"
        if setting.key == "dates":
            return f"parse it by pandas.to_datetime with dayfirst={setting.value == 'day-first'}"
        return {"drop": "drop it", "categories": "make it a category"}.get(setting.key)
