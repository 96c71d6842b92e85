"""The periodogram (section 3.2), and the seasons that it shows."""

from typing import NamedTuple

import numpy as np
from scipy import fft, ndimage, special

from core.arrays import Floats
from core.gp.detrend import without_polynomial
from core.gp.scales import median_spacing, on_lattice

_OVERSAMPLING = 4  # frequencies for each one that the span resolves
_CELLS_PER_GAP = 16  # uneven x is rounded to a grid this much finer than its mean gap
_MAX_CELLS_PER_POINT = 64  # so that one huge hole does not make a huge grid
_PLOTTED, _BAND = 4_000, 0.002  # more periods than this are thinned to one in each 0.2%
_BACKGROUND_WIDTH = 10 * 2 * _OVERSAMPLING + 1  # ten resolved frequencies on either side
_HARMONICS = 6

# A season that the calendar suggests needs less evidence than one found by search.
_SUGGESTED_CYCLES, _SUGGESTED_P_VALUE = 2, 0.2
_SEARCHED_P_VALUE = 1e-4
_RESOLVED_CYCLES = 4  # from here on, a peak can be told from its background
_SECOND_SHARE = 0.02  # of the strongest cycle's variance
_WAVE_SHARE, _WAVE_CYCLES = 0.7, 1.75  # a random walk seldom gives one sine so large a share


class Periodogram(NamedTuple):
    periods: Floats  # rising, in the units of x
    power: Floats

    def thinned(self) -> "Periodogram":
        """Of periods too close to tell apart on a plot, only the strongest."""
        if len(self.periods) <= _PLOTTED:
            return self
        bands = np.floor(np.log(self.periods) / _BAND)
        order = np.lexsort((-self.power, bands))
        kept = order[np.diff(bands[order], prepend=-np.inf) > 0]
        return Periodogram(self.periods[kept], self.power[kept])


class Season(NamedTuple):
    period: float
    exact: bool  # known from the calendar, so not to be learned


def periodogram(x: Floats, y: Floats) -> Periodogram:
    """|Σ y e^(−2πix/p)|² / N at each period p up to the span, after removing a straight line."""
    frequencies, power = _spectrum(x, y)
    resolved = frequencies * (x[-1] - x[0]) >= 1
    return Periodogram(1 / frequencies[resolved][::-1], power[resolved][::-1])


def find_seasons(x: Floats, y: Floats, suggested: tuple[float, ...]) -> list[Season]:
    """The suggested periods that the data bears out or, if none is, one or two clear cycles."""
    frequencies, power = _spectrum(x, y)
    if not power.any():
        return []
    excess, span = _over_background(power), float(x[-1] - x[0])
    if not suggested:
        found = _search(frequencies, power, excess, span)
        known = tuple(season.period for season in found)
        if found and (second := find_cycle(x, y, known, _SECOND_SHARE * 2 * power.max() / len(x))):
            found.append(Season(second, exact=False))
        return sorted(found)

    spacing = median_spacing(x)
    seasons: list[Season] = []
    for period in sorted(suggested):
        cycles = (span + spacing) / period
        if period < 2 * spacing or cycles < _SUGGESTED_CYCLES:
            continue
        harmonics = np.arange(1, _HARMONICS + 1) / period
        harmonics = harmonics[harmonics <= frequencies[-1] * (1 + 1e-9)]
        total = np.interp(harmonics, frequencies, excess).sum()
        # In a short series the harmonics are the background, so the calendar is taken on trust.
        trusted = not seasons and cycles < _RESOLVED_CYCLES
        if trusted or special.gammaincc(len(harmonics), total) < _SUGGESTED_P_VALUE:
            seasons.append(Season(float(period), exact=True))
    return seasons


def find_cycle(x: Floats, y: Floats, known: tuple[float, ...], least: float) -> float | None:
    """The period of a clear cycle, with a variance of `least` or more, beside the `known` ones."""
    frequencies, power = _spectrum(x, y)
    span = float(x[-1] - x[0])
    wanted = (2 * power / len(x) > least) & (frequencies * span >= _RESOLVED_CYCLES)
    for period in known:
        if period <= span:
            harmonic = np.rint(frequencies * period).clip(1, _HARMONICS) / period
            wanted &= np.abs(frequencies - harmonic) * span > 1
    if not wanted.any():
        return None
    found = _search(frequencies, power, _over_background(power) * wanted, span)
    return 1 / _summit(frequencies, power, 1 / found[0].period) if found else None


def find_wave(x: Floats, y: Floats) -> float | None:
    """The period of a sine that holds most of the variance about a line, clear or not."""
    frequencies, power = _spectrum(x, y)
    if not power.any():
        return None
    peak = power.argmax()
    strong = 2 * power[peak] > _WAVE_SHARE * (without_polynomial(x, y, 1) ** 2).sum()
    repeats = frequencies[peak] * (x[-1] - x[0]) >= _WAVE_CYCLES
    return 1 / _summit(frequencies, power, frequencies[peak]) if strong and repeats else None


def _over_background(power: Floats) -> Floats:
    # Noise has exponentially distributed power, whose median is ln 2 times its mean.
    background = ndimage.median_filter(power, min(_BACKGROUND_WIDTH, len(power)), mode="mirror")
    return power / (background / np.log(2) + 1e-12 * power.max())


def _summit(frequencies: Floats, power: Floats, near: float) -> float:
    """Between the grid's frequencies, by a parabola. A cycle a little off drifts out of phase."""
    k = round(near / frequencies[1])
    if k + 1 >= len(power) or power[k] <= max(power[k - 1], power[k + 1]):
        return near
    left, middle, right = np.sqrt(power[k - 1 : k + 2])
    return float(frequencies[1] * (k + (left - right) / (2 * (left - 2 * middle + right))))


def _search(frequencies: Floats, power: Floats, excess: Floats, span: float) -> list[Season]:
    """The strongest clear peak, or the fundamental of which it is a harmonic."""
    allowed = frequencies * span >= _RESOLVED_CYCLES
    clear = allowed & (excess > np.log(len(power) / _OVERSAMPLING / _SEARCHED_P_VALUE))
    if not clear.any():
        return []
    peak = frequencies[np.argmax(np.where(clear, power, 0))]
    for divisor in (4, 3, 2):
        frequency = peak / divisor
        evident = np.interp(frequency, frequencies, excess) > -np.log(10 * _SEARCHED_P_VALUE)
        if evident and frequency * span >= _RESOLVED_CYCLES:
            return [Season(float(1 / frequency), exact=False)]
    return [Season(float(1 / peak), exact=False)]


def _spectrum(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """Frequencies from zero to Nyquist's and their power, by one FFT on a grid."""
    x = x - x[0]
    if len(x) < 3 or x[-1] == 0:
        return np.zeros(0), np.zeros(0)
    residual = without_polynomial(x, y, 1)
    if np.abs(residual).max() <= 1e-12 * np.abs(y).max():  # rounding errors have no seasons
        residual[:] = 0

    if on_lattice(x):
        gap = cell = median_spacing(x)
    else:
        gap = x[-1] / np.count_nonzero(np.diff(x))
        cell = gap / _CELLS_PER_GAP
    cell = max(cell, x[-1] / (_MAX_CELLS_PER_POINT * len(x)))
    grid = np.bincount(np.rint(x / cell).astype(np.int64), residual)
    length = 2 * fft.next_fast_len(_OVERSAMPLING * len(grid) // 2, real=True)
    frequencies = fft.rfftfreq(length, cell)
    kept = frequencies <= 0.5 / gap * (1 + 1e-9)
    return frequencies[kept], np.abs(fft.rfft(grid, length)[kept]) ** 2 / len(x)
