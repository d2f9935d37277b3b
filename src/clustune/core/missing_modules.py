"""Tell a package that is not installed from a fault of the code that imports it."""


def missing_module(error: BaseException | None) -> ModuleNotFoundError | None:
    """The failed import behind this error, which a library may have worded in its own way."""
    while error is not None:
        if isinstance(error, ModuleNotFoundError) and error.name:
            return error
        error = error.__cause__ or (error.__context__ if isinstance(error, ImportError) else None)
    return None
