"""Follow a page of the manual as its reader would."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import warm
import yaml
from conftest import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
_BLOCK = re.compile(r"(?:as `(\S+)`:\n\n)?```(\w+)\n(.*?)```", re.S)
_IN_THIS_PROCESS = ("cluster", "revise", "assign", "check", "init")
_PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]


class Reader:
    """Works in the current folder. `run` is the fixture, and `names` holds Python's variables."""

    def __init__(self, run):
        self._run = run
        self.names = {}
        self.said = []  # by each command

    def follow(self, page):
        Path("clustune").symlink_to(ROOT)
        for folder in ("studies", "slurm"):
            shutil.copytree(ROOT / folder, folder)
        for name, language, code in _BLOCK.findall((ROOT / page).read_text()):
            if name:
                Path(name).write_text(code)
            else:
                getattr(self, f"_{language}")(code)
        return "".join(self.said)

    def _python(self, code):
        exec(code, self.names)

    def _yaml(self, code):
        """A part of a study is checked within a whole one."""
        whole = {"name": "example", "datasets": ["wdbc"]} | yaml.safe_load(code)
        Path("example.yaml").write_text(yaml.safe_dump(whole))
        assert "is ready to run" in self._run("check", "example.yaml")

    def _text(self, shown):
        for line in shown.splitlines():
            assert re.sub(r"[\d,]+ tries.", "", line) in self.said[-1]

    def _mermaid(self, graph):
        """tests/workflow/test_workflow.py compares it with the rules."""

    def _snakemake(self, code):
        Path("mine.smk").write_text(code)
        assert "clustune_random_search" in _call("snakemake", "-ns", "mine.smk", "clustune_all")

    def _sh(self, code):
        for line in code.splitlines():
            self.said.append(self._command(shlex.split(line, comments=True)))

    def _command(self, words):
        """What would take hours, or change the environment, is only planned."""
        match words:
            case ["clustune", command, *_] if command in _IN_THIS_PROCESS:
                return self._run(*words[1:])
            case ["clustune", "run", study] if study.startswith("studies/"):
                return self._run("check", study)
            case ["clustune", "run", study] if "[clustbench]" in Path(study).read_text():
                return _call(*words, "--dry-run")
            case ["clustune", "run", study] if "clustbench" in Path(study).read_text():
                return _call(*words, "--config", "mirror=data/clustbench")  # for its downloads
            case ["snakemake", *_]:
                return _call(*words, "--snakefile", ROOT / "Snakefile", "--dry-run")
            case ["make", *_]:
                return _call(*words, "--directory", ROOT, "--dry-run")
            case ["python", script] if script.startswith("benchmarks/"):
                return _call("python", ROOT / script, "--help")
            case ["pip", "install", *wanted]:
                extras = re.findall(r"[\[,](\w+)", " ".join(wanted))
                assert set(extras) <= set(_PROJECT["optional-dependencies"])
                return ""
        return _call(*words)


def _call(*words):
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    if words[0] in ("clustune", "snakemake"):
        words = warm.command(*words)
    return subprocess.check_output(words, env=env, text=True)
