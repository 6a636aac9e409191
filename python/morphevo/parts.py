"""A robot's parts, to and from the JSON of each kit's files. The files' readers check them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

Document = dict[str, Any]


@dataclass(frozen=True)
class Part:
    """One part of a body, or one sensor of a gathering robot."""

    type: str
    """As in its kit's files, such as `hinge`, `FixedBrick` or `camera`."""
    parent: int | None = None
    """The index of the part that it hangs on. A core and a gathering robot's sensors have none."""
    slot: int = 0
    """The parent's slot."""
    rotation: int = 0
    """Quarter turns about its mount."""
    cell: int | None = None
    """On a face of a Revolve2 v2 core, the cell from 0 to 8; 4 is the middle."""
    shape: tuple[float, ...] = ()
    """A RoboGen part's parameters, or a sensor's bearing, orientation, range and field of view."""
    name: str | None = None
    """A RoboGen part's name."""


def _read_robogen(document: Document) -> list[Part]:
    items = document["body"]["part"]
    places = {item["id"]: place for place, item in enumerate(items)}
    mounts = {mount["dest"]: mount for mount in document["body"].get("connection", [])}

    def part(item: Document) -> Part:
        mount = mounts.get(item["id"])
        parent, slot = (places[mount["src"]], mount["srcSlot"]) if mount else (None, 0)
        shape = tuple(value["paramValue"] for value in item.get("evolvableParam", []))
        return Part(item["type"], parent, slot, item["orientation"], shape=shape, name=item["id"])

    return [part(item) for item in items]


ROBOGEN_MOTORS = ("activehinge", "activewheel", "activewheg", "rotator")


def _write_robogen(parts: Sequence[Part]) -> Document:
    names = [part.name or f"{part.type}{place}" for place, part in enumerate(parts)]
    items, mounts, neurons = [], [], []
    for name, part in zip(names, parts, strict=True):
        shape = [{"paramValue": value} for value in part.shape]
        kind = {"type": part.type, "root": part.parent is None, "evolvableParam": shape}
        items.append({"id": name, "orientation": part.rotation, **kind})
        if part.parent is not None:
            mount = {"src": names[part.parent], "srcSlot": part.slot}
            mounts.append({"dest": name, "destSlot": 0, **mount})
        if str.lower(part.type) in ROBOGEN_MOTORS:
            port = {"id": f"{name}-0", "layer": "output", "bodyPartId": name, "ioId": 0}
            neurons.append({**port, "type": "oscillator", "period": 1.0})
    return {"body": {"part": items, "connection": mounts}, "brain": {"neuron": neurons}}


def _read_revolve2(document: Document) -> list[Part]:
    return [Part(**module) for module in document["modules"]]


def _write_revolve2(version: str, parts: Sequence[Part]) -> Document:
    def module(part: Part) -> Document:
        mount = {"parent": part.parent, "slot": part.slot, "rotation": part.rotation}
        cell = {} if part.cell is None else {"cell": part.cell}
        return {"type": part.type, **({} if part.parent is None else mount), **cell}

    return {"version": version, "modules": [module(part) for part in parts]}


CONE = ("bearing", "orientation", "range", "fov")


def _read_sensors(document: Document) -> list[Part]:
    return [
        Part(sensor["type"], shape=tuple(sensor[key] for key in CONE if key in sensor))
        for sensor in document["sensors"]
    ]


def _write_sensors(parts: Sequence[Part]) -> Document:
    sources = range(1 + len(parts))
    wheels = [len(sources), len(sources) + 1]
    return {
        "sensors": [{"type": it.type, **dict(zip(CONE, it.shape, strict=False))} for it in parts],
        "neurons": ["bias", *["input"] * len(parts), "left", "right"],
        "links": [{"from": one, "to": wheel, "weight": 0} for wheel in wheels for one in sources],
    }


@dataclass(frozen=True)
class Kit:
    """The parts that a body begins with, the fields that others have, and the way to its file."""

    start: tuple[Part, ...]
    fields: tuple[str, ...]
    write: Callable[[Sequence[Part]], Document]


MOUNT = ("parent", "slot", "rotation")
KITS = {
    "robogen": Kit(
        (Part("CoreComponent", name="Core"),), (*MOUNT, "shape", "name"), _write_robogen
    ),
    "v1": Kit((Part("core"),), MOUNT, lambda parts: _write_revolve2("v1", parts)),
    "v2": Kit((Part("core"),), (*MOUNT, "cell"), lambda parts: _write_revolve2("v2", parts)),
    "gathering": Kit((), ("shape",), _write_sensors),
}


def read(document: Document) -> tuple[str, list[Part]]:
    """The kit and the parts of a robot as morphevo writes it."""
    if "modules" in document:
        return document["version"], _read_revolve2(document)
    if "body" in document:
        return "robogen", _read_robogen(document)
    return "gathering", _read_sensors(document)
