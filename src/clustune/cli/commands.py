"""The `clustune` command."""

import argparse
import os
import signal
import subprocess
import sys
from pathlib import Path
from typing import Any, NoReturn

from clustune import __version__
from clustune.cli.callers import CommandLine
from clustune.cli.running import redraw, snakemake_command
from clustune.core.garbage import collect_seldom
from clustune.errors import STUDY, Caller, InputError, exit_on_input_error, spoken_to
from clustune.storage import housekeeping
from clustune.storage.folders import check_room_for_study
from clustune.storage.places import PIPELINE, STORE
from clustune.workflow import interrupt

_COLUMN_LISTS = {
    "features": "use only these",
    "drop": "leave these out",
    "categories": "treat these as categories",
    "text": "embed these",
}


_READING = ("decimal", "header", "sheet", "layer", "totals", "transpose", "dates", "missing_codes")
_COLUMNS = ("label", "labels", "missing_labels", "encoder", *_COLUMN_LISTS)


def _caller(arguments: argparse.Namespace) -> Caller:
    return STUDY if "study" in arguments else CommandLine(vars(arguments))


def _add_file(command: argparse.ArgumentParser) -> None:
    command.add_argument("file", type=Path)
    group = command.add_argument_group("how to read the file")
    group.add_argument("--decimal", choices=[".", ","], metavar="MARK", help="the decimal mark")
    group.add_argument(
        "--dates", choices=["day-first", "month-first"], help="for dates that could be either"
    )
    group.add_argument(
        "--missing-codes",
        nargs="+",
        action="extend",
        metavar="VALUE",
        help='values that mean no answer: 98 in all columns, "Q*=-1,-2" in some, "Q5=" for none',
    )
    group.add_argument("--header", choices=["true", "false"], help="whether there is one")
    group.add_argument("--sheet", help="the worksheet")
    group.add_argument("--layer", help="the layer of an h5ad file")
    group.add_argument("--totals", choices=["drop", "keep"], help="for rows of totals")
    group.add_argument(
        "--transpose", action=argparse.BooleanOptionalAction, help="the items are the columns"
    )


def _add_columns(command: argparse.ArgumentParser, encoders: str = "") -> None:
    group = command.add_argument_group("what the columns are")
    group.add_argument("--label", metavar="COLUMN", help="known classes, on all rows or on some")
    group.add_argument("--labels", metavar="FILE", help="a second file with the classes")
    group.add_argument(
        "--missing-labels", nargs="+", metavar="WORD", help="labels that mean unknown, such as NA"
    )
    for key, meaning in _COLUMN_LISTS.items():
        group.add_argument(f"--{key}", nargs="+", action="extend", metavar="COLUMN", help=meaning)
    group.add_argument(
        "--encoder", help=f"the model that embeds --text, such as all-MiniLM-L6-v2{encoders}"
    )
    _add_file(command)


def _given(arguments: argparse.Namespace, *keys: str) -> dict[str, Any]:
    given = {key: value for key in keys if (value := getattr(arguments, key)) is not None}
    if "missing_codes" in given:
        given["missing_codes"] = _codes_by_pattern(given["missing_codes"])
    return given


def _codes_by_pattern(words: list[str]) -> dict[str, list[str]]:
    codes: dict[str, list[str]] = {}
    for word in words:
        pattern, _, values = word.rpartition("=")
        codes.setdefault(pattern or "*", []).extend(filter(None, values.split(",")))
    return codes


def _threads(cores: str) -> int:
    if cores == "all":
        from joblib import cpu_count

        return cpu_count()
    if not (cores.isdecimal() and int(cores)):
        raise InputError(f"--cores takes a number or all, not {cores!r}")
    return int(cores)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="clustune",
        description="Cluster a file, or compare methods by the score to expect after t tries.",
    )
    parser.add_argument("--version", action="version", version=f"clustune {__version__}")
    commands = parser.add_subparsers(dest="command", required=True)

    cluster = commands.add_parser("cluster", help="give one file's best clustering, and a report")
    cluster.add_argument("--clusters", metavar="K", help="how many, such as 5 or 3-8")
    cluster.add_argument(
        "--min-size",
        type=float,
        metavar="N",
        help="the fewest rows in a cluster, or a share below 1",
    )
    cluster.add_argument(
        "--describe",
        nargs="+",
        action="extend",
        metavar="COLUMN",
        help="compare the clusters on these, and do not cluster on them",
    )
    cluster.add_argument(
        "--id", nargs="+", action="extend", metavar="COLUMN", help="these name the rows"
    )
    cluster.add_argument("--outcome", metavar="COLUMN", help="make segments that differ in this")
    cluster.add_argument("--per", metavar="COLUMN", help="the file is a log of these items")
    cluster.add_argument("--weights", metavar="COLUMN", help="count each row so many times")
    cluster.add_argument(
        "--dry-run", action="store_true", help="say how each column would be read, and stop"
    )
    cluster.add_argument(
        "--like", type=Path, metavar="RESULTS", help="keep that clustering's numbers and names"
    )
    cluster.add_argument("--noise", action="store_true", help="give outlying rows the cluster -1")
    cluster.add_argument("--name", help="the folder under results/ (default: the file's name)")
    cluster.add_argument("--seed", type=int, default=0)
    cluster.add_argument("--cores", default="all")
    _add_columns(cluster, "; or words, to count those")
    cluster.set_defaults(action=_cluster)

    revise = commands.add_parser("revise", help="correct a clustering, and write its files again")
    revise.add_argument("results", type=Path, help="the folder that `clustune cluster` wrote")
    revise.add_argument("--use", type=int, metavar="N", help="that alternative; 0 is the pick")
    revise.add_argument("--level", type=int, metavar="N", help="that level; 0 is the coarsest")
    for option, example, meaning in (
        ("--merge", "3,5", "make these clusters one"),
        ("--split", "0", "cut this cluster in two"),
        ("--rename", "1=NAME", "name a cluster"),
    ):
        revise.add_argument(
            option, nargs="+", action="extend", default=[], metavar=example, help=meaning
        )
    revise.add_argument("--labels", type=Path, metavar="FILE", help="a filled-in to_label.csv")
    revise.add_argument("--state", metavar="CODE", help="refuse if the page with it is out of date")
    revise.add_argument("--cores", default="all")
    revise.set_defaults(action=_revise)

    assign = commands.add_parser("assign", help="print the clusters of new rows, as CSV")
    assign.add_argument("results", type=Path, help="the folder that `clustune cluster` wrote")
    assign.add_argument("--alternative", type=int, metavar="N", help="use that one; 0 is the pick")
    assign.add_argument("--cores", default="all")
    _add_file(assign)
    assign.set_defaults(action=_assign)

    evaluate = commands.add_parser("evaluate", help="compare methods on one file; needs no YAML")
    _add_columns(evaluate)
    evaluate.add_argument("--missing", choices=["impute", "drop"], help="for missing values")
    evaluate.add_argument(
        "--trials", type=int, default=100, help="random ones per method (default: 100)"
    )
    evaluate.add_argument("--cores", default="all")
    evaluate.set_defaults(action=_evaluate)

    init = commands.add_parser("init", help="write a commented study and a Slurm profile here")
    init.set_defaults(action=_init)

    for name, action, purpose in (
        ("check", _check, "validate a study, its files and its plugins"),
        ("redraw", _redraw, "draw a study's figures from its tables alone"),
        ("run", _run, "run a study; results go to results/<name>/"),
    ):
        command = commands.add_parser(name, help=purpose)
        command.add_argument("study", type=Path, help="the study's YAML file")
        command.set_defaults(action=action)
    command.add_argument("snakemake", nargs=argparse.REMAINDER, help="arguments for snakemake")

    clean = commands.add_parser("clean", help="delete stored work that no study in results/ uses")
    clean.add_argument("-n", "--dry-run", action="store_true", help="only list it")
    clean.set_defaults(action=_clean)
    return parser


def _cluster(arguments: argparse.Namespace) -> None:
    options = _given(arguments, *_READING, *_COLUMNS, "describe", "id", "outcome", "weights", "per")
    if arguments.dry_run:
        from clustune.cli.dry_run import dry_run

        dry_run(arguments.file, options, _caller(arguments))
        return

    from clustune.cli.clustering import cluster, cluster_range
    from clustune.clustering.request import Request, as_min_size

    if arguments.seed < 0:
        raise InputError("--seed must be 0 or more")
    wanted, threads = cluster_range(arguments.clusters), _threads(arguments.cores)
    min_size = as_min_size(arguments.min_size)
    request = Request(wanted, arguments.noise, None, arguments.seed, threads, min_size)
    cluster(arguments.file, options, arguments.name, arguments.like, request, _caller(arguments))


def _revise(arguments: argparse.Namespace) -> None:
    from clustune.cli.revising import revise

    revise(arguments, _threads(arguments.cores), _caller(arguments))


def _assign(arguments: argparse.Namespace) -> None:
    from clustune.cli.assigning import assign

    options, threads = _given(arguments, *_READING), _threads(arguments.cores)
    assign(arguments.results, arguments.file, options, arguments.alternative, threads)


def _evaluate(arguments: argparse.Namespace) -> None:
    from clustune.cli.quick import write_study

    options = _given(arguments, *_READING, *_COLUMNS, "missing")
    study = write_study(arguments.file, arguments.trials, options, _caller(arguments))
    command = snakemake_command(study, ["--cores", arguments.cores, "--quiet", "all"])
    interrupt.hold()
    # A run with nothing to do prints no summary, so this command does.
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as run:
        previous = signal.signal(signal.SIGINT, lambda number, _: run.send_signal(number))
        interrupt.release()
    signal.signal(signal.SIGINT, previous)
    if run.returncode in (interrupt.STATUS, -signal.SIGINT):  # The run has said so.
        sys.exit(interrupt.STATUS)
    if status := run.returncode:
        sys.exit(f"clustune: the run failed ({status}); `clustune run {study}` shows more")
    print(study.with_name("summary.txt").read_text("utf-8"), end="")


def _init(arguments: argparse.Namespace) -> None:
    profile = Path("slurm/config.yaml")
    for target, source in {
        Path("study.yaml"): Path(__file__).with_name("starter.yaml"),
        Path("study.schema.json"): PIPELINE / "workflow/schemas/study.schema.json",
        profile: PIPELINE / profile,
    }.items():
        if target.exists():
            print(f"Kept the existing {target}")
        else:
            target.parent.mkdir(exist_ok=True)
            target.write_bytes(source.read_bytes())
            print(f"Wrote {target}")
    print("Next: clustune run study.yaml")


def _check(arguments: argparse.Namespace) -> None:
    from clustune.config.code import check_code
    from clustune.config.loading import load_study
    from clustune.experiment.checks import check_study
    from clustune.workflow.baselines import Baselines

    study = load_study([arguments.study])
    check_room_for_study(study.name)
    baselines = Baselines(study)
    for line in baselines.notice():  # First, as it says why a method needs its library after all.
        print(line)
    check_code(study, baselines.unborrowed())
    for line in check_study(study, baselines.unborrowed(), baselines.check_data):
        print(line)
    print(f"{arguments.study} is ready to run")


def _run(arguments: argparse.Namespace) -> NoReturn:
    interrupt.hold()  # Until the Snakefile is read, Snakemake would answer with a traceback.
    os.execv(sys.executable, snakemake_command(arguments.study, arguments.snakemake))


def _redraw(arguments: argparse.Namespace) -> None:
    redraw(arguments.study)


def _clean(arguments: argparse.Namespace) -> None:
    if not STORE.is_dir():
        raise InputError(f"there is no {STORE} here; go to the folder that the studies ran in")
    with housekeeping.claim():
        paths = housekeeping.unused()
        if arguments.dry_run:
            print(*paths, sep="\n")
        else:
            print(f"Freed {sum(map(housekeeping.remove, paths)) / 1e6:.1f} MB")


def main() -> None:
    collect_seldom()
    try:
        arguments = _parser().parse_args()
        with exit_on_input_error(), spoken_to(_caller(arguments)):
            arguments.action(arguments)
    except KeyboardInterrupt:
        interrupt.announce()
        sys.exit(interrupt.STATUS)
