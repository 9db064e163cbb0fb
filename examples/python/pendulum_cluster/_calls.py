"""What the package's functions share: scenarios on their way in, and messages and figures on their way out."""

import base64
import json
import os
import pathlib
import sys
import warnings
from collections.abc import Iterable, Mapping, Sequence
from typing import cast

from ._child import Answerer, call_abreast
from ._names import camel_case, in_python_names
from ._records import Record
from ._values import to_text

Path = str | os.PathLike[str]
Scenario = Mapping[str, object] | Sequence[Mapping[str, object]] | Path
Source = dict[str, str]


class PendulumWarning(UserWarning):
    """Something that makes a result partial, or an input doubtful."""


def source_of(content: bytes, file_name: str | None = None) -> Source:
    source = {"base64": base64.b64encode(content).decode()}
    return source if file_name is None else {**source, "fileName": file_name}


def file_source(path: Path) -> Source:
    if isinstance(path, str) and "\n" in path:
        raise ValueError("text must be the path of a file, and not its content")
    return source_of(pathlib.Path(path).expanduser().read_bytes(), os.fspath(path))


def scenario_source(scenario: Scenario) -> Source:
    if isinstance(scenario, str | os.PathLike):
        return file_source(scenario)
    if not isinstance(scenario, Mapping | list | tuple):
        raise TypeError(f"scenario is of type {type(scenario).__name__}; it must be a dict, or the path of a file")
    return source_of(to_text(scenario).encode())


def given(**options: object) -> dict[str, object]:
    """Under the library's names, and without those that were left at None."""
    return {camel_case(name): value for name, value in options.items() if value is not None}


def listed(names: object) -> object:
    """One name may stand for a list of one."""
    return [names] if isinstance(names, str | int) and not isinstance(names, bool) else names


def warn_of(messages: Iterable[str]) -> None:
    """Each is reported at the line that called this package."""
    level, frame = 1, sys._getframe()
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    for message in messages:
        warnings.warn(message, PendulumWarning, stacklevel=level)


def compute(name: str, answerer: Answerer | None = None, /, **request: object) -> Record:
    result = cast(Record, call_abreast(name, [(given(**request), answerer)])[0])
    result["warnings"] = messages = [in_python_names(each) for each in cast(list[str], result["warnings"])]
    warn_of(messages)
    return result


class Result(Record):
    """A record that can draw itself. Nothing is drawn until that is asked for."""

    warnings: list[str]

    def _drawing(self) -> tuple[str, Mapping[str, object]]:
        """The call that draws it, and the request."""
        raise NotImplementedError

    def svg(self) -> str:
        """The figure that the command would draw."""
        name, request = self._drawing()
        return cast(str, call_abreast(name, [(request, None)])[0])

    def _repr_svg_(self) -> str | None:
        try:
            return self.svg()
        except ValueError as error:
            warn_of([f"there is no figure: {error}"])
            return None

    def _repr_pretty_(self, printer: object, _is_cycle: bool) -> None:
        # IPython would otherwise print it whole, as a dict.
        getattr(printer, "text")(repr(self))  # noqa: B009


def load(path: Path) -> dict[str, object]:
    """A scenario file as a dict to change, with its `expect`. Its numbers are in the fields' own units."""
    return cast(dict[str, object], plain(compute("load", source=file_source(path))["scenario"]))


def plain(record: object) -> object:
    return json.loads(to_text(record))
