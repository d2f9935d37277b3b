"""What decides a plugin's results: its own source, and the versions of what it imports."""

import ast
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib import metadata, util
from pathlib import Path
from typing import Any

from clustune.core.digests import digest, file_digest, revision_tag, version
from clustune.core.plugins import import_root, module_file
from clustune.errors import InputError

# Raise it when a public function of clustune gives other answers, which plugins may rest on.
INTERFACE_REVISION = 1

distributions = cache(metadata.packages_distributions)


def plugin_identity(reference: str) -> dict[str, Any]:
    source, _, name = reference.rpartition(":")
    path = Path(source) if source.endswith(".py") else _installed_file(source)
    packages = {source.partition(".")[0]} if str(path) != source else set()
    if path is None:
        code = None
    elif packages & distributions().keys() and _holds_packages(import_root(path)):
        code = file_digest(path)
    else:
        imports = _own_imports(path)
        code = digest(sorted(map(file_digest, imports)))
        packages |= {module.partition(".")[0] for names in imports.values() for module in names}
    owners = {owner for package in packages for owner in distributions().get(package, [])}
    return {
        "name": f"{Path(source).name}:{name}",
        "source": code,
        "versions": {owner: _version_in_keys(owner) for owner in sorted(owners)},
    }


def with_own_modules(path: Path) -> list[Path]:
    """The file, and if it is Python that we can read, the modules beside it that it reaches."""
    with suppress(InputError, ValueError):
        return (
            [path, *sorted(_own_imports(path).keys() - {path})] if path.suffix == ".py" else [path]
        )
    return [path]


def _version_in_keys(distribution: str) -> str | None:
    """A new release of clustune is no reason to repeat the trials of a plugin that imports it."""
    if distribution == "clustune":
        return revision_tag(INTERFACE_REVISION, released="0.1.0")
    return version(distribution)


def _installed_file(module: str) -> Path | None:
    package, _, _ = module.partition(".")
    spec = None if package == "__main__" or not package.isidentifier() else util.find_spec(package)
    if spec and spec.submodule_search_locations:
        return module_file(module, Path(next(iter(spec.submodule_search_locations))).parent)
    return Path(spec.origin) if spec and spec.origin and spec.origin.endswith(".py") else None


def _holds_packages(folder: Path) -> bool:
    return folder.name in ("site-packages", "dist-packages") or any(folder.glob("*.dist-info"))


def _own_imports(path: Path) -> dict[Path, set[str]]:
    """What the file imports, and likewise each uninstalled module beside it that it reaches."""
    root, imports, queue = import_root(path), dict[Path, set[str]](), [path]
    installed = distributions() if _holds_packages(root) else {}
    while queue:
        if (file := queue.pop()) not in imports:
            imports[file] = set(_imported_modules(file, root))
            own = (name for name in imports[file] if name.partition(".")[0] not in installed)
            queue += filter(None, (module_file(name, root) for name in own))
    return imports


def _imported_modules(path: Path, root: Path) -> Iterator[str]:
    """The dotted names that the file may import, wherever it does so, and their packages."""
    try:
        tree = ast.parse(path.read_bytes(), str(path))
    except SyntaxError as error:
        raise InputError(f"{error.filename}, line {error.lineno}: {error.msg}") from None
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            base: list[str] = []
            if isinstance(node, ast.ImportFrom):
                base = [*path.relative_to(root).parts[: -node.level], *filter(None, [node.module])]
            for alias in node.names:
                parts = ".".join([*base, alias.name]).split(".")
                yield from (".".join(parts[: end + 1]) for end in range(len(parts)))
