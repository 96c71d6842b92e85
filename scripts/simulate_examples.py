"""Writes the simulated files in app/examples. No real data goes into them."""

from pathlib import Path

import holidays
import numpy as np

EXAMPLES = Path(__file__).parents[1] / "app" / "examples"

# Questions a day at the start and at the end, and the share of that at weekends.
TAGS = {
    "python": (420, 610, 0.55),
    "c#": (380, 330, 0.35),
    "rust": (14, 38, 0.8),
    "elm": (3, 1, 0.9),
}
# When a kind of user is active: the middle and the width of each spell, in days.
BEHAVIOURS = [[(45, 14)], [(160, 16)], [(300, 14)], [(70, 12), (280, 12)], [(180, 500)]]


def simulate_tags(rng: np.random.Generator) -> list[str]:
    days = np.arange("2023-01-01", "2024-11-18", dtype="datetime64[D]")
    time = np.linspace(0, 1, len(days))
    day_of_year = (days - days.astype("datetime64[Y]")).astype(int)
    holiday = np.isin(days, np.array(list(holidays.US(years=[2023, 2024])), "datetime64[D]"))
    calendar = 1 + 0.08 * np.cos(4 * np.pi * (day_of_year - 100) / 365)
    calendar *= np.where(holiday, 0.7, 1) * np.where(
        (day_of_year > 356) | (day_of_year < 2), 0.65, 1
    )
    lines = []
    for tag, (first, last, weekend) in TAGS.items():
        wander = np.convolve(rng.normal(size=len(days)), 0.012 * 0.93 ** np.arange(60), "same")
        rate = first * (last / first) ** time * calendar * np.exp(wander)
        rate *= np.where(np.is_busday(days), 1, weekend)
        lines += [f"{tag},{day},{y}" for day, y in zip(days, rng.poisson(rate), strict=True)]
    return ["tag,date,questions", *lines]


def simulate_users(rng: np.random.Generator) -> list[str]:
    days, events = np.arange(365), []
    for user in range(1, 121):
        spells, shift = BEHAVIOURS[rng.integers(len(BEHAVIOURS))], rng.normal(0, 6)
        shape = sum(
            np.exp(-0.5 * ((days - middle - shift) / width) ** 2) for middle, width in spells
        )
        active = np.repeat(days, rng.poisson(shape / np.sum(shape) * 15 * 6 ** rng.random()))
        seconds = active * 86_400 + rng.integers(86_400, size=len(active))
        events += [(time, user) for time in np.datetime64("2023-01-01T00:00:00") + seconds]
    return ["user,timestamp", *(f"user-{user},{time}Z" for time, user in sorted(events))]


if __name__ == "__main__":
    for name, simulate in (("tags", simulate_tags), ("users", simulate_users)):
        lines = simulate(np.random.default_rng(0))
        (EXAMPLES / f"simulated_{name}.csv").write_text("\n".join(lines) + "\n")
