"""Do each script's imports once, and fork a process for each job that launch.py hands over.

The imports take longer than most jobs on small data do. The first argument is a listening socket;
the server ends when its standard input does.
"""

import fcntl
import json
import os
import runpy
import select
import signal
import socket
import sys
import traceback
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path

import launch

# What scripts import only once they run.
_LATE = {
    "fetch": ["sklearn.datasets"],
    "prepare": ["scipy.cluster.hierarchy", "sklearn.metrics"],
    "bayes_search": ["clustune.search.optimizer"],
}


@cache
def preload(script: str) -> None:
    with suppress(Exception):  # The job will say what is wrong.
        runpy.run_path(str(Path(__file__).with_name(f"{script}.py")))
        for name in _LATE.get(script, []):
            import_module(name)
        if script in ("prepare", "verify", "assess"):  # A plugin's searches go without.
            import_module("numba").njit(lambda: 0)()  # The first compiled call sets numba up.


def run_job(client: socket.socket, streams: list[int], request: list) -> None:
    """Take over the client's standard streams, arguments and environment, and do its job."""
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
        os.close(stream)
    arguments, environment = request
    os.environ.update(environment)
    # The client sends no more, so the next event is its death, and SIGIO then ends the job too.
    fcntl.fcntl(client, fcntl.F_SETOWN, os.getpid())
    fcntl.fcntl(client, fcntl.F_SETFL, os.O_ASYNC)
    if not select.select([client], [], [], 0)[0]:
        try:
            status = launch.main(*arguments)
        except (Exception, SystemExit):
            traceback.print_exc()
            status = 1
        sys.stdout.flush()
        client.send(bytes([status]))


def serve(listener: socket.socket) -> None:
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    while sys.stdin not in select.select([listener, sys.stdin], [], [])[0]:
        with listener.accept()[0] as client, suppress(OSError, ValueError):  # It may have died.
            streams = socket.recv_fds(client, 1, 3)[1]
            request = json.loads(client.makefile("rb").readline())
            preload(request[0][0])
            if os.fork() == 0:
                try:
                    listener.close()
                    run_job(client, streams, request)
                finally:
                    os._exit(0)
            for stream in streams:
                os.close(stream)


if __name__ == "__main__":
    launch.die_on_ctrl_c()
    launch.limit_threads("1")
    launch.import_clustune()
    serve(socket.socket(fileno=int(sys.argv[1])))
