"""A matrix of cells by features, of which only the genes are kept."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from clustune.data.options import Options, folded
from clustune.data.sheet import Sheet, matrix_sheet
from clustune.errors import listed

_GENE_TYPES = ("gene expression", "gex", "rna")


def gene_sheet(X: Any, names: Iterable[str], types: Iterable[str], options: Options) -> Sheet:
    """Antibody counts, guides and peaks have scales of their own, so they stay only if named."""
    all_names = np.array(list(names), str)
    all_types = np.array(list(types), str)
    is_gene = np.isin(np.char.lower(all_types), _GENE_TYPES)
    if is_gene.all() or not is_gene.any():
        return matrix_sheet([X], all_names)
    mentioned = [*options.features, *options.drop, *options.categories, options.label or ""]
    # An antibody may have its gene's name, which then means the gene.
    named = set(map(folded, mentioned)) - set(map(folded, all_names[is_gene]))
    kept = is_gene | np.array([folded(name) in named for name in all_names])
    X = X.tocsr() if hasattr(X, "tocsr") else X
    sheet = matrix_sheet([X[:, np.flatnonzero(kept)]], all_names[kept])
    if kept.all():
        return sheet
    others = listed(np.unique(all_types[~kept]))
    return sheet.noting(f"left out {(~kept).sum():,} features of {others}")
