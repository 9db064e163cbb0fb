from collections.abc import Mapping, Sequence
from typing import cast

import numpy as np
from numpy.typing import NDArray

from ._calls import Result, Scenario, compute, given, listed, plain, scenario_source
from ._records import Doubles, Record


class LinearModel(Result):
    """x′ = A·x + B·u and y = C·x + D·u, in SI units, counted from `equilibrium`. Sampled, x′ is the next x."""

    A: Doubles
    B: Doubles
    C: Doubles
    D: Doubles
    states: list[str]
    inputs: list[str]
    outputs: list[str]
    equilibrium: Mapping[str, float]
    eigenvalues: NDArray[np.complex128]
    modes: list[Record]
    stability: str | None
    sample_period: float
    controllable: bool
    observable: bool
    _request: Mapping[str, object]

    def __repr__(self) -> str:
        names = ", ".join(f"{name}={self[name]!r}" for name in ("states", "inputs", "outputs", "stability"))
        return f"LinearModel({names})"

    def _drawing(self) -> tuple[str, Mapping[str, object]]:
        return "drawModes", self._request


def _complex_of(number: object) -> complex:
    parts = cast(Mapping[str, float], number)
    return complex(parts["real"], parts["imaginary"])


def linearize(
    scenario: Scenario,
    *,
    at: Mapping[str, float | str] | None = None,
    at_start: bool | None = None,
    without_forces: bool | str | Sequence[str] | None = None,
    inputs: str | Sequence[str] | None = None,
    outputs: str | Sequence[str] | None = None,
    rate: float | None = None,
) -> LinearModel:
    """The exact linear model about the equilibrium nearest the start, as `pendulum linearize` gives it.

    `at` sets fields first, as in `{"0.angle": "180 deg"}`. With `rate`, in Hz, the model is sampled.
    """
    options = given(at=at, at_start=at_start, without_forces=listed(without_forces), rate=rate)
    options |= given(inputs=listed(inputs), outputs=listed(outputs))
    request = {"source": scenario_source(scenario), "options": plain(options)}
    model = LinearModel(compute("linearize", None, **request))
    model._request = request
    states, ins, outs = len(model.states), len(model.inputs), len(model.outputs)
    for name, shape in {"A": (states, states), "B": (states, ins), "C": (outs, states), "D": (outs, ins)}.items():
        model[name] = np.array(model[name], dtype=np.float64).reshape(shape)
    model["eigenvalues"] = np.array([_complex_of(each) for each in model.eigenvalues], dtype=np.complex128)
    for mode in model.modes:
        mode["eigenvalue"] = _complex_of(mode["eigenvalue"])
    return model
