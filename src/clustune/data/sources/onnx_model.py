"""A sentence model that runs in ONNX Runtime."""

from itertools import groupby
from pathlib import Path

import numpy as np

from clustune.data.sources import model_files
from clustune.errors import InputError, listed

_TOKENS_IN_A_BATCH = 1024
_INPUTS = {"input_ids", "attention_mask", "token_type_ids", "embedded"}


class OnnxModel:
    """It runs on one thread, and may be called from several."""

    def __init__(self, folder: Path, most_tokens: int | None, prompt: str) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        from clustune.data.sources.bert import Bert

        onnxruntime.disable_telemetry_events()  # Windows does not heed ORT_DISABLE_TELEMETRY.
        if lacking := model_files.lacking_weights(folder):
            cause = f"the encoder in {folder} lacks its weights, {listed(lacking)}"
            raise InputError(cause, "copy them there too")
        limit = model_files.token_limit(folder)
        self._tokenizer = Tokenizer.from_file(str(folder / model_files.TOKENIZER))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(min(limit, most_tokens or limit))
        self._pooling, self._prompt, self._unpooled = model_files.pooling(folder), prompt, 0
        if prompt and not model_files.pools_prompt(folder):
            marks = self._tokenizer.encode(prompt).special_tokens_mask
            self._unpooled = len(marks) - marks[-1]  # A closing mark comes after the text.
        path, config = model_files.graph(folder), model_files.settings(folder, model_files.CONFIG)
        self._bert = None if path else Bert(folder / model_files.WEIGHTS, config)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        graph = self._bert.graph() if self._bert else str(path)
        self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
        if unknown := {one.name for one in self._session.get_inputs()} - _INPUTS:
            cause = f"{path} takes {listed(sorted(unknown))} besides a text's tokens"
            raise InputError(cause, "choose another encoder")

    def encode(self, texts: list[str]) -> np.ndarray:
        """Texts of one length go together, so that no time is spent on padding."""
        tokens = [self._tokenizer.encode(self._prompt + text).ids for text in texts]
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
        states = self._session.run(None, given)[0][:, self._unpooled :]
        return states[:, 0] if self._pooling == "cls_token" else states.mean(axis=1)
