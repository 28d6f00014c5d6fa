"""The steps from a master to a release, named by path so that reading a config imports nothing."""

# nbgrader's own list, with FollowTheCourse added and StubAnswers for ClearSolutions.
RELEASE_STEPS = [
    "nbgrader.preprocessors.IncludeHeaderFooter",
    "nbgrader.preprocessors.InstantiateTests",
    "regmetrics.course.release.preprocessors.FollowTheCourse",
    "nbgrader.preprocessors.LockCells",
    "regmetrics.course.release.preprocessors.StubAnswers",
    "nbgrader.preprocessors.ClearOutput",
    "nbgrader.preprocessors.CheckCellMetadata",
    "nbgrader.preprocessors.ComputeChecksums",
    "nbgrader.preprocessors.SaveCells",
    "nbgrader.preprocessors.ClearHiddenTests",
    "nbgrader.preprocessors.ClearMarkScheme",
    "nbgrader.preprocessors.ComputeChecksums",
    "nbgrader.preprocessors.CheckCellMetadata",
]
