"""A folder changes as a whole, whatever becomes of the process that changes it."""

import errno
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path

import pytest

from clustune.errors import InputError
from clustune.storage.changes import changing, reading, replace_files

NAMES = ["a.csv", "b.csv", "model.npz"]

# It stops itself before its n-th rename or deletion, until it is killed or sent a line.
WRITER = """
import sys
from itertools import count
from pathlib import Path
from clustune.storage.changes import changing, replace_files

steps = count()

def pause(event, _):
    if event in ("os.rename", "os.remove", "os.rmdir") and next(steps) == int(sys.argv[2]):
        print("paused", flush=True)
        input()

sys.addaudithook(pause)
folder, names = Path(sys.argv[1]), sys.argv[3:]
with changing(folder):
    replace_files(folder, dict.fromkeys(names, lambda path: path.write_text("new")), names[:2])
"""


def writer(folder, step):
    command = [sys.executable, "-c", WRITER, folder, str(step), *NAMES]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)


def change(folder, text, **others):
    writers = dict.fromkeys(NAMES, lambda path: path.write_text(text)) | others
    with changing(folder):
        return replace_files(folder, writers, NAMES[:2])


def contents(folder):
    with reading(folder):
        paths = (path for path in folder.iterdir() if path.name not in (".lock", ".checksums.json"))
        return {path.name: path.read_text() for path in paths}


@pytest.mark.parametrize("is_first", [False, True])
def test_a_kill_at_any_step_leaves_the_old_files_or_the_new(tmp_path, is_first):
    outcomes = []
    for step in count():
        (folder := tmp_path / str(step)).mkdir()
        if not is_first:
            change(folder, "old")
            (folder / "b.csv").write_text("typed")
        (folder / "notes.txt").write_text("mine")
        old, new = contents(folder), dict.fromkeys(NAMES, "new") | {"notes.txt": "mine"}
        new |= {} if is_first else {"b-1.csv": "typed"}
        with writer(folder, step) as process:
            if not process.stdout.readline():
                break
            process.kill()
        assert process.returncode == -signal.SIGKILL
        seen = is_first or (folder / "a.csv").read_text()
        found = contents(folder)
        assert found in (old, new)
        assert is_first or found["a.csv"] == seen
        assert "a.csv" not in change(folder, "later")
        outcomes.append(found == new)
    assert process.returncode == 0 and contents(folder) == new
    assert outcomes == sorted(outcomes) and set(outcomes) == {False, True}


def test_what_is_typed_after_a_kill_is_kept_when_the_change_is_finished(tmp_path):
    change(tmp_path, "old")
    with writer(tmp_path, 3) as process:
        process.stdout.readline()
        process.kill()
    assert [(tmp_path / name).read_text() for name in NAMES] == ["new", "old", "old"]
    for name in NAMES[:2]:
        (tmp_path / name).write_text("typed")
    expected = {"a.csv": "typed", "b.csv": "new", "b-1.csv": "typed", "model.npz": "new"}
    assert contents(tmp_path) == expected
    assert change(tmp_path, "later") == {"a.csv": tmp_path / "a-1.csv"}


def test_a_reader_waits_for_a_change_that_is_half_made(tmp_path):
    change(tmp_path, "old")
    with ThreadPoolExecutor() as pool, writer(tmp_path, 3) as process:
        process.stdout.readline()
        found = pool.submit(contents, tmp_path)
        with pytest.raises(TimeoutError):
            found.result(0.2)
        process.communicate(b"\n")
    assert process.returncode == 0 and found.result() == dict.fromkeys(NAMES, "new")


def test_only_edited_files_are_kept_and_never_over_another(tmp_path):
    (tmp_path / "a.csv").write_text("there before")
    (tmp_path / "a-1.csv").write_text("mine")
    (tmp_path / ".partial-77-rows.npz").write_text("rows")
    inode = tmp_path.stat().st_ino
    assert change(tmp_path, "one") == {"a.csv": tmp_path / "a-2.csv"}
    assert change(tmp_path, "two") == {}
    (tmp_path / ".checksums.json").write_text("damaged")
    assert list(change(tmp_path, "three")) == NAMES[:2]
    kept = {"a-1.csv": "mine", "a-2.csv": "there before", "a-3.csv": "two", "b-1.csv": "two"}
    assert contents(tmp_path) == dict.fromkeys(NAMES, "three") | kept
    assert tmp_path.stat().st_ino == inode


def test_a_full_disk_names_the_file_and_the_old_results_stand(tmp_path):
    def full(path):
        path.write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")

    change(tmp_path, "old")
    with pytest.raises(InputError, match=r"rows\.npz cannot be written \(No space.*old results"):
        change(tmp_path, "new", **{"rows.npz": full})
    assert not (tmp_path / ".partial").exists()
    assert contents(tmp_path) == dict.fromkeys(NAMES, "old")


@pytest.mark.parametrize(("method", "outcome"), [("open", "old"), ("replace", "new")])
def test_a_file_that_a_spreadsheet_holds_is_named(tmp_path, monkeypatch, method, outcome):
    """Windows refuses to write it. It may be opened before the change, or during it."""
    change(tmp_path, "old")
    usual = getattr(Path, method)

    def held(*arguments, **options):
        if tmp_path / "b.csv" in arguments:
            raise PermissionError(errno.EACCES, "Permission denied")
        return usual(*arguments, **options)

    with monkeypatch.context() as patch, pytest.raises(InputError, match=r"b\.csv.*close it"):
        patch.setattr(Path, method, held)
        change(tmp_path, "new")
    assert contents(tmp_path) == dict.fromkeys(NAMES, outcome)


def test_reading_writes_nothing_into_a_folder_that_was_never_changed(tmp_path):
    with reading(tmp_path), reading(tmp_path / "absent"):
        assert not list(tmp_path.iterdir())
