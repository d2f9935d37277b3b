"""What a sentence model's folder holds, as sentence-transformers lays it out."""

from pathlib import Path
from typing import Any

from clustune.storage.files import read_json

CONFIG = "config.json"
TOKENIZER = "tokenizer.json"
WEIGHTS = "model.safetensors"
GRAPHS = ("onnx/model.onnx", "model.onnx")

_POOLING = "1_Pooling/config.json"
_POOLINGS = ("mean_tokens", "cls_token")
_WEIGHTLESS_MODULES = ("Pooling", "Normalize")
_TORCH_WEIGHTS = ("*.safetensors", "pytorch_model.bin")
_USUAL_TOKENS = 256  # where a model does not say how many it reads


def settings(folder: Path, file: str) -> Any:
    return read_json(folder / file) if (folder / file).is_file() else {}


def is_whole(folder: Path) -> bool:
    if runs_in_onnx(folder):
        return not lacking_weights(folder)
    modules = settings(folder, "modules.json")
    paths = [one["path"] for one in modules if not one["type"].endswith(_WEIGHTLESS_MODULES)]
    return all(
        any(any((folder / path).glob(pattern)) for pattern in _TORCH_WEIGHTS)
        for path in paths or [""]
    )


def runs_in_onnx(folder: Path) -> bool:
    return has_known_modules(folder) and (has_bert(folder) or graph(folder) is not None)


def has_known_modules(folder: Path) -> bool:
    """A tokenizer, a transformer and a pooling that we can run, and no layer after them."""
    modules = [module["type"] for module in settings(folder, "modules.json")]
    return (
        (folder / TOKENIZER).is_file()
        and all(module.endswith(("Transformer", *_WEIGHTLESS_MODULES)) for module in modules)
        and pooling(folder) in _POOLINGS
    )


def is_plain_bert(folder: Path) -> bool:
    config = settings(folder, CONFIG)
    positions = config.get("position_embedding_type", "absolute")
    found = config.get("model_type"), config.get("hidden_act"), positions
    return found == ("bert", "gelu", "absolute")


def has_bert(folder: Path) -> bool:
    return is_plain_bert(folder) and (folder / WEIGHTS).is_file()


def graph(folder: Path) -> Path | None:
    """The ONNX file to run. BERT's weights go first, so that a model has one route everywhere."""
    files = () if has_bert(folder) else GRAPHS
    return next((folder / file for file in files if (folder / file).is_file()), None)


def lacking_weights(folder: Path) -> list[str]:
    """The files that the graph keeps its weights in, and that are not there."""
    if not (path := graph(folder)):
        return []
    import onnx

    body = onnx.load(path, load_external_data=False).graph
    tensors = [*body.initializer, *(one.t for node in body.node for one in node.attribute)]
    entries = (entry for tensor in tensors for entry in tensor.external_data)
    files = {path.parent / entry.value for entry in entries if entry.key == "location"}
    return sorted(file.relative_to(folder).as_posix() for file in files if not file.is_file())


def pooling(folder: Path) -> str:
    config = settings(folder, _POOLING)
    used = [key for key, value in config.items() if key.startswith("pooling_mode") and value]
    named = {"mean": "mean_tokens", "cls": "cls_token"}.get(str(config.get("pooling_mode")))
    return named or "+".join(key.removeprefix("pooling_mode_") for key in used) or "mean_tokens"


def pools_prompt(folder: Path) -> bool:
    return bool(settings(folder, _POOLING).get("include_prompt", True))


def default_prompt(folder: Path) -> str:
    """What the model expects before each text."""
    config = settings(folder, "config_sentence_transformers.json")
    return (config.get("prompts") or {}).get(config.get("default_prompt_name")) or ""


def token_limit(folder: Path) -> int:
    if stated := settings(folder, "sentence_bert_config.json").get("max_seq_length"):
        return stated
    limits = (
        settings(folder, "tokenizer_config.json").get("model_max_length"),
        settings(folder, CONFIG).get("max_position_embeddings"),
    )
    return int(min([_USUAL_TOKENS, *filter(None, limits)]))
