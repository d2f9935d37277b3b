"""Jobs share journals, seals and caches that Snakemake does not know, and so cannot carry."""

from snakemake.settings.types import SharedFSUsage, StorageSettings

from clustune.errors import InputError


def check_shared_disk(storage: StorageSettings) -> None:
    if storage.default_storage_provider:
        remedy = "leave out --default-storage-provider"
    elif SharedFSUsage.INPUT_OUTPUT not in storage.shared_fs_usage:
        remedy = "add input-output to --shared-fs-usage"
    else:
        return
    raise InputError(
        "a study needs a disk that all its jobs share, and a storage provider cannot replace it",
        f"run in a folder on such a disk, and {remedy}",
    )
