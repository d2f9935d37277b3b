"""An ONNX graph of a BERT model, built from its weights."""

from pathlib import Path
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper
from safetensors import safe_open

_OPSET, _IR_VERSION = 20, 9


class Bert:
    """The graph starts after `embed`, since the table of tokens is most of such a model."""

    def __init__(self, path: Path, config: dict[str, Any]) -> None:
        with safe_open(path, "np") as file:
            names = file.keys()
            self._weights = {_modern(name): file.get_tensor(name) for name in names}
        self._config = config
        self._nodes: list[Any] = []
        self._constants: list[Any] = []

    def embed(self, ids: np.ndarray) -> np.ndarray:
        """Of texts with the same number of tokens."""
        words, places, types = (
            self._weights[f"embeddings.{table}_embeddings.weight"]
            for table in ("word", "position", "token_type")
        )
        return (words[ids] + places[: ids.shape[1]] + types[0]).astype(np.float32)

    def graph(self) -> bytes:
        state = self._normalized("embedded", "embeddings")
        for number in range(self._config["num_hidden_layers"]):
            state = self._layer(state, f"encoder.layer.{number}")
        shape = ["texts", "tokens", self._config["hidden_size"]]
        first, last = (
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, shape)]
            for name in ("embedded", state)
        )
        graph = helper.make_graph(self._nodes, "bert", first, last, self._constants)
        self._nodes, self._constants = [], []
        opsets = [helper.make_opsetid("", _OPSET)]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=_IR_VERSION)
        return model.SerializeToString()

    def _layer(self, state: str, name: str) -> str:
        attended = self._dense(self._attention(state, name), f"{name}.attention.output.dense")
        state = self._normalized(self._node("Add", attended, state), f"{name}.attention.output")
        inner = self._node("Gelu", self._dense(state, f"{name}.intermediate.dense"))
        outer = self._dense(inner, f"{name}.output.dense")
        return self._normalized(self._node("Add", outer, state), f"{name}.output")

    def _attention(self, state: str, name: str) -> str:
        heads = self._config["num_attention_heads"]
        width = self._config["hidden_size"] // heads

        def by_head(part: str, order: list[int]) -> str:
            projected = self._dense(state, f"{name}.attention.self.{part}")
            split = self._node("Reshape", projected, np.array([0, 0, heads, width], np.int64))
            return self._node("Transpose", split, perm=order)

        scores = self._node("MatMul", by_head("query", [0, 2, 1, 3]), by_head("key", [0, 2, 3, 1]))
        shares = self._node("Softmax", self._node("Mul", scores, np.array(width**-0.5, np.float32)))
        mixed = self._node("MatMul", shares, by_head("value", [0, 2, 1, 3]))
        by_token = self._node("Transpose", mixed, perm=[0, 2, 1, 3])
        return self._node("Reshape", by_token, np.array([0, 0, -1], np.int64))

    def _dense(self, state: str, name: str) -> str:
        weight, bias = self._parameters(name)
        return self._node("Add", self._node("MatMul", state, weight.T), bias)

    def _normalized(self, state: str, name: str) -> str:
        parameters, epsilon = self._parameters(f"{name}.LayerNorm"), self._config["layer_norm_eps"]
        return self._node("LayerNormalization", state, *parameters, epsilon=epsilon)

    def _parameters(self, name: str) -> list[np.ndarray]:
        return [self._weights[f"{name}.{part}"].astype(np.float32) for part in ("weight", "bias")]

    def _node(self, operator: str, *inputs: str | np.ndarray, **attributes: Any) -> str:
        names = [one if isinstance(one, str) else self._constant(one) for one in inputs]
        output = f"node{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def _constant(self, values: np.ndarray) -> str:
        name = f"constant{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(values, name))
        return name


def _modern(name: str) -> str:
    """The first BERT models had other names for their weights."""
    return name.removeprefix("bert.").replace(".gamma", ".weight").replace(".beta", ".bias")
