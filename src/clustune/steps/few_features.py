"""Where the paper's preprocessing does not suit. This loads no numerical library."""

FEW_FEATURE_STEPS = ["standardize"]


def are_few(features: int) -> bool:
    """Whether unit rows, and the cosine, would flatten the data onto a circle or a sphere."""
    return features <= 3
