"""Views of the marks: feedback, the class report, grades.csv and the closing table."""
