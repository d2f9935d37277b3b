"""Free text: what a model keeps of it, and what is read past."""

import html
import zipfile

import numpy as np
import pandas as pd
import pytest
from customers import messages
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score as ari

from clustune import TunedClustering, load
from clustune.data.columns.cells import Source
from clustune.data.columns.kind import Setup
from clustune.data.columns.markup import without_markup
from clustune.data.columns.prose import Prose
from clustune.data.columns.vocabulary import common_words
from clustune.data.sheet import Sheet

PASTED = "Ottoline Braithwaite of Larkspur Crescent disputes this overdraft"


def saved(texts, folder):
    """The model, and all that its file holds."""
    model = TunedClustering(encoder="words").fit(pd.DataFrame({"message": texts}))
    model.save(folder / "model.npz")
    with zipfile.ZipFile(folder / "model.npz") as archive:
        held = b"".join(map(archive.read, archive.namelist()))
    return model, held.replace(b"\0", b"").lower().decode("latin-1")


def test_a_model_holds_no_rare_word_address_or_long_number(tmp_path):
    texts, topic = messages(150)
    for row in range(0, 12, 3):
        texts[row] += " says Ottoline Braithwaite"
    for row in range(1, 60, 3):
        texts[row] += " 5500005555555559 or mail tobias.wren@larkspur.example"
    model, held = saved(texts, tmp_path)
    assert "mortgage" in held
    for secret in ("ottoline", "braithwaite", "5500005555555559", "tobias", "larkspur"):
        assert secret not in held
    assert ari(topic, model.labels_) > 0.9
    assert np.array_equal(load(tmp_path / "model.npz").predict(texts), model.labels_)


@pytest.mark.parametrize("copies", [[PASTED] * 90, [f"{PASTED} ref{n}" for n in range(20)]])
def test_a_model_does_not_hold_a_text_that_was_pasted_many_times(copies, tmp_path):
    held = saved(messages(60)[0] + copies, tmp_path)[1]
    assert "mortgage" in held
    assert "braithwaite" not in held


def test_a_few_texts_go_by_words_that_their_model_does_not_hold(tmp_path):
    texts, topic = messages(12)
    model, held = saved(texts, tmp_path)
    assert ari(topic, model.labels_) == 1
    assert "mortgage" not in held


@pytest.mark.parametrize(
    "number",
    [
        "5500 0055 5555 5559",
        "+44 (20) 7946-0958",
        "06.12.34.56.78",
        "INV20931",
        "\uff17\uff19\uff14\uff16\uff10",
    ],
)
def test_a_long_number_is_no_word_however_common(number):
    texts = messages(60)[0]
    words = common_words(f"{number} {text} error 404" for text in texts)
    assert words == sorted([*common_words(texts), "error", "404"])


def test_a_footer_does_not_make_texts_copies():
    texts = messages(60)[0]
    words = common_words(
        f"{text} {PASTED}, {' '.join(f'clause{n}' for n in range(30))}" for text in texts
    )
    assert words == common_words(texts) != []


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        (
            '<div class="a"><p>One</p><P>t<b>w</b>o&nbsp;&amp; three<br/></p></div>',
            "One two & three",
        ),
        ("<style>p {color: red}</style><!-- a -->Hello<o:p></o:p><script>go()</script>", "Hello"),
        ('<td nowrap><a title="a > b" href=x>caf&eacute; &#8364;5</a>', "café €5"),
        ("<p>Use <code>&lt;div&gt;</code> or `<b>` here</p>", "Use <div> or `<b>` here"),
        ("If a<b and c>d<br>use List<String>", "If a<b and c>d use List<String>"),
        ("&lt;b&gt;Rates&lt;/b&gt; rise", "Rates rise"),
        ("Fish &amp; chips", "Fish & chips"),
    ],
)
def test_markup_goes(text, shown):
    assert without_markup(text) == shown


@pytest.mark.parametrize(
    "text",
    [
        "a < b and b > c, or i<a>0",
        "std::vector<int> or Map<K, V>",
        "How do I centre a <div> in a <table>?",
        "Why does `<b>x</b>` fail?",
        "Ann <ann@example.org> of R&D, see /page?a=1&copy=2 <3",
    ],
)
def test_what_only_looks_like_markup_stays(text):
    assert without_markup(text) == text


@given(st.text("ab <>&;/=\"'p#1"))
def test_any_text_comes_back_from_its_page(text):
    assert without_markup(f"<p>{html.escape(text)}</p>") == " ".join(text.split())


def test_markup_is_no_topic_but_earlier_models_still_read_it():
    texts, topic = messages(90)
    form = '<div class="mail" style="font-family:Arial"><span>{}</span><br>&nbsp;</div>'
    mixed = [form.format(text) if row % 2 else text for row, text in enumerate(texts)]
    assert ari(topic, TunedClustering(encoder="words").fit_predict(mixed)) == 1
    source = Source(Sheet(pd.DataFrame({"text": mixed})))
    assert Prose(["text"]).read(source).tolist() == mixed


def test_what_is_learnt_does_not_depend_on_the_order_of_the_texts():
    texts = np.array(messages(15)[0], object)
    one, other = (Prose(["t"]).learn(rows, Setup("words"), []) for rows in (texts, texts[::-1]))
    assert one.words == other.words
    assert np.array_equal(one.axes, other.axes)
