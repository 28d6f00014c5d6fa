"""Running notebooks, confined.

`pool` starts one `warm_process`, which forks a worker for each core. A worker runs the judged
tests, and has a `fork_server` that never sees a master or a submission. A student's process is a
fork of that server; `sharing` says which of their notebooks may take turns in one.
"""
