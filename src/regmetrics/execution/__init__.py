"""Running notebooks, confined. Each folder is the code of one kind of process.

    pool/          the grader's side, and the warm process that imports the libraries once
    worker/        one a core: it runs the judged tests, and watches a student's process
    student/       the process that runs a student's cells, and the server that forks it
    confinement/   what that process may open and call

The files beside them are what several of those processes share.
"""
