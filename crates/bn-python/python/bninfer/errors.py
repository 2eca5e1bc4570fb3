"""The exceptions and warnings."""


class Error(Exception):
    """Any failure of an analysis."""


class InputError(Error, ValueError):
    """What was given or asked for cannot be used."""


class ConfigError(InputError):
    """A setting or a belief is wrong."""


class TableError(InputError):
    """The table cannot be read."""


class ExpressionError(InputError):
    """An expression does not parse, or names an unknown variable."""


class FolderError(Error, OSError):
    """A run's folder or file cannot be read or written, or another is in the way."""


class NoResultError(Error):
    """The run stopped before it had any result."""


class AnalysisWarning(UserWarning):
    """A reason to distrust the table or the findings."""


class UnfinishedWarning(AnalysisWarning):
    """The run stopped before its probabilities had settled."""
