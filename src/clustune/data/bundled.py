"""The real datasets that scikit-learn ships."""

import pandas as pd


def bundled_table(name: str) -> pd.DataFrame:
    """The features, then the class in the last column."""
    from sklearn import datasets

    return getattr(datasets, f"load_{name}")(as_frame=True).frame
