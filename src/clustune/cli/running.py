"""Start Snakemake on a study."""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path

from clustune.errors import InputError
from clustune.storage.files import read_json
from clustune.storage.places import PIPELINE, RESULTS


def snakemake_command(study: Path, extra: list[str], snakefile: str = "Snakefile") -> list[str]:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    if not os.access(next(p for p in (cache, *cache.parents) if p.exists()), os.W_OK):
        os.environ["XDG_CACHE_HOME"] = str(Path(".snakemake/cache").resolve())
    # Of two --config, Snakemake would keep the last alone.
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--config", "-C", nargs="*", default=[])
    given, extra = parser.parse_known_args(extra)
    # Not as --configfile, since Snakemake's own reader answers a bad file with a traceback.
    config = [f"study={json.dumps(str(study.resolve()), ensure_ascii=False)}", *given.config]
    sized = any(word.startswith(("-c", "-j", "--cores", "--jobs", "--profile")) for word in extra)
    command = [sys.executable, "-m", "snakemake", *extra, "-s", str(PIPELINE / snakefile)]
    return [*command, *([] if sized else ["--cores", "all"]), "--config", *config]


def redraw(path: Path) -> None:
    from clustune.config.entries import MetricEntry
    from clustune.config.fields import as_list
    from clustune.config.loading import load_study

    study = load_study([path], inputs_needed=False)
    folder = RESULTS / study.name
    if not (curves := folder / "curves.parquet").exists():
        raise InputError(f"there is no {curves}; run the study, or go to the folder that it ran in")
    if (provenance := folder / "provenance.json").exists():
        ran = as_list(read_json(provenance)["config"]["metric"])[0]
        if MetricEntry.model_construct(**ran).metric().name != study.tuned_metric.name:
            raise InputError(
                f"the tables in {folder} were tuned on {ran['name'] or ran['function']}; "
                "put that metric first, or run the study"
            )
    options = ["--forceall", "--quiet", "all", "--workflow-profile", f"{PIPELINE}/profiles/default"]
    if status := subprocess.call(snakemake_command(path, options, "workflow/redraw.smk")):
        sys.exit(status)
