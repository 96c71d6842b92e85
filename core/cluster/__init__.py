"""Clustering series by their shape and timing: the DPT measure and the K-PSC algorithm."""

from core.cluster.fitting import MAX_CLUSTERS, Clustering, cluster
from core.cluster.measure import MAX_STEPS, Kernel, Measure
from core.cluster.profiles import BULK, Profile, profiles
from core.cluster.segmentation import LEFT_OUT, Placement, Segmentation

__all__ = [
    "BULK",
    "LEFT_OUT",
    "MAX_CLUSTERS",
    "MAX_STEPS",
    "Clustering",
    "Kernel",
    "Measure",
    "Placement",
    "Profile",
    "Segmentation",
    "cluster",
    "profiles",
]
