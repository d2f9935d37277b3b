"""A sentence model that runs in ONNX Runtime, from its hub or from a folder."""

from contextlib import suppress
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np

from clustune.errors import InputError, describe
from clustune.storage.files import read_json

_GRAPHS = ("onnx/model.onnx", "model.onnx")
_WEIGHTS = "model.safetensors"
_SETTINGS = ("*config.json", "modules.json", "tokenizer.json")
_KNOWN_MODULES = ("Transformer", "Pooling", "Normalize")
_POOLINGS = ("mean_tokens", "cls_token")
_USUAL_TOKENS = 256  # where a model does not say how many it reads
_TOKENS_IN_A_BATCH = 1024


def model_folder(name: str) -> Path:
    """A model that was fetched once needs no network again."""
    from huggingface_hub import snapshot_download

    if (folder := Path(name).expanduser()).is_dir():
        return folder
    repository = name if "/" in name else f"sentence-transformers/{name}"
    with suppress(OSError, ValueError):
        patterns = [*_SETTINGS, *_GRAPHS]
        folder = Path(snapshot_download(repository, allow_patterns=patterns, local_files_only=True))
        if _is_whole(folder):
            return folder
    try:
        folder = Path(snapshot_download(repository, allow_patterns=[*_SETTINGS, *_GRAPHS]))
        if not _is_whole(folder):
            snapshot_download(repository, allow_patterns=_WEIGHTS)
    except Exception as error:  # The hub's client passes on whatever its transport raises.
        cause = f"the encoder {name!r} could not be fetched ({describe(error)[:120]})"
        raise InputError(cause, "check its name and the network", "give a model's folder") from None
    return folder


def _is_whole(folder: Path) -> bool:
    has_model = any((folder / file).is_file() for file in (*_GRAPHS, _WEIGHTS))
    return has_model and (folder / "tokenizer.json").is_file()


def _settings(folder: Path, file: str) -> Any:
    return read_json(folder / file) if (folder / file).is_file() else {}


def _pooling(folder: Path) -> str:
    config = _settings(folder, "1_Pooling/config.json")
    used = [key for key, value in config.items() if key.startswith("pooling_mode") and value]
    named = {"mean": "mean_tokens", "cls": "cls_token"}.get(config.get("pooling_mode", ""))
    return named or "+".join(key.removeprefix("pooling_mode_") for key in used) or "mean_tokens"


def runs_in_onnx(folder: Path) -> bool:
    from clustune.data.sources.bert import is_plain_bert

    modules = [module["type"] for module in _settings(folder, "modules.json")]
    has_graph = any((folder / file).is_file() for file in _GRAPHS)
    return (
        _is_whole(folder)
        and all(module.endswith(_KNOWN_MODULES) for module in modules)
        and _pooling(folder) in _POOLINGS
        and (has_graph or is_plain_bert(_settings(folder, "config.json")))
    )


class OnnxModel:
    """It runs on one thread, and may be called from several."""

    def __init__(self, folder: Path, most_tokens: int | None) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        from clustune.data.sources.bert import Bert

        own = _settings(folder, "sentence_bert_config.json").get("max_seq_length", _USUAL_TOKENS)
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(min(own, most_tokens or own))
        self._pooling = _pooling(folder)
        path = next((folder / file for file in _GRAPHS if (folder / file).is_file()), None)
        self._bert = None if path else Bert(folder / _WEIGHTS, _settings(folder, "config.json"))
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        graph = self._bert.graph() if self._bert else str(path)
        self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])

    def encode(self, texts: list[str]) -> np.ndarray:
        """Texts of one length go together, so that no time is spent on padding."""
        tokens = [self._tokenizer.encode(text).ids for text in texts]
        order = np.argsort(list(map(len, tokens)), kind="stable")
        vectors: list[np.ndarray] = []
        for _, places in groupby(order, lambda place: len(tokens[place])):
            ids = np.array([tokens[place] for place in places], np.int64)
            vectors += map(self._pooled, np.array_split(ids, ids.size // _TOKENS_IN_A_BATCH + 1))
        return np.vstack(vectors)[order.argsort()]

    def _pooled(self, ids: np.ndarray) -> np.ndarray:
        known = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        if self._bert:
            known["embedded"] = self._bert.embed(ids)
        given = {one.name: known[one.name] for one in self._session.get_inputs()}
        states = self._session.run(None, given)[0]
        return states[:, 0] if self._pooling == "cls_token" else states.mean(axis=1)
