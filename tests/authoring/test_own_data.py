"""`add --data`: the challenge on a teacher's own table."""

import io
import re
import shutil
import tomllib
import zipfile

import nbformat
import numpy as np
import pandas as pd
import pytest
from support.authoring_page import DOCS, run_page
from support.commands import marks, run
from support.course import replace_in

from regmetrics import kit
from regmetrics.authoring.origins import chosen_masters
from regmetrics.authoring.own_data.challenge import challenge_files, weak_features
from regmetrics.course.own_answers import answer_for, sitting_as
from regmetrics.course.template import LANGUAGES, PARTS, SOURCE
from regmetrics.errors import UserError
from regmetrics.files import read_files, write_files
from regmetrics.kit import subject
from regmetrics.kit.language import speaking
from regmetrics.migration.upgrade import open_class

ROWS, HIDDEN, ABOUT = (
    "subject/challenge/rows.csv",
    "hidden-rows.csv",
    "subject/challenge/table.toml",
)


def deliveries(count=600):
    dice = np.random.RandomState(0)
    km, parcels = dice.gamma(3, 2, count).round(1), dice.randint(1, 9, count)
    vehicle = dice.choice(["van", "bicycle", "furgó"], count)
    minutes = 5 + km * np.where(vehicle == "bicycle", 4, 2) + 2 * parcels + dice.gamma(2, 2, count)
    return pd.DataFrame(
        {
            "Order": [f"A-{1000 + number}" for number in range(count)],
            "Distance (km)": np.where(np.arange(count) % 20 == 7, np.nan, km),
            "Parcels": parcels,
            "Vehicle": vehicle,
            "Minutes": minutes.round(1),
        }
    )


TABLE = deliveries().assign(Grams=lambda table: table["Parcels"] * 700 + table.index % 7 * 100)
CLEAN, MINUTES = TABLE.to_csv(index=False), TABLE["Minutes"]
NOISE = np.random.default_rng(1).normal(size=len(TABLE))


@pytest.fixture
def take(tmp_path):
    def take(content, target="Minutes", unit=""):
        if isinstance(content, pd.DataFrame):
            content = content.to_csv(index=False)
        (tmp_path / "t.csv").write_bytes(content.encode() if isinstance(content, str) else content)
        return challenge_files(tmp_path / "t.csv", target, unit)

    return take


def grams_as(form, mark=","):
    return TABLE.assign(Grams=[form.format(each).replace(",", mark) for each in TABLE["Grams"]])


SAVED = {
    "Spanish": grams_as("{:,}", ".").to_csv(index=False, sep=";", decimal=",").encode("cp1252"),
    "English thousands": grams_as("{:,}"),
    "units": grams_as("{} g/m2"),
    "money": grams_as("{:,} €", "\N{NO-BREAK SPACE}"),
    "Unicode text": TABLE.to_csv(index=False, sep="\t").encode("utf-16"),
    "BOM and NA": TABLE.to_csv(index=False, na_rep="NA", lineterminator="\r\n").encode("utf-8-sig"),
    "dashes": TABLE.to_csv(index=False, na_rep="-"),
    "title and note": f"Minutes,,\n\n{CLEAN}\n,,\nSource: our depot\n",
    "empty columns": "".join(f",{line},,\n" for line in CLEAN.splitlines()),
    "row numbers": TABLE.to_csv(),
    "total": f"{CLEAN}Total,,9,,99,\n",
    "total with no label": f"{CLEAN},,9,,{MINUTES.sum():.1f},\n",
    "pasted twice": CLEAN * 2,
    "repeated under new ids": pd.concat([TABLE, TABLE.assign(Order=TABLE["Order"] + "b")]),
    "sorted": TABLE.sort_values("Minutes").assign(Order=range(len(TABLE))),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_file_as_people_save_it_gives_the_same_challenge(take, way):
    assert take(SAVED[way], "minutes")[0] == take(CLEAN)[0]


def test_every_row_is_on_one_side_whatever_the_target(take):
    files = take(CLEAN)[0]
    known, hidden = (pd.read_csv(io.BytesIO(files[name])) for name in (ROWS, HIDDEN))
    both, given = pd.concat([known, hidden]), TABLE.drop(columns="Order")
    assert sorted(both.to_csv(index=False).split()) == sorted(given.to_csv(index=False).split())
    assert 0.33 < len(hidden) / len(both) < 0.47
    assert take(deliveries(), "Parcels")[0][HIDDEN] == take(deliveries())[0][HIDDEN]


def workbook():
    with zipfile.ZipFile(content := io.BytesIO(), "w") as zipped:
        zipped.writestr("xl/workbook.xml", "<workbook/>")
    return content.getvalue()


GIVEN_AWAY = "can be worked out from 'x', so"
REFUSED = {
    "workbook": (workbook(), "save it as CSV"),
    "empty": ("", "no column 'Minutes'"),
    "no target": (TABLE.drop(columns="Minutes"), "its columns are 'Order', 'Distance"),
    "words": (TABLE.assign(Minutes=TABLE["Vehicle"]), "choose a column of numbers"),
    "a word": (f"{CLEAN}B,1,two,van,9,9\n", "'Parcels' must hold numbers, but line 602"),
    "one name twice": (CLEAN.replace("Grams", "Parcels"), "two columns called 'Parcels'"),
    "shifted": (f"{CLEAN}B,1,5,2,van,9,9\n", "Line 602"),
    "either": (grams_as("{:,}", ".").round().iloc[:, 2:].astype({"Minutes": int}), "thousands"),
    "short": (TABLE.head(299), "299 different rows"),
    "no rows": (TABLE.head(0), "0 different rows"),
    "long": (deliveries(25_001), "up to 25,000"),
    "wide": (TABLE.assign(**{f"x{n}": 1 for n in range(25)}), "31 columns"),
    "wordy": (TABLE.assign(**{f"x{n}": TABLE["Vehicle"] * 8 for n in range(5)}), "more text"),
    "only ids": (TABLE[["Order", "Minutes"]], "no feature"),
    "mostly zero": (TABLE.assign(Minutes=MINUTES.where(MINUTES > 40, 0)), "is 0 in"),
    "copy with gaps": (TABLE.assign(x=MINUTES.where(NOISE > 0)), GIVEN_AWAY),
    "copy with slips": (TABLE.assign(x=MINUTES.where(NOISE < 2.4, 0)), GIVEN_AWAY),
    "multiple": (TABLE.assign(x=(-MINUTES / 60).round(2)), GIVEN_AWAY),
    "logarithm": (TABLE.assign(x=np.log(MINUTES).round(1)), GIVEN_AWAY),
    "text": (TABLE.assign(x=[f"about {each} min" for each in MINUTES]), GIVEN_AWAY),
    "bands": (TABLE.assign(x=pd.qcut(MINUTES, 6, labels=[*"fbdace"])), GIVEN_AWAY),
    "sum": (TABLE.assign(x=9 * NOISE, z=MINUTES - 9 * NOISE), "from 'x' and 'z', so"),
    "sum of three": (
        TABLE.assign(x=9 * NOISE, z=MINUTES - 9 * NOISE - TABLE["Parcels"]),
        "from 'Parcels' and 'x' and 'z', so",
    ),
    "product": (TABLE.assign(x=MINUTES / TABLE["Parcels"]), "from 'Parcels' and 'x', so"),
}


@pytest.mark.parametrize("fault", REFUSED)
def test_a_table_that_will_not_do_gets_its_cause(take, fault):
    content, cause = REFUSED[fault]
    with pytest.raises(UserError, match=re.escape(cause)):
        take(content)


def test_a_strong_predictor_is_welcome(take):
    table = TABLE.assign(x=MINUTES + NOISE * MINUTES.std() / 25)
    assert table["x"].corr(MINUTES) > 0.999
    assert "'x'" in take(table)[1][-1]


@pytest.mark.parametrize("is_noise", [True, False])
def test_the_teacher_hears_if_a_constant_would_earn_the_points(take, tmp_path, is_noise):
    part = shutil.copytree(SOURCE / "model-evaluation", tmp_path / "part")
    write_files(part, take(TABLE.assign(Minutes=NOISE) if is_noise else TABLE)[0])
    assert len(weak_features(part)) == is_noise


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_tables_text_stays_text(take, tmp_path, monkeypatch, language):
    name, unit = '<i>"a"</i> **{b}** \\', '<b>$</b>"\nx = `1`'
    table = TABLE.rename(columns={"Minutes": name, "Parcels": "<u>"}).replace("van", "=1+1")
    files = take(table, name, unit)[0]
    assert tomllib.loads(files[ABOUT].decode()) == {"target": name, "unit": unit.replace("\n", " ")}
    assert b",'=1+1," in files[ROWS]
    write_files(part := shutil.copytree(SOURCE / "model-evaluation", tmp_path / "part"), files)
    shown = []
    monkeypatch.setattr(kit.display.NotebookView, "show", lambda view: shown.append(view.html))
    with subject.using(part / "subject"), speaking(language):
        kit.challenge.describe()
    page = "".join(shown)
    assert all(each in page for each in ("**{b}**", "&lt;u&gt;", "`1`", "Distance (km)"))
    assert not re.search("<[ibu]>", page)
    assert ("What to predict" in page) == (language == "en")


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    """The class of the manual's page."""
    folder, table = tmp_path_factory.mktemp("own-data"), deliveries()
    table.loc[[10, 20, 30], "Minutes"] = np.nan
    text = f"Deliveries in March\n{table.to_csv(index=False, sep=';', decimal=',')}Total;;;;99\n"
    assert "\n".join(text.splitlines()[:3]) in (DOCS / "own-data.md").read_text("utf-8")
    (folder / "deliveries.csv").write_text(text, "cp1252")
    run_page("own-data.md", folder)
    return folder / "my-class"


def test_students_get_the_lessons_and_no_hidden_row(root):
    with zipfile.ZipFile(next(root.glob("handout*.zip"))) as zipped:
        files = {name: zipped.read(name) for name in zipped.namelist()}
    source, everything = read_files(root / "source/deliveries"), b"\n".join(files.values())
    assert source[ROWS] in everything
    assert not {*source[HIDDEN].splitlines()[1:]} & {*everything.splitlines()}
    assert any(name.endswith("lessons/10-challenge.ipynb") for name in files)
    assert b"diamond" not in source["10-challenge.ipynb"]


def test_the_model_answer_earns_every_point_and_a_constant_no_bar(root):
    source = root / "source/deliveries"
    for student in ("ana", "pau"):
        master = nbformat.read(source / "10-challenge.ipynb", 4)
        with sitting_as(student, source / "subject"):
            answer_for(student, master)
        work = nbformat.read(root / "release/deliveries/10-challenge.ipynb", 4)
        cells = {cell.id: cell for cell in work.cells}
        for cell in master.cells:
            if cell.metadata.nbgrader.solution:
                cells[cell.id].source = re.sub(r" *### .*\n?", "", cell.source)
        if student == "pau":
            constant = "\nfrom sklearn.dummy import *\nmodel = DummyRegressor().fit(X, y)"
            cells["challenge-model"].source += constant
        (place := root / "submitted" / student / "deliveries").mkdir(parents=True)
        nbformat.write(work, place / "10-challenge.ipynb")
    run("regmetrics", "grade", root, "--assignment", "deliveries")
    earned = {who: sum(filter(None, m.values())) for who, m in marks(root, "deliveries").items()}
    assert earned == {"ana": 17, "pau": 11}


def test_a_refusal_writes_nothing(root):
    before, data = read_files(root), root.parent / "deliveries.csv"
    done = run("regmetrics", "add", root, "x", "--data", data, "--target", "Vehicle", check=False)
    assert done.returncode and "must hold numbers" in done.stderr
    assert read_files(root) == before


def test_the_table_and_the_teachers_edits_last(root, tmp_path):
    replace_in(root / "source/deliveries/10-challenge.ipynb", "Build them", "In Gandia, build them")
    TABLE.to_csv(data := tmp_path / "other.csv", index=False)
    run("regmetrics", "add", root, "other", "--data", data, "--target", "Minutes")
    run("regmetrics", "add", root, "again", "--only", "other")
    run("regmetrics", "new", tmp_path / "next", "--from", root)
    files = read_files(tmp_path / "next/source/again")
    assert challenge_files(data, "Minutes", "")[0].items() <= files.items()
    assert b"In Gandia" in files["10-challenge.ipynb"]
    assert chosen_masters(open_class(root), PARTS[1], None)[-1].parent == SOURCE / PARTS[1]
