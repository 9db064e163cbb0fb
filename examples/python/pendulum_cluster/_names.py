"""The engine's names are in camelCase, and Python's in snake_case."""

import functools
import re

_OPTION = re.compile(
    r"(?<![.\w])(fromTime|toTime|timeUnit|frameRate|countsPerTurn"
    r"|atStart|withoutForces|sectionAt|everySwing|workDir|stopwatchError)\b"
)


@functools.lru_cache(maxsize=1024)
def camel_case(name: str) -> str:
    return re.sub(r"(?<=[a-z])_([a-z])", lambda match: match[1].upper(), name)


def snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z])[A-Z]", lambda match: f"_{match[0].lower()}", name)


def in_python_names(message: str) -> str:
    """Only arguments are renamed. A scenario's fields keep the spelling of its file."""
    return _OPTION.sub(lambda match: snake_case(match[0]), message)
