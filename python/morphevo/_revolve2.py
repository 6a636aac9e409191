"""Robots to and from Revolve2 1.2, through its documented interface alone."""

import math
from typing import Any

import numpy as np
from numpy.polynomial import chebyshev
from revolve2.modular_robot import ModularRobot, ModularRobotControlInterface
from revolve2.modular_robot.body import v1, v2
from revolve2.modular_robot.brain.cpg import BrainCpgNetworkStatic

from ._arguments import Floats
from .errors import InputError

Document = dict[str, Any]

BODIES = {"v1": v1.BodyV1, "v2": v2.BodyV2}
MODULES = {
    "v1": {"core": v1.CoreV1, "brick": v1.BrickV1, "hinge": v1.ActiveHingeV1},
    "v2": {"core": v2.CoreV2, "brick": v2.BrickV2, "hinge": v2.ActiveHingeV2},
}
QUARTER_TURN = math.pi / 2
# Each oscillator's states x and y start at plus and minus this.
START = math.sqrt(2) / 2
# A brain is taken to be a CPG if their targets agree within this share of a hinge's range, in each
# of the ticks of a standard trial.
TOLERANCE, TICK, TICKS = 1e-3, 0.05, 600


def build(document: Document) -> Any:
    """The `ModularRobot` of a robot's JSON."""
    version = document["version"]
    body = BODIES[version]()
    modules = [body.core]
    for item in document["modules"][1:]:
        modules.append(MODULES[version][item["type"]](item["rotation"] * QUARTER_TURN))
        parent, slot = modules[item["parent"]], item["slot"]
        if "cell" in item:
            parent, slot = parent.attachment_faces[slot], item["cell"]
        parent.set_child(modules[-1], slot)
    hinges = [modules[index] for index in document["hinges"]]
    return ModularRobot(body, _cpg(hinges, document["internal"], document["pairs"]))


def _cpg(hinges: list[Any], internal: list[float], pairs: list[list[Any]]) -> Any:
    """Revolve2 integrates s' = W s. Here s is every hinge's x, and then every y."""
    own, couplings = np.diag(internal), np.zeros((len(hinges), len(hinges)))
    for first, second, weight in pairs:
        couplings[first, second], couplings[second, first] = weight, -weight
    weights = np.block([[couplings, own], [-own, np.zeros_like(own)]])
    start = np.repeat([START, -START], len(hinges))
    return BrainCpgNetworkStatic(start, weights, list(enumerate(hinges)))


def read_body(robot: Any) -> tuple[Document, list[Any]]:
    """The JSON of a `ModularRobot`'s body, or of a body, and Revolve2's modules in its order."""
    body = robot.body if isinstance(robot, ModularRobot) else robot
    version = next((name for name, kind in BODIES.items() if isinstance(body, kind)), None)
    if version is None:
        raise TypeError(f"expected a ModularRobot, BodyV1 or BodyV2, not {type(body).__name__}")
    items: list[Document] = []
    modules: list[Any] = []
    pending: list[tuple[Any, Document]] = [(body.core, {})]
    while pending:
        module, mount = pending.pop()
        kind = next((name for name, it in MODULES[version].items() if type(module) is it), None)
        if kind is None:
            raise InputError(f"a {version} body cannot have a {type(module).__name__}")
        items.append({"type": kind, **mount, **({"rotation": _turns(module)} if mount else {})})
        pending += reversed(_children(module, len(modules)))
        modules.append(module)
    return {"version": version, "modules": items}, modules


def _children(module: Any, index: int) -> list[tuple[Any, Document]]:
    if isinstance(module, v2.CoreV2):
        return [
            (child, {"parent": index, "slot": slot, "cell": cell})
            for slot, face in sorted(module.attachment_faces.items())
            for cell, child in sorted(face.children.items())
        ]
    return [(it, {"parent": index, "slot": slot}) for slot, it in sorted(module.children.items())]


def _turns(module: Any) -> int:
    for turns in range(4):
        turned = type(module)(turns * QUARTER_TURN).orientation
        # A quaternion and its negative are the same rotation.
        if abs(np.dot(np.asarray(turned), np.asarray(module.orientation))) > 1 - 1e-9:
            return turns
    raise InputError(f"a {type(module).__name__} is not turned by a multiple of 90 degrees")


class _Recorder(ModularRobotControlInterface):  # type: ignore[misc]
    def __init__(self) -> None:
        self.targets: dict[Any, float] = {}

    def set_active_hinge_target(self, active_hinge: Any, target: float) -> None:
        self.targets[active_hinge.uuid] = target / active_hinge.range


def _outputs(brain: Any, hinges: list[Any], step: float, steps: int) -> Floats:
    """Each hinge's x after each step. A CPG reads no sensor."""
    instance, recorder, rows = brain.make_instance(), _Recorder(), []
    for _ in range(steps):
        instance.control(step, None, recorder)
        rows.append([recorder.targets.get(hinge.uuid, 0.0) for hinge in hinges])
    return np.array(rows)


def read_brain(robot: Any, document: Document, modules: list[Any]) -> Document:
    """The weights of a `ModularRobot`'s CPG, for the hinges and pairs that `document` lists.

    Revolve2 has no public way to read them, so they are solved for from the brain's outputs.
    """
    hinges = [modules[index] for index in document["hinges"]]
    if not (hinges and isinstance(robot, ModularRobot)):
        return {}
    refusal = InputError(
        "the robot's brain is not a CPG of neighbouring hinges with the standard initial state; "
        "pass `robot.body` for its body alone"
    )
    try:
        expected = _outputs(robot.brain, hinges, TICK, TICKS)
    except AttributeError as needs_sensors:
        raise refusal from needs_sensors
    # The longer the time, the better the weights stand apart, until some state is clipped.
    for seconds in 0.4 / 2 ** np.arange(10):
        internal, pairs = _solve(robot.brain, hinges, document["pairs"], float(seconds))
        found = _outputs(_cpg(hinges, internal, pairs), hinges, TICK, TICKS)
        if np.abs(found - expected).max() < TOLERANCE:
            return {"internal": internal, "pairs": pairs}
    raise refusal


def _solve(
    brain: Any, hinges: list[Any], pairs: list[list[Any]], seconds: float
) -> tuple[list[float], list[list[Any]]]:
    """Least squares on the outputs from -`seconds` to `seconds`.

    With X the integral of x from 0, y = -START - w X, and so

        x_i' = -START w_i - w_i² X_i + Σ a_ij x_j,

    which is linear in w, w² and a. A polynomial through x gives x' and X.
    """
    count, steps = len(hinges), 200
    before, after = (_outputs(brain, hinges, it / steps, steps) for it in (-seconds, seconds))
    times = np.linspace(-1, 1, 2 * steps + 1)
    fit = chebyshev.chebfit(times, np.vstack([before[::-1], [START] * count, after]), 14)
    x, speed, integral = (
        chebyshev.chebval(times[20:-20:10], series)
        for series in (fit, chebyshev.chebder(fit) / seconds, chebyshev.chebint(fit) * seconds)
    )
    terms = np.zeros((*x.shape, 2 * count + len(pairs)))
    for hinge in range(count):
        terms[hinge, :, hinge], terms[hinge, :, count + hinge] = -START, -integral[hinge]
    for column, (first, second, _) in enumerate(pairs, 2 * count):
        terms[first, :, column], terms[second, :, column] = x[second], -x[first]
    solution = np.linalg.lstsq(terms.reshape(x.size, -1), speed.ravel(), rcond=1e-10)[0]
    weights: list[float] = (solution.round(8) + 0.0).tolist()
    couplings = zip(pairs, weights[2 * count :], strict=True)
    return weights[:count], [[first, second, weight] for (first, second, _), weight in couplings]
