"""For a class's nbgrader_config.py: `nbgrader autograde` and Formgrader then use this grader."""

from traitlets.config import Config


def confine(config: Config) -> None:
    # Named and not imported, since every command reads the configuration.
    config.Autograde.sanitize_preprocessors = ["regmetrics.grading.preprocessor.GradeConfined"]
    config.Autograde.autograde_preprocessors = []
    config.GenerateFeedback.preprocessors = [
        "nbgrader.preprocessors.GetGrades",
        "nbgrader.preprocessors.ClearHiddenTests",
        "nbgrader.preprocessors.ClearMarkScheme",
        "nbconvert.preprocessors.CSSHTMLHeaderPreprocessor",
    ]
