"""Marks once they are given: the gradebook, marks by hand, lateness and the results.

The one record of a mark is its row in nbgrader's gradebook. The other stores serve it:

- The gradebook's table of histories says which answer each mark by hand was given to. It is in
  the gradebook so that the two change in one transaction.
- `.regmetrics/marks/` is the backup of that table, read only to mend a lost or outdated gradebook.
- `.regmetrics/records/` has what running the work found, which a row has no place for. Grading
  again makes it anew.
- The log of imports has the grades that the school's system held or was sent, to tell when the
  teacher has changed one there. No mark is ever read from it.
"""
