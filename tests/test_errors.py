import pickle

import pytest

from clustune.api.callers import InMemory, Keywords
from clustune.cli.callers import CommandLine
from clustune.errors import STUDY, InputError, Remark, Setting, blame, spoken_to, worded

REMEDIES = "mend it", Setting("drop", ["it's"]), Setting("missing", "impute")


@pytest.mark.parametrize(
    ("caller", "advice"),
    [
        (STUDY, """mend it, set drop: ["it's"], or set missing: impute"""),
        (Keywords(), """mend it, pass drop=["it's"], or pass missing='impute'"""),
        (CommandLine({"drop"}), """mend it, or pass --drop 'it'"'"'s'"""),
        (CommandLine(()), "mend it"),
        (InMemory(), "mend it, or drop it"),
    ],
)
def test_each_caller_hears_only_of_the_options_that_it_has(caller, advice):
    with pytest.raises(InputError) as caught, spoken_to(caller), blame("a.csv"):
        raise InputError("a gap", *REMEDIES)
    assert str(caught.value) == f"a.csv: a gap; {advice}"
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


def test_a_remark_is_said_once_of_all_its_columns():
    notes = [Remark("read {} so", ["a"]), "plain {}", Remark("read {} so", ["{}"])]
    assert worded(notes, STUDY) == ["read 'a', '{}' so", "plain {}"]
