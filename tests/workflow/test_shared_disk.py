import pytest
from snakemake.settings.types import StorageSettings

from clustune.errors import InputError
from clustune.workflow.shared_disk import check_shared_disk


@pytest.mark.parametrize(
    "settings, remedy",
    [
        ({"default_storage_provider": "s3"}, "leave out --default-storage-provider"),
        ({"shared_fs_usage": set()}, "add input-output to --shared-fs-usage"),
    ],
)
def test_a_run_without_one_is_refused(settings, remedy):
    with pytest.raises(InputError, match=f"needs a disk that all its jobs share.*{remedy}"):
        check_shared_disk(StorageSettings(**settings))
