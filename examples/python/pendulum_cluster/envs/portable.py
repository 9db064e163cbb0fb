"""Lets an environment be pickled although its reward or its end is a lambda."""

import copy
import dataclasses
import pickle
from collections.abc import Callable
from typing import Generic, ParamSpec, TypeVar

import cloudpickle  # type: ignore[import-untyped]
from gymnasium.envs.registration import EnvSpec

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class Portable(Generic[Arguments, Result]):
    def __init__(self, function: Callable[Arguments, Result]) -> None:
        self._function = function

    def __call__(self, *arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        return self._function(*arguments, **keywords)

    def __getstate__(self) -> object:
        return cloudpickle.dumps(self._function)

    def __setstate__(self, pickled: bytes) -> None:
        self._function = pickle.loads(pickled)

    def __deepcopy__(self, memo: dict[int, object]) -> "Portable[Arguments, Result]":
        return Portable(copy.deepcopy(self._function, memo))


class WithPortableSpec:
    """Gymnasium keeps the keywords that made an environment in its `spec`, and every wrapper keeps a copy of that."""

    _spec: EnvSpec | None = None

    @property
    def spec(self) -> EnvSpec | None:
        return self._spec

    @spec.setter
    def spec(self, spec: EnvSpec | None) -> None:
        if spec:
            functions = {name: Portable(spec.kwargs[name]) for name in ("reward", "end") if spec.kwargs.get(name)}
            spec = dataclasses.replace(spec, kwargs={**spec.kwargs, **functions, **self._keywords_to_remake()})
        self._spec = spec

    def _keywords_to_remake(self) -> dict[str, object]:
        """What `gymnasium.make(env.spec)` needs besides the keywords that were given."""
        return {}
