"""The school's system: its download and its list of grades in, marks and feedback back out."""
