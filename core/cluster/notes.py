"""What a user should know about a clustering."""

from core.cluster.segmentation import Segmentation

_WEAK_SILHOUETTE = 0.25
_UNRECOGNISABLE = 0.5  # a drift past which a cluster is more unlike its past than like it


def notes_on_clusters(found: int, wanted: int, members: int, silhouette: float) -> list[str]:
    notes = []
    if found < wanted:
        notes.append(
            f"The series have too few distinct shapes for {wanted} clusters; they form {found}."
        )
    if 1 < found < members and silhouette < _WEAK_SILHOUETTE:
        notes.append(
            f"The silhouette is only {silhouette:.2f}: these clusters divide a continuum "
            "rather than separate groups."
        )
    return notes


def notes_on_init(init: Segmentation, drifts: dict[int, float]) -> list[str]:
    notes = [
        f"Cluster {number} has changed so much that it is a different behaviour."
        for number, drift in drifts.items()
        if drift > _UNRECOGNISABLE
    ]
    if retired := [str(number) for number in init.numbers.tolist() if number not in drifts]:
        notes.append(f"Clusters of `init` without members now are retired: {', '.join(retired)}.")
    return notes
