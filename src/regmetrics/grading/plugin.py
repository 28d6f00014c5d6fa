"""For a class's nbgrader_config.py: `nbgrader autograde` and Formgrader then use this grader,
and `nbgrader generate_feedback` writes our feedback.
"""

from traitlets.config import Config

_STEPS = "regmetrics.grading.plugin_steps"


def confine(config: Config) -> None:
    # Named and not imported, since every command reads the configuration.
    config.Autograde.exporter_class = f"{_STEPS}.ConfinedExporter"
    config.Autograde.pre_convert_hook = f"{_STEPS}.accept_any_name"
    config.GenerateFeedback.exporter_class = "regmetrics.reports.feedback_exporter.FeedbackExporter"
    config.GenerateFeedback.preprocessors = []
