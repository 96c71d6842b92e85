"""The effects' design matrix, held in pieces so that long series stay small in memory."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from core.arrays import Floats
from core.forecast.blocks import Block
from core.forecast.effects import Effects, Regressors
from core.forecast.moments import Moments

_ROWS = 4096


@dataclass(frozen=True)
class Design:
    pieces: list[np.ndarray]  # each (rows, p); single precision if there are several
    blocks: list[Block]  # without their columns' rows

    @classmethod
    def of(cls, effects: Effects, at: Moments, regressors: Regressors) -> "Design":
        values = effects.standardised(regressors, len(at.x))
        precision = np.float64 if len(at.x) <= _ROWS else np.float32
        pieces = []
        for start in range(0, len(at.x), _ROWS):
            rows = slice(start, start + _ROWS)
            blocks = list(effects.blocks(at[rows], values[rows]))
            pieces.append(np.hstack([block.columns for block in blocks], dtype=precision))
        return cls(pieces, [block._replace(columns=block.columns[:0].copy()) for block in blocks])

    def __iter__(self) -> Iterator[tuple[slice, np.ndarray]]:
        for index, piece in enumerate(self.pieces):
            yield slice(index * _ROWS, index * _ROWS + len(piece)), piece

    def __matmul__(self, coefficients: Floats) -> Floats:
        return np.concatenate(
            [piece.astype(float, copy=False) @ coefficients for piece in self.pieces]
        )
