"""The second stage: all the curves are clustered, or placed among an earlier job's clusters."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np
import orjson

from app.clusterings import curves
from app.clusterings.describing import describe
from app.clusterings.request import StoredOptions
from app.jobs.archive import Archive
from app.jobs.records import Job, Outcome, Result
from core.cluster import LEFT_OUT, Placement, Segmentation, cluster, profiles
from core.cluster.measure import Rows

_DECIMALS = 6
_COLUMNS_AT_ONCE = 32


class Member(NamedTuple):
    key: str
    position: int
    notes: list[str]
    fields: dict[str, Any]


@dataclass(frozen=True)
class Population:
    """The inputs that have a curve, sorted by id so that their order changes nothing."""

    members: list[Member]
    curves: Rows

    @classmethod
    def of(cls, job: Job[StoredOptions], archive: Archive) -> Self:
        members = []

        def stored_curves() -> Iterator[Rows]:
            for result in archive.results(job.id):
                if state := result.state:
                    document = orjson.loads(result.document)
                    fields = {"events": document["events"]} if "events" in document else {}
                    members.append(Member(result.key, result.position, document["notes"], fields))
                    yield state["curve"]

        steps = len(job.summary["ds"])
        rows = np.fromiter(stored_curves(), (np.float32, steps))
        order = np.array(sorted(range(len(members)), key=lambda row: members[row].key), int)
        for first in range(0, steps, _COLUMNS_AT_ONCE):  # so that there is no second copy
            columns = slice(first, first + _COLUMNS_AT_ONCE)
            rows[:, columns] = rows[order, columns]
        return cls([members[row] for row in order], rows)


def find_clusters(job: Job[StoredOptions], archive: Archive) -> Outcome:
    options, population = job.options, Population.of(job, archive)
    if not population.members:
        note = "No clusters were made, as nothing could be placed. Each result says why."
        return Outcome(summary={"k": 0, "clusters": [], "silhouettes": {}, "notes": [note]})
    fit = cluster(
        population.curves,
        options.measures(len(job.summary["ds"])),
        options.given_k,
        Segmentation.from_plain(job.context["segmentation"]) if options.init else None,
        options.seed,
    )
    outcome = _outcome(job, population, fit.segmentation, fit.placement, fit.notes)
    outcome.summary["silhouettes"] = {str(k): round(s, 4) for k, s in fit.silhouettes.items()}
    for entry in outcome.summary["clusters"]:
        if entry["cluster"] in fit.drifts:
            entry["drift"] = round(fit.drifts[entry["cluster"]], _DECIMALS)
    return replace(outcome, context={"segmentation": fit.segmentation.to_plain()})


def place_in_clusters(job: Job[StoredOptions], archive: Archive) -> Outcome:
    population = Population.of(job, archive)
    segmentation = Segmentation.from_plain(job.context["segmentation"])
    return _outcome(job, population, segmentation, segmentation.place(population.curves), [])


def _outcome(
    job: Job[StoredOptions],
    population: Population,
    segmentation: Segmentation,
    placement: Placement,
    notes: list[str],
) -> Outcome:
    members = population.members
    placed = zip(members, placement.clusters.tolist(), placement.distances.tolist(), strict=True)
    results = {member.position: (member.key, _result(member, *at)) for member, *at in placed}
    clusters = []
    for profile in profiles(segmentation, placement, population.curves):
        entry = describe(profile, job) | {"typical": [members[row].key for row in profile.typical]}
        if job.options.input != "series" and len(profile.members):
            events = [members[row].fields["events"] for row in profile.members]
            entry["median_events"] = np.median(events)
        clusters.append(entry)
    if missing := job.context["inputs"] - np.count_nonzero(placement.clusters != LEFT_OUT):
        notes = [*notes, f"Not placed: {missing:,} of {job.context['inputs']:,}. Each says why."]
    summary = {"k": len(clusters), "measure": asdict(segmentation.measure), "clusters": clusters}
    return Outcome(results, summary | {"notes": job.summary["notes"] + notes})


def _result(member: Member, number: int, distance: float) -> Result:
    if number == LEFT_OUT:
        reason = "its values cancel out within sigma, so it has no shape"
        return curves.left_out(reason, member.notes, **member.fields)
    fields = {"cluster": number, "distance": round(distance, _DECIMALS), **member.fields}
    return Result(fields, member.notes, label=number)
