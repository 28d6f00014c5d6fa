"""A small real class, and Moodle's downloads of its work, for checking and undoing imports."""

from zipfile import ZipFile, ZipInfo

from support.commands import ASSIGNMENT
from support.handing_in import Notebook, new_class
from support.moodle import SUBMITTED, row, worksheet

PEOPLE = {101: "Ana Gil", 102: "Pau Mas", 103: "Zoe Roig"}
WRITTEN = "project-recommendation"


def small_class(root):
    new_class(root, due="2027-03-02 12:00")
    for name in ("02-mse", "03-rmse", "04-r2"):
        (root / "source" / ASSIGNMENT / f"{name}.ipynb").unlink()
    return root


def work(answer="Use the forest.", mae=None):
    first = Notebook() if mae is None else Notebook().set("mae", mae)
    return [first, Notebook("05-project").set(WRITTEN, answer)]


def zipped(path, notebooks, day=1):
    """`notebooks` go by participant's number, and were all saved on that `day` of March."""
    with ZipFile(path, "w") as archive:
        for number, files in notebooks.items():
            folder = f"{PEOPLE.get(number, 'Stranger')}_{number}_assignsubmission_file"
            for file in files:
                entry = ZipInfo(f"{folder}/{file.name}.ipynb", (2027, 3, day, 9, 0, 0))
                archive.writestr(entry, bytes(file))
    return path


def sheet(path, days, names=PEOPLE):
    """`days` has the day of March on which each participant handed in, if they did."""
    rows = [
        row(number, name, time=f"{days[number]} March 2027, 9:00 AM", status=SUBMITTED)
        if number in days
        else row(number, name, status="No submission -  - ")
        for number, name in names.items()
    ]
    return worksheet(path, rows)
