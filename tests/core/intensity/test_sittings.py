import numpy as np
import pytest

from core.intensity import Grid, Sittings, fit


@pytest.mark.parametrize("count", [0, 1, 200])
@pytest.mark.parametrize("gap", [0, 3, 1e9])
def test_sittings_equal_a_plain_loop(count, gap):
    times = np.sort(np.random.default_rng(0).integers(0, 500, count)).astype(float)
    runs = []
    for time in times:
        if not runs or time - runs[-1][-1] > gap:
            runs.append([])
        runs[-1].append(time)
    found = Sittings.of(times, gap)
    assert times[found.firsts].tolist() == [run[0] for run in runs]
    assert found.sizes.tolist() == [len(run) for run in runs]
    assert found.durations.tolist() == [run[-1] - run[0] for run in runs]


def test_a_user_who_turns_up_steadily_has_steady_sittings_but_bursts_of_events():
    rng, grid = np.random.default_rng(0), Grid.even(365)
    events = np.repeat(rng.uniform(0, 364, 80), rng.geometric(0.2, 80))
    events = np.sort(events + rng.uniform(0, 0.01, len(events)))
    arrivals = fit(events[Sittings.of(events, 1 / 24).firsts], grid)
    assert arrivals.details["hyperparameters"]["chance_steady"] > 0.5
    assert fit(events, grid).details["hyperparameters"]["burstiness"] > 3
