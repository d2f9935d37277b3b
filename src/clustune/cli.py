"""The `clustune` command."""

import argparse
import os
import sys
from pathlib import Path
from typing import NoReturn

from clustune.digests import version
from clustune.errors import InputError
from clustune.places import PIPELINE


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="clustune",
        description="Compare clustering algorithms by the score to expect after t tries.",
    )
    parser.add_argument("--version", action="version", version=f"clustune {version('clustune')}")
    commands = parser.add_subparsers(dest="command", required=True)
    run = commands.add_parser("run", help="run a study; results go to results/<name>/")
    run.add_argument("study", type=Path, help="the study's YAML file")
    run.add_argument("snakemake", nargs=argparse.REMAINDER, help="arguments for snakemake")
    run.set_defaults(action=_run)
    return parser


def _run(arguments: argparse.Namespace) -> NoReturn:
    # By the environment, not --configfile: Snakemake's own YAML reader answers with tracebacks.
    os.environ["CLUSTUNE_STUDY"] = str(arguments.study.resolve())
    extra = arguments.snakemake
    sized = any(word.startswith(("-c", "-j", "--cores", "--jobs", "--profile")) for word in extra)
    command = [sys.executable, "-m", "snakemake", *extra, "-s", str(PIPELINE / "Snakefile")]
    os.execv(sys.executable, command if sized else [*command, "--cores", "all"])


def main() -> None:
    arguments = _parser().parse_args()
    try:
        arguments.action(arguments)
    except InputError as error:
        sys.exit(f"clustune: {error}")
