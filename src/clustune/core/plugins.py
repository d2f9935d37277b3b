"""Users' own code, named as `module:name` or `file.py:name`."""

import inspect
import sys
from collections.abc import Iterable
from functools import cache
from importlib import import_module, util
from operator import attrgetter
from pathlib import Path
from types import ModuleType
from typing import Any

from clustune.core.costs import imported, unbilled
from clustune.core.digests import digest
from clustune.errors import InputError, describe, suggest

_LIVE: dict[str, Any] = {}


def register(code: Any) -> str:
    """A reference to a class, an estimator or a function that a Python caller hands over."""
    name = getattr(code, "__name__", type(code).__name__).strip("<>")
    _LIVE[reference := f"<{id(code):x}>:{name}"] = code
    return reference


def anchor(reference: str, folder: Path, installed: bool = True) -> str:
    """Check that a plugin exists without importing it, and pin a local one to its file.

    A module need not be `installed` here if the plugin has an environment of its own.
    """
    if reference in _LIVE:
        return reference
    source, _, name = reference.rpartition(":")
    if not source or not all(part.isidentifier() for part in name.split(".")):
        raise InputError(f"{reference!r} must have the form module:name or file.py:name")
    if source.endswith(".py"):
        path = (folder / Path(source).expanduser()).resolve()
        if not path.is_file():
            raise InputError(f"{path} does not exist; paths start at the study file")
        return f"{path}:{name}"
    if beside_study := module_file(source, folder):
        return f"{beside_study.resolve()}:{name}"
    package = source.partition(".")[0]
    found = package.isidentifier() and (
        not installed or package in sys.modules or util.find_spec(package)
    )
    if not found:
        raise InputError(f"there is no module {package!r}; install it, or write file.py:{name}")
    return reference


def load(reference: str) -> Any:
    if reference in _LIVE:
        return _LIVE[reference]
    source, _, name = reference.rpartition(":")
    try:
        module = _import_file(Path(source)) if source.endswith(".py") else imported(source)
    except (Exception, SystemExit) as error:
        raise InputError(f"importing {source} failed with {describe(error)}") from error
    try:
        plugin = attrgetter(name)(module)
    except AttributeError:
        public = [name for name in dir(module) if not name.startswith("_")]
        raise InputError(f"{source} defines no {name!r}; {suggest(name, public)}") from None
    if not callable(plugin):
        raise InputError(f"{reference} must be a class or a function")
    return plugin


def module_file(name: str, root: Path) -> Path | None:
    stem = root.joinpath(*name.split("."))
    candidates = (Path(f"{stem}.py"), stem / "__init__.py")
    return next((path for path in candidates if path.is_file()), None)


def import_root(path: Path) -> Path:
    """The folder that must be on `sys.path` for the file's own imports to work."""
    return next(folder for folder in path.parents if not (folder / "__init__.py").exists())


def _import_file(path: Path) -> ModuleType:
    with unbilled():
        return _import_text(path, path.read_bytes())


@cache
def _import_text(path: Path, text: bytes) -> ModuleType:
    """Keyed by the text, so that a notebook sees an edit."""
    sys.dont_write_bytecode = True  # That cache misses an edit made within the same second.
    root = import_root(path)
    if str(root) not in sys.path:
        sys.path.append(str(root))
    if root != path.parent:
        parts = path.relative_to(root).with_suffix("").parts
        return import_module(".".join(parts).removesuffix(".__init__"))
    module = ModuleType(f"_clustune_plugin_{digest(str(path))}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    exec(compile(text, str(path), "exec"), module.__dict__)
    return module


def is_estimator(code: Any) -> bool:
    """A class or an instance, rather than a function."""
    return inspect.isclass(code) or hasattr(code, "get_params")


def configured(estimator: Any, params: dict[str, Any]) -> Any:
    """A new one, from its class or from an instance."""
    if inspect.isclass(estimator):
        return estimator(**params)
    return imported("sklearn.base").clone(estimator).set_params(**params)


def parameters(reference: str) -> dict[str, inspect.Parameter]:
    """The plugin's parameters, less the data that a function takes first."""
    plugin = load(reference)
    if hasattr(plugin, "get_params") and not inspect.isclass(plugin):
        kind, given = inspect.Parameter.KEYWORD_ONLY, plugin.get_params()
        if given.get("random_state") is not None:  # The caller's own seed stays.
            del given["random_state"]
        return {name: inspect.Parameter(name, kind, default=v) for name, v in given.items()}
    try:
        declared = list(inspect.signature(plugin).parameters.items())
    except ValueError:  # Compiled code may have no signature; assume that it takes anything.
        return {"params": inspect.Parameter("params", inspect.Parameter.VAR_KEYWORD)}
    return dict(declared if inspect.isclass(plugin) else declared[1:])


def check_signature(reference: str, names: Iterable[str], what: str = "the algorithm") -> None:
    """Refuse a plugin that could not be called with parameters of these names."""
    plugin = load(reference)
    if inspect.isclass(plugin) and not any(
        hasattr(plugin, m) for m in ("fit", "fit_predict", "fit_transform")
    ):
        raise InputError(f"{plugin.__name__} needs a fit, fit_predict or fit_transform method")
    check_parameters(parameters(reference), names, what)


def check_parameters(
    declared: dict[str, inspect.Parameter], names: Iterable[str], what: str = "the algorithm"
) -> None:
    names = set(names)
    if not any(parameter.kind is parameter.VAR_KEYWORD for parameter in declared.values()):
        for name in sorted(names - declared.keys()):
            raise InputError(f"{what} takes no {name!r}; {suggest(name, declared)}")
    for name, parameter in declared.items():
        variadic = parameter.kind in (parameter.VAR_KEYWORD, parameter.VAR_POSITIONAL)
        if parameter.default is parameter.empty and not (
            variadic or name in names or name == "random_state"
        ):
            raise InputError(f"{what} requires {name!r}; give it under space or fixed")
