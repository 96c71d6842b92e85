"""Kernels from JSON trees. A new kernel is registered in LEAVES."""

from typing import Any

from core.errors import DataError
from core.gp.checks import POSITIVE, check_fields, read_number
from core.gp.kernels.base import Kernel, Leaf
from core.gp.kernels.composite import Composite, Product, Sum
from core.gp.kernels.matern import Matern, OrnsteinUhlenbeck
from core.gp.kernels.periodic import LocallyPeriodic, Periodic
from core.gp.kernels.polynomial import Constant, Linear
from core.gp.kernels.rational_quadratic import RationalQuadratic
from core.gp.kernels.squared_exponential import SquaredExponential

LEAVES: dict[str, type[Leaf]] = {
    "constant": Constant,
    "linear": Linear,
    "locally_periodic": LocallyPeriodic,
    "matern": Matern,
    "ornstein_uhlenbeck": OrnsteinUhlenbeck,
    "periodic": Periodic,
    "rational_quadratic": RationalQuadratic,
    "squared_exponential": SquaredExponential,
}
_COMPOSITES: dict[str, type[Composite]] = {"sum": Sum, "product": Product}

MAX_DEPTH = 5
MAX_NODES = 32
_MAX_NAME_LENGTH = 64
_SPREADS = (1e-6, 10.0)  # standard deviations of a logarithm
_RESERVED_NAMES = ("mean", "noise", "uncertainty")  # they head the model's other parameters


def parse_kernel(tree: Any) -> Kernel:
    """The kernel that a tree describes, or a DataError that names the place at fault."""
    return _parse(tree, "kernel", depth=1, names=[])


def _parse(node: Any, place: str, depth: int, names: list[str]) -> Kernel:
    if depth > MAX_DEPTH or len(names) >= MAX_NODES:
        raise DataError(
            f"{place}: a kernel may have at most {MAX_NODES} nodes on {MAX_DEPTH} levels; "
            "use fewer terms"
        )
    kind = node.get("type") if isinstance(node, dict) else None
    if not isinstance(kind, str) or kind not in LEAVES | _COMPOSITES:
        known = ", ".join([*_COMPOSITES, *LEAVES])
        raise DataError(f"{place}: expected an object whose type is one of {known}")
    name = _claim_name(node, place, names)
    if kind in LEAVES:
        return _parse_leaf(LEAVES[kind], node, place, name)

    check_fields(node, ("type", "name", "terms"), place)
    terms = node.get("terms")
    if not isinstance(terms, list) or not terms:
        raise DataError(f"{place}.terms: expected a list of one or more kernels")
    parts = [_parse(term, f"{place}.terms[{i}]", depth + 1, names) for i, term in enumerate(terms)]
    return _COMPOSITES[kind](name, parts)


def _claim_name(node: dict[str, Any], place: str, names: list[str]) -> str:
    """The node's own name, or else its type, numbered from the second use on."""
    numbered = (node["type"], *(f"{node['type']}_{i}" for i in range(2, MAX_NODES + 1)))
    name = node.get("name", next(name for name in numbered if name not in names))
    if not isinstance(name, str) or not 0 < len(name) <= _MAX_NAME_LENGTH:
        raise DataError(f"{place}.name: expected text of 1 to {_MAX_NAME_LENGTH} characters")
    if name in names or name in _RESERVED_NAMES:
        raise DataError(f"{place}.name: {name!r} is taken; choose another")
    names.append(name)
    return name


def _parse_leaf(leaf: type[Leaf], node: dict[str, Any], place: str, name: str) -> Leaf:
    numbers = (*leaf.PARAMETERS, *leaf.SETTINGS)
    check_fields(node, ("type", "name", "fixed", "spread", *numbers), place)
    given = {
        key: read_number(node[key], f"{place}.{key}", leaf.SETTINGS.get(key, POSITIVE))
        for key in numbers
        if key in node
    }
    return leaf(name, given, _parse_spreads(leaf, node, place))


def _parse_spreads(leaf: type[Leaf], node: dict[str, Any], place: str) -> dict[str, float]:
    """The widths that a leaf sets for its priors, with zero for each fixed parameter."""
    fixed, spread = node.get("fixed", []), node.get("spread", {})
    known = (*leaf.PARAMETERS, *leaf.SETTINGS)
    if not isinstance(fixed, list) or any(key not in known for key in fixed):
        raise DataError(f"{place}.fixed: expected a list drawn from {', '.join(known)}")
    if not isinstance(spread, dict):
        raise DataError(f"{place}.spread: expected an object with a number for each parameter")
    check_fields(spread, leaf.PARAMETERS, f"{place}.spread")
    widths = {key: read_number(spread[key], f"{place}.spread.{key}", _SPREADS) for key in spread}
    return widths | dict.fromkeys(fixed, 0.0)
