"""One series' rows, as they are stored."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from app.jobs.records import Input
from core.arrays import Bools, Floats, Ints, PlainData
from core.errors import DataError
from core.timeline import Stamps, latest


@dataclass(frozen=True)
class Rows:
    unique_id: str
    ds: Stamps
    y: Floats  # NaN is unknown
    regressors: dict[str, Floats]
    notes: list[str] = field(default_factory=list)  # from reading them
    earlier_fit: PlainData | None = None  # the state that an update starts from
    borrowed_freq: str | None = None  # the batch's, for rows too few to show their own

    @classmethod
    def of(cls, item: Input) -> "Rows":
        stored = dict(item.data)
        return cls(item.key, Stamps.from_state(stored.pop("ds")), **stored)

    def as_input(self) -> Input:
        data = {
            "ds": self.ds.state(),
            "y": self.y,
            "regressors": self.regressors,
            "notes": self.notes,
            "earlier_fit": self.earlier_fit,
            "borrowed_freq": self.borrowed_freq,
        }
        return Input(self.unique_id, data, len(self.y))

    @cached_property
    def observed(self) -> "Rows":
        """Without the `planned` rows."""
        return self._only(~self._is_planned) if self._is_planned.any() else self

    @cached_property
    def planned(self) -> "Rows":
        """The closing rows that only give the regressors' future, in order."""
        rows = self._only(self._is_planned)
        return rows._only(np.argsort(rows.ds.sort_keys(), kind="stable"))

    @cached_property
    def _is_planned(self) -> Bools:
        known = ~np.isnan(self.y)
        if not (self.regressors and known.any()):
            return np.zeros(len(known), bool)
        times = self.ds.sort_keys()
        return times > times[known].max()

    def updated(self, new: "Rows") -> "Rows":
        """With the `new` rows added, in place of any of the same date."""
        if set(new.regressors) != set(self.regressors):
            names = ", ".join(self.regressors) or "none"
            raise DataError(f"its new rows must have the regressors that it had: {names}")
        ds = Stamps.join([self.ds, new.ds])
        joined = {k: np.concatenate([v, new.regressors[k]]) for k, v in self.regressors.items()}
        notes = list(dict.fromkeys(self.notes + new.notes))
        both = replace(
            self, ds=ds, y=np.concatenate([self.y, new.y]), regressors=joined, notes=notes
        )
        replaced = np.isin(self.ds.sort_keys(), new.ds.sort_keys())
        return both._only(np.concatenate([~replaced, np.ones(len(new.y), bool)]))

    def _only(self, kept: Bools | Ints) -> "Rows":
        regressors = {name: values[kept] for name, values in self.regressors.items()}
        return replace(self, ds=self.ds[kept], y=self.y[kept], regressors=regressors)


def batch_context(batch: Iterable[Rows]) -> PlainData:
    """What each series must know of the others: how far a quiet one's zeros run."""
    return {"batch_end": latest(rows.observed.ds for rows in batch)}
