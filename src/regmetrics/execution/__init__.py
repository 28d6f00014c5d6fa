"""Running notebooks, confined.

`pool` starts one `warm_process`, which forks a worker for each core. A worker runs the judged
tests, and has a `fork_server` that never sees a master or a submission. Each notebook's process
is a fork of that server.
"""
