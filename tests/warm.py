"""A Python that has its libraries loaded already, which the tests that run a study share.

Every job of a study is a process, and on the tests' small data it spends nine tenths of its time on
imports. Here a server imports them once, and forks for each command. The program that `python()`
names takes a script or `-m`, and hands the server its arguments, folder, environment and streams.

A forked command is killed if its caller dies, but is not its child. So a test of other signals, of
process trees or of what a command imports needs the real Python.
"""

import atexit
import gc
import json
import os
import pkgutil
import runpy
import shlex
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import suppress
from functools import cache
from importlib import import_module
from multiprocessing import get_context
from pathlib import Path
from socketserver import ForkingMixIn, StreamRequestHandler, UnixStreamServer
from threading import Thread

import clustune
from clustune.core.garbage import collect_seldom
from clustune.core.plugin_source import distributions

LIBRARIES = [
    *("pyarrow.parquet", "scipy.stats", "hdbscan", "skopt", "snakemake.cli", "snakemake.workflow"),
    *("snakemake.executors.local", "snakemake.script", "jsonschema", "filelock"),
    *("snakemake.report", "snakemake.executors.dryrun", "bs4", "fontTools.subset"),
    *("sklearn.cluster", "sklearn.datasets", "sklearn.ensemble"),
    *("matplotlib.backends.backend_agg", "matplotlib.backends.backend_pdf", "seaborn"),
]
CLIENT = """#!{python} -IS
import json, os, socket, sys
with socket.socket(socket.AF_UNIX) as server:
    server.connect(sys.argv[0] + ".socket")
    socket.send_fds(server, [b"streams"], [0, 1, 2])
    server.sendall(json.dumps([sys.argv, os.getcwd(), dict(os.environ)]).encode() + b"\\n")
    sys.exit(int(server.recv(8)))
"""


def _new_client():
    """Its path, and the command that serves it."""
    folder = tempfile.TemporaryDirectory()  # pytest's own paths are too long for a socket.
    atexit.register(folder.cleanup)
    client = Path(folder.name, "python")
    client.write_text(CLIENT.format(python=sys.executable))
    client.chmod(0o755)
    return str(client), [sys.executable, "-P", __file__, str(client)]


@cache
def python():
    client, serve = _new_client()
    server = subprocess.Popen(serve, stdout=subprocess.PIPE)
    atexit.register(server.kill)
    assert server.stdout.readline() == b"ready\n"
    return client


def in_bash():
    """The line that starts a server in a script's own namespaces, and names its client $python."""
    client, serve = _new_client()
    return f"read < <({shlex.join(serve)}); python={shlex.quote(client)}"


def command(program, *arguments):
    """For `clustune` or `snakemake`, which are Python scripts."""
    return [python(), str(Path(sys.executable).with_name(program)), *map(str, arguments)]


def _import_all():
    collect_seldom()
    ours = [module.name for module in pkgutil.walk_packages(clustune.__path__, "clustune.")]
    # That one notes the terminal of the process that imports it.
    for name in [*LIBRARIES, *(name for name in ours if name != "clustune.workflow.job")]:
        with suppress(ModuleNotFoundError):  # It needs an extra.
            import_module(name)
    import_module("numba").njit(lambda: 0)()  # Its first call sets up the compiler.
    import_module("snakemake.cli").get_argument_parser()  # It looks for plugins.
    distributions()
    gc.freeze()


def _run(streams, arguments, folder, environment):
    os.setsid()
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
        os.close(stream)
    os.chdir(folder)
    if environment.get("PYTHONPATH") != os.environ.get("PYTHONPATH"):
        distributions.cache_clear()
    os.environ.clear()
    os.environ.update(environment)
    sys.executable, *sys.argv = arguments
    sys.path[:0] = filter(None, environment.get("PYTHONPATH", "").split(os.pathsep))
    sys.modules.pop("sitecustomize", None)
    with suppress(ModuleNotFoundError):
        import_module("sitecustomize")
    try:
        if sys.argv[0] == "-m":
            del sys.argv[0]
            runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
        else:
            sys.path.insert(0, str(Path(sys.argv[0]).resolve().parent))
            runpy.run_path(sys.argv[0], run_name="__main__")
    finally:
        atexit._run_exitfuncs()


class _Command(StreamRequestHandler):
    def handle(self):
        _, streams, *_ = socket.recv_fds(self.request, len(b"streams"), 3)
        request = json.loads(self.rfile.readline())
        process = get_context("fork").Process(target=_run, args=(streams, *request))
        process.start()
        Thread(target=self._kill_after_the_caller, args=[process.pid], daemon=True).start()
        process.join()
        with suppress(BrokenPipeError):
            self.wfile.write(b"%d" % process.exitcode)

    def _kill_after_the_caller(self, group):
        with suppress(OSError):
            self.request.recv(1)
            os.killpg(group, signal.SIGKILL)


class _Server(ForkingMixIn, UnixStreamServer):
    pass


if __name__ == "__main__":
    # Threads do not survive a fork.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    _import_all()
    listening = _Server(f"{sys.argv[1]}.socket", _Command)
    print("ready", flush=True)
    listening.serve_forever()
