import errno
import fcntl
import subprocess
import sys

import pytest

from clustune.storage.files import lock

HOLDER = """
from pathlib import Path
from clustune.storage.files import lock

held = lock(Path("run.lock"), wait=False)
print("held", flush=True)
input()
"""


def test_a_lock_keeps_others_out_until_its_holder_is_killed(tmp_path):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", HOLDER], cwd=tmp_path, **pipes) as holder:
        assert holder.stdout.readline() == b"held\n"
        with pytest.raises(BlockingIOError):
            lock(tmp_path / "run.lock", wait=False)
        holder.kill()
        with lock(tmp_path / "run.lock", wait=True), pytest.raises(BlockingIOError):
            lock(tmp_path / "run.lock", wait=False)


@pytest.mark.parametrize("code", [errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP])
def test_a_file_system_without_locks_stops_nobody(tmp_path, monkeypatch, code):
    def refuse(*_):
        raise OSError(code, "no locks here")

    monkeypatch.setattr(fcntl, "flock", refuse)
    with lock(tmp_path / "a", wait=False) as first, lock(tmp_path / "a", wait=True) as second:
        assert not first.closed and not second.closed
