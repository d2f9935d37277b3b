"""OpenML's REST API. Its own client has no timeout, and puts a user's API key into every URL."""

import hashlib
import io
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from xml.etree.ElementTree import Element, fromstring

import pandas as pd
import pyarrow.parquet as pq
import requests

from clustune.core.size import check_size
from clustune.errors import InputError

SERVER = "https://www.openml.org/api/v1/xml"
_API_ERROR = 412  # The status of a reply that holds one of the API's own codes.
_UNKNOWN, _PRIVATE, _NO_QUALITIES = "111", "112", "362"


@dataclass(frozen=True)
class Download:
    """Either an ARFF file or a table."""

    content: Path | pd.DataFrame
    target: str | None
    ignored: set[str | None]


@dataclass(frozen=True)
class Client:
    server: str
    timeout: int
    tell: Callable[[str], None]

    def download(self, number: int, folder: Path) -> Download:
        """Only the ARFF file has a checksum, so the Parquet file is the second choice."""
        about = self._description(number)
        unused = [*about.findall("{*}ignore_attribute"), *about.findall("{*}row_id_attribute")]
        target, ignored = about.findtext("{*}default_target_attribute"), {e.text for e in unused}
        try:
            return Download(self._arff(about, folder / "data.arff"), target, ignored)
        except requests.HTTPError as refusal:
            url = about.findtext("{*}parquet_url")
            if not url or (reply := self._get(url)).status_code == requests.codes.not_found:
                raise
            status = refusal.response.status_code
        reply.raise_for_status()
        self.tell(f"OpenML dataset {number}: its ARFF file gave HTTP {status}; using its Parquet")
        table = _as_declared(reply.content)
        self._check_shape(number, table, ignored)
        return Download(table, target, ignored)

    def _get(self, url: str) -> requests.Response:
        return requests.get(url, timeout=self.timeout)

    def _call(self, endpoint: str) -> tuple[requests.Response, str | None]:
        """The reply, and its error code if it has one."""
        reply = self._get(f"{self.server.rstrip('/')}/{endpoint}")
        failed = reply.status_code == _API_ERROR
        return reply, fromstring(reply.content).findtext("{*}code") if failed else None

    def _description(self, number: int) -> Element:
        reply, code = self._call(f"data/{number}")
        if code == _UNKNOWN:
            raise InputError(f"OpenML has no dataset {number}; check the id")
        if code == _PRIVATE:
            raise InputError(f"OpenML dataset {number} is private; save it and give a path")
        reply.raise_for_status()
        return fromstring(reply.content)

    def _arff(self, about: Element, path: Path) -> Path:
        reply = self._get(about.findtext("{*}url", ""))
        reply.raise_for_status()
        found = hashlib.md5(reply.content, usedforsecurity=False).hexdigest()
        if found != (stated := about.findtext("{*}md5_checksum") or found):
            raise OSError(f"Checksum {found} of the ARFF file is not OpenML's {stated}")
        path.write_bytes(reply.content)
        return path

    def _check_shape(self, number: int, table: pd.DataFrame, ignored: set[str | None]) -> None:
        reply, code = self._call(f"data/qualities/{number}")
        stated = {}
        if code != _NO_QUALITIES and reply.status_code != requests.codes.not_found:
            reply.raise_for_status()
            qualities = fromstring(reply.content)
            stated = {q.findtext("{*}name"): q.findtext("{*}value") for q in qualities}
        rows, columns = stated.get("NumberOfInstances"), stated.get("NumberOfFeatures")
        if not (rows and columns):
            self.tell(f"OpenML dataset {number}: OpenML states no shape to check its Parquet by")
            return
        # OpenML's count may leave out the ignored columns.
        widths = table.shape[1], sum(name not in ignored for name in table)
        if float(rows) != len(table) or float(columns) not in widths:
            raise InputError(
                f"OpenML's Parquet file has {len(table):,} rows and {table.shape[1]:,} columns, "
                f"not the {float(rows):,.0f} and {float(columns):,.0f} that OpenML states; "
                "try later, or save the data and give a path"
            )


def _as_declared(parquet: bytes) -> pd.DataFrame:
    """With the types of the ARFF file, of which OpenML narrows numbers and makes some booleans."""
    file = pq.ParquetFile(io.BytesIO(parquet))
    check_size(file.metadata.num_rows, file.metadata.num_columns)
    table = file.read().to_pandas()
    for name in table.select_dtypes("bool"):
        table[name] = pd.Categorical.from_codes(table[name].astype(int), ["false", "true"])
    return table.astype(dict.fromkeys(table.select_dtypes("number"), float))
