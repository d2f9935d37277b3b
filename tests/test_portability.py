"""One clustering needs nothing of Python that Windows lacks. Studies may."""

import io
import subprocess
import sys

import pandas as pd
import pytest
from released.models import GROUP, measurements
from sklearn.metrics import adjusted_rand_score

WITHOUT_POSIX = """
import multiprocessing.context, os, signal, sys

for module in ("fcntl", "resource", "termios", "tty", "pty", "grp"):
    sys.modules[module] = None
sys.modules["psutil"] = None  # Its Linux build needs those, and would fail half imported.
for name in ("fork", "forkpty", "sched_getaffinity", "killpg", "setsid", "nice", "mkfifo"):
    delattr(os, name)
for name in ("pthread_sigmask", "alarm", "setitimer", "SIGKILL", "SIGHUP", "SIGALRM", "SIGPIPE"):
    delattr(signal, name)
for method in ("fork", "forkserver"):
    del multiprocessing.context._concrete_contexts[method]
"""
COMMAND = "from clustune.cli import main; main()"


@pytest.fixture
def run(tmp_path):
    measurements().to_csv(tmp_path / "parts.csv", index=False)

    def call(code, *arguments):
        command = [sys.executable, "-c", WITHOUT_POSIX + code, *arguments]
        return subprocess.check_output(command, cwd=tmp_path, text=True)

    return call


def test_the_estimator_fits_and_predicts(run):
    code = """
import clustune, pandas
parts = pandas.read_csv("parts.csv")
print(*clustune.TunedClustering(3).fit(parts).predict(parts))
"""
    assert adjusted_rand_score(GROUP, run(code).split()) > 0.8


def test_cluster_and_assign_run(run, tmp_path):
    run(COMMAND, "cluster", "parts.csv", "--clusters", "3")
    clusters = tmp_path / "results/parts/clusters.csv"
    assert adjusted_rand_score(GROUP, pd.read_csv(clusters).cluster) > 0.8
    placed = pd.read_csv(io.StringIO(run(COMMAND, "assign", "results/parts", "parts.csv")))
    pd.testing.assert_frame_equal(placed.drop(columns="novel"), pd.read_csv(clusters))
