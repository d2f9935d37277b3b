"""Everything that uses the network. Only the fetch rules come here.

`network` holds the study's settings of that name, and perhaps `tell`, which is told of each wait.
"""

import errno
import os
import tempfile
from collections.abc import Callable
from pathlib import Path
from time import sleep
from typing import Any, TypeVar

import pandas as pd

from clustune.data.formats.arff import read_arff
from clustune.data.options import Options
from clustune.errors import InputError, describe

T = TypeVar("T")
_LONGEST_WAIT = 300  # seconds
_WAYS_OUT = (
    "run the `download` target where there is a network, "
    "or set `mirror:` to a folder that holds the files"
)


def _retrying(what: str, attempt: Callable[[], T], network: dict[str, Any]) -> T:
    wait = network["wait"]
    for retries_left in range(network["retries"], -1, -1):
        try:
            return attempt()
        except InputError:
            raise
        except Exception as error:  # The clients pass on the errors of several HTTP libraries.
            if is_full_disk(error):
                raise
            problem = f"cannot get {what} ({describe(error)[:160]})"
            if not retries_left or _is_final(error):
                raise InputError(f"{problem}; {_WAYS_OUT}") from error
            network.get("tell", print)(f"clustune: {problem}; trying again in {wait} s")
            sleep(wait)
            wait = max(wait, min(4 * wait, _LONGEST_WAIT))
    raise AssertionError


def is_full_disk(error: BaseException) -> bool:
    """No fault of a dataset's, so no reason to go on without it."""
    return getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT)


def _is_final(error: BaseException | None) -> bool:
    """Whether this is a refusal, which waiting does not change."""
    if error is None:
        return False
    status = getattr(getattr(error, "response", None), "status_code", None)
    refused = type(error).__name__ == "OfflineModeIsEnabled"
    return refused or status in (401, 403, 404) or _is_final(error.__cause__)


def openml_table(number: int, network: dict[str, Any]) -> pd.DataFrame:
    from clustune.data.sources import openml  # The environment that embeds lacks `requests`.

    server = network["openml_server"] or openml.SERVER
    client = openml.Client(server, network["timeout"], network.get("tell", print))
    with tempfile.TemporaryDirectory() as folder:
        found = _retrying(
            f"OpenML dataset {number}", lambda: client.download(number, Path(folder)), network
        )
        content = found.content
        table = read_arff(content, Options()).cells if isinstance(content, Path) else content
    if found.target not in table:
        raise InputError(f"OpenML declares no single target for {number}; save it and give a path")
    unused = {*found.ignored, found.target}
    return table[[*(name for name in table if name not in unused), found.target]]


def content(url: str, network: dict[str, Any]) -> bytes:
    import requests

    def get() -> bytes:
        reply = requests.get(url, timeout=network["timeout"])
        reply.raise_for_status()
        return reply.content

    return _retrying(url, get, network)


def _hub(network: dict[str, Any]) -> Any:
    for limit in ("HF_HUB_ETAG_TIMEOUT", "HF_HUB_DOWNLOAD_TIMEOUT"):
        os.environ.setdefault(limit, str(network["timeout"]))
    import huggingface_hub

    return huggingface_hub


def hub_file(repository: str, file: str, revision: str | None, network: dict[str, Any]) -> str:
    hub = _hub(network)
    return _retrying(
        f"{repository} from the Hugging Face hub",
        lambda: hub.hf_hub_download(repository, file, repo_type="dataset", revision=revision),
        network,
    )


def save_encoder(name: str, folder: Path, network: dict[str, Any]) -> None:
    """Copy a model from the hub into `folder`, from which it loads without a network."""
    _hub(network)
    from clustune.data.sources.torch_model import load_encoder

    _retrying(f"the encoder {name}", lambda: load_encoder(name, "cpu"), network).save(str(folder))
