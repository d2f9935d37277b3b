"""Where a sentence model's files come from: a folder, or one commit of the Hugging Face hub."""

from collections.abc import Iterable
from contextlib import suppress
from fnmatch import fnmatch
from pathlib import Path

from clustune.data.sources import model_files
from clustune.errors import InputError, describe

ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
LATEST = "main"

_PINS = {
    ENGLISH: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    MULTILINGUAL: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
}
_ANSWER_SECONDS = 8
_SETTINGS = ("*config*.json", "modules.json", "tokenizer.json")
_FOR_TORCH = ("*.json", "*.txt", "*.model")


def pinned(name: str) -> tuple[str, str]:
    """A name and a revision that give the same model from anywhere, and at any later time."""
    if (folder := Path(name).expanduser()).is_dir():
        return str(folder.resolve()), LATEST
    return name, model_folder(name, _PINS.get(_repository(name), LATEST)).name


def model_folder(name: str, revision: str) -> Path:
    """A model that was fetched once needs no network again."""
    if (folder := Path(name).expanduser()).is_dir():
        return folder
    if folder.is_absolute() or name.startswith("."):
        raise InputError(f"the encoder's folder {name} does not exist", "put the model there")
    repository = _repository(name)
    with suppress(OSError, ValueError):
        folder = _cached(repository, revision)
        # The cache may hold a pinned model's ONNX export, which is not what was tested.
        is_export = revision in _PINS.values() and not model_files.has_bert(folder)
        if not is_export and model_files.is_whole(folder):
            return folder
    try:
        return _download(repository, revision)
    except Exception as error:  # The hub's client passes on whatever its transport raises.
        cause = f"the encoder {name!r} could not be fetched ({describe(error)[:120]})"
        raise InputError(cause, "check its name and the network", "give a model's folder") from None


def _repository(name: str) -> str:
    return name if "/" in name else f"sentence-transformers/{name}"


def _cached(repository: str, revision: str) -> Path:
    """The folder of whichever of its files were fetched."""
    from huggingface_hub import snapshot_download

    some = model_files.CONFIG  # or the client would insist on every file
    return Path(
        snapshot_download(repository, revision=revision, allow_patterns=some, local_files_only=True)
    )


def _download(repository: str, revision: str) -> Path:
    """The weights come last, so that a download that was cut short does not pass for whole."""
    from huggingface_hub import HfApi, hf_hub_download

    # `snapshot_download` would wait for this answer for ever.
    listing = HfApi().model_info(repository, revision=revision, timeout=_ANSWER_SECONDS)
    offered = [file.rfilename for file in listing.siblings or []]

    def fetch(files: Iterable[str]) -> list[Path]:
        return [Path(hf_hub_download(repository, file, revision=revision)) for file in files]

    def matching(*patterns: str) -> list[str]:
        return [file for file in offered if any(fnmatch(file, one) for one in patterns)]

    fetch(matching(*_SETTINGS))
    folder = _cached(repository, revision)
    if model_files.has_known_modules(folder):
        if model_files.is_plain_bert(folder) and fetch(matching(model_files.WEIGHTS)):
            return folder
        if fetch(matching(*model_files.GRAPHS)):
            fetch(matching(*model_files.lacking_weights(folder)))
            return folder
    fetch(matching(*_FOR_TORCH))
    fetch(matching("*.safetensors") or matching("*pytorch_model.bin"))
    return folder
