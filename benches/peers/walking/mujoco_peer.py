"""MuJoCo's side of the race, driven by `mujoco.rs` with one line of JSON each way for each trial.

A robot is run once, untimed, with the servo law in Python, and its controls are recorded. They are
then replayed inside MuJoCo's own `rollout`, so that no Python is timed.
"""

import json
import sys
import time
from typing import Any
from xml.etree import ElementTree

import mujoco
import numpy as np
from mujoco import rollout
from numpy.typing import NDArray

Array = NDArray[np.float64]
Request = dict[str, Any]
FULL_STATE = mujoco.mjtState.mjSTATE_FULLPHYSICS


class UnstableError(Exception):
    """The simulation went wrong."""


def spelt(numbers: list[float]) -> str:
    return " ".join(map(str, numbers))


def build_model(request: Request) -> mujoco.MjModel:
    """The exported robot, with the merged boxes in place of its parts' shapes, and the options."""
    root = ElementTree.fromstring(request["mjcf"])
    for body, boxes in zip(list(root.iter("body")), request["boxes"], strict=True):
        for unused in body.findall("geom") + body.findall("site"):
            body.remove(unused)
        for box in boxes:
            x, y, z, w = box["rotation"]
            place = {"pos": spelt(box["position"]), "quat": spelt([w, x, y, z])}
            ElementTree.SubElement(body, "geom", place, type="box", size=spelt(box["half"]))

    (option,) = root.findall("option")
    # MuJoCo's default, which a set-up may change.
    option.set("cone", "pyramidal")
    flag = ElementTree.SubElement(option, "flag")
    for assignment in request["options"].split():
        name, value = assignment.split("=")
        (flag if name.startswith("flag.") else option).set(name.removeprefix("flag."), value)
    return mujoco.MjModel.from_xml_string(ElementTree.tostring(root, encoding="unicode"))


def state_of(model: mujoco.MjModel, data: mujoco.MjData) -> Array:
    state = np.empty(mujoco.mj_stateSize(model, FULL_STATE))
    mujoco.mj_getState(model, data, state, FULL_STATE)
    return state


def record_controls(model: mujoco.MjModel, data: mujoco.MjData, request: Request) -> Array:
    angles = model.jnt_qposadr[model.actuator_trnid[:, 0]]
    targets, max_speeds = np.array(request["targets"]), np.array(request["max_speeds"])
    controls, velocities = np.empty_like(targets), np.empty((len(targets), 3))
    for step, target in enumerate(targets):
        speeds = (target - data.qpos[angles]) * request["servo_rate"]
        data.ctrl = controls[step] = np.minimum(np.maximum(speeds, -max_speeds), max_speeds)
        mujoco.mj_step(model, data)
        velocities[step] = data.qvel[:3]
    if any(warning.number for warning in data.warning):
        raise UnstableError("MuJoCo warned that it diverged")
    if np.linalg.norm(velocities, axis=1).max() > request["speed_limit"]:
        raise UnstableError("the robot was thrown")
    return controls


def run_trial(request: Request) -> tuple[float, float]:
    """The CPU seconds of the replay, and the distance of the nearest box from the start."""
    model = build_model(request)
    data = mujoco.MjData(model)
    start = state_of(model, data)
    controls = record_controls(model, data, request)
    end = state_of(model, data)
    distance = float(np.linalg.norm(data.geom_xpos[model.geom_bodyid > 0, :2], axis=1).min())

    states = np.ones((1, len(controls), len(start)))
    before = time.process_time()
    rollout.rollout(model, data, start[None], controls[None], state=states)
    seconds = time.process_time() - before
    if not np.array_equal(states[0, -1], end):
        raise RuntimeError("the replay is not the trial that was recorded")
    return seconds, distance


def main() -> None:
    # Warnings are reported as instability instead.
    mujoco.set_mju_user_warning(lambda _: None)
    for line in sys.stdin:
        try:
            print(json.dumps({"Ok": run_trial(json.loads(line))}), flush=True)
        except UnstableError as error:
            print(json.dumps({"Err": str(error)}), flush=True)


if __name__ == "__main__":
    main()
