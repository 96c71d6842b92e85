"""What is stored of a fit, and when an update may reuse it."""

from dataclasses import dataclass, replace

import numpy as np

from core.arrays import PlainData
from core.errors import DataError
from core.forecast.estimate import Estimate
from core.forecast.learning import learn
from core.forecast.problem import Problem
from core.forecast.special_days import SpecialDays

_VERSION = 1
_GROWTH = 0.05  # once the series is this much longer, its variances are learned again
_DRIFT = 0.25  # or once its noise has changed by this share


@dataclass(frozen=True)
class Stored:
    estimate: Estimate
    basis: PlainData  # what the series was like when the estimate was learned
    days: SpecialDays

    @classmethod
    def for_problem(cls, problem: Problem, previous: PlainData | None) -> "Stored":
        basis, days = _basis(problem), problem.effects.days
        if previous and previous["version"] == _VERSION and _alike(previous["basis"], basis):
            return replace(cls.from_plain(previous), days=days)
        return cls(learn(problem), basis, days)

    @classmethod
    def from_plain(cls, state: PlainData) -> "Stored":
        if state["version"] > _VERSION:
            raise DataError("this fit was stored by a newer version of tagtide; upgrade to read it")
        arrays = {name: np.array(values, float) for name, values in state["estimate"].items()}
        return cls(Estimate(**arrays), state["basis"], SpecialDays.from_plain(state["days"]))

    def plain(self, thesis: PlainData | None) -> PlainData:
        return {
            "version": _VERSION,
            "estimate": self.estimate._asdict(),
            "basis": self.basis,
            "days": self.days.plain(),
            "thesis": thesis,
        }


def _basis(problem: Problem) -> PlainData:
    transform, blocks = problem.transform, problem.design.blocks
    layout = [f"{block.part} {block.columns.shape[1]}" for block in blocks]
    start = str(problem.at.day[0])  # it sets the phase of the cycles
    return {
        "layout": ",".join([transform.name, str(transform.counted), start, *layout]),
        "points": len(problem.steps),
        "unit": transform.unit,
        "noise": problem.survey.noise,
        "level": float(transform.to_user(problem.survey.latent.mean()) / transform.stretch),
    }


def _alike(then: PlainData, now: PlainData) -> bool:
    return (
        then["layout"] == now["layout"]
        and abs(now["points"] / then["points"] - 1) <= _GROWTH
        and abs(now["unit"] / then["unit"] - 1) <= _GROWTH
        and abs(now["noise"] / then["noise"] - 1) <= _DRIFT
        and abs(now["level"] - then["level"]) <= now["noise"] ** 0.5
    )
