"""A sentence model that runs in sentence-transformers. Nothing else in the package needs torch."""

from functools import cache
from typing import Any

from clustune.data.sources.embedding import Encode
from clustune.errors import InputError, describe

_STATIC = ":static"  # After a model's name, it asks for its vectors of words, without context.


def torch_model(name: str) -> Encode:
    """It is loaded at first use, which a job never comes to if all its vectors were kept."""
    model = cache(lambda: load_encoder(name))
    return lambda texts: model().encode(texts, batch_size=32, show_progress_bar=False)


def load_encoder(name: str, device: str | None = None) -> Any:
    """With no `device`, the library takes a GPU if there is one."""
    try:
        from sentence_transformers import SentenceTransformer
    except ImportError:
        raise InputError("an encoder needs sentence-transformers", "install it with pip") from None
    try:
        if name.endswith(_STATIC):
            return SentenceTransformer(
                modules=_word_means(name.removesuffix(_STATIC)), device=device
            )
        return SentenceTransformer(name, device=device)
    except (OSError, ValueError) as error:
        raise InputError(
            f"the encoder {name!r} could not be loaded ({describe(error)}); check its name and "
            "the network, or give a model's folder"
        ) from error


def _word_means(model: str) -> list[Any]:
    """The modules of the paper's GloVe encoder, around the table that a model reads words with."""
    from sentence_transformers.sentence_transformer import modules
    from transformers import AutoModel, AutoTokenizer

    numbers = AutoTokenizer.from_pretrained(model).get_vocab()
    words = sorted(token for token in numbers if token.isalnum())
    table = AutoModel.from_pretrained(model).get_input_embeddings().weight.detach()
    vectors = table[[numbers[word] for word in words]]
    tokenizer = modules.tokenizer.WhitespaceTokenizer(words, do_lower_case=True)
    return [modules.WordEmbeddings(tokenizer, vectors), modules.Pooling(table.shape[1])]
