"""Running notebooks. The grader's `pool` starts one `warm` process, which forks a judge a core.

Each judge first forks a `nursery`, which never sees a master or a submission, and each student's
process is a fork of that.
"""
