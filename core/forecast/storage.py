"""What is stored of a fit, and when an update may reuse it."""

from dataclasses import dataclass

import numpy as np

from core.arrays import PlainData
from core.errors import DataError
from core.forecast.estimate import Estimate
from core.forecast.learning import learn
from core.forecast.problem import Problem

_VERSION = 1
_GROWTH = 0.05  # once the series is this much longer, its variances are learned again
_DRIFT = 0.25  # or once its noise has changed by this share


@dataclass(frozen=True)
class Stored:
    estimate: Estimate
    basis: PlainData  # what the series was like when the estimate was learned

    @classmethod
    def for_problem(cls, problem: Problem, previous: PlainData | None) -> "Stored":
        basis = _basis(problem)
        if previous and previous["version"] == _VERSION and _alike(previous["basis"], basis):
            return cls.from_plain(problem, previous)
        return cls(learn(problem), basis)

    @classmethod
    def from_plain(cls, problem: Problem, state: PlainData) -> "Stored":
        if state["version"] != _VERSION:
            raise DataError("this fit was stored by another version of tagtide; fit it again")
        if state["basis"]["layout"] != _basis(problem)["layout"]:
            raise DataError("the holiday calendar has changed since this fit; fit it again")
        arrays = {name: np.array(values, float) for name, values in state["estimate"].items()}
        return cls(Estimate(**arrays), state["basis"])

    def plain(self, thesis: PlainData | None) -> PlainData:
        estimate = self.estimate._asdict()
        return {"version": _VERSION, "estimate": estimate, "basis": self.basis, "thesis": thesis}


def _basis(problem: Problem) -> PlainData:
    transform, blocks = problem.transform, problem.design.blocks
    layout = [f"{block.part} {block.columns.shape[1]}" for block in blocks]
    return {
        "layout": ",".join([transform.name, str(transform.counted), *layout]),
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
