"""Why an answer is wrong, in words for the student.

An exercise decides the mark. For a wrong answer it gathers one record of `evidence`, and the first
of the `rules` that fits it names one of the `mistakes`.
"""
