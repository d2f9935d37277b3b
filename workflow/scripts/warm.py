"""Import the libraries once, then fork a process for each job that launch.py hands over.

The imports take longer than most jobs on small data do. The first argument is a listening socket;
the server ends when its standard input does.
"""

import fcntl
import json
import os
import select
import signal
import socket
import sys
import traceback
from contextlib import suppress
from importlib import import_module

import launch

# None of clustune's own modules: a job must read those as they are when it starts.
_LIBRARIES = ("pyarrow.parquet", "pandas", "scipy.cluster.hierarchy", "sklearn.ensemble", "skopt")


def preload() -> None:
    launch.limit_threads("1")
    with suppress(ImportError):  # The job that needs it will say so.
        for name in _LIBRARIES:
            import_module(name)
        import_module("numba").njit(lambda: 0)()  # The first compiled call sets numba up.


def run_job(client: socket.socket) -> None:
    """Take over the client's standard streams, arguments and environment, and do its job."""
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    for number, stream in enumerate(socket.recv_fds(client, 1, 3)[1]):
        os.dup2(stream, number)
        os.close(stream)
    arguments, environment = json.loads(client.makefile("rb").readline())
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
        with listener.accept()[0] as client:
            if os.fork() == 0:
                try:
                    listener.close()
                    run_job(client)
                finally:
                    os._exit(0)


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    preload()
    serve(socket.socket(fileno=int(sys.argv[1])))
