"""An exam's paper, set from the bank: which questions, their versions, and their notebook."""

from regmetrics.kit import subject

NOTEBOOK = "exam.ipynb"
# The teacher's list of the questions. All else follows from it, at each `build`.
QUESTION_LIST = f"{subject.FOLDER}/checks/paper.py"
