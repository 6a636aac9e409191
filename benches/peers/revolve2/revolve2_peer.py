"""MuJoCo at Revolve2's settings, driven by `mod.rs` with one line of JSON each way for each trial.

The brain's targets come with the request, and MuJoCo takes all steps of a tick in one call, so only
its physics is timed.
"""

import json
import sys
import time
from typing import Any

import mujoco
import numpy as np


def run_trial(request: dict[str, Any]) -> dict[str, Any]:
    """The CPU seconds of stepping, and the core's distance from its start."""
    model = mujoco.MjModel.from_xml_string(request["mjcf"])
    data = mujoco.MjData(model)
    steps = round(request["tick_seconds"] / model.opt.timestep)
    start, seconds = data.qpos[:2].copy(), 0.0
    for targets in request["targets"]:
        data.ctrl = targets
        before = time.process_time()
        mujoco.mj_step(model, data, nstep=steps)
        seconds += time.process_time() - before
    if any(warning.number for warning in data.warning):
        return {"Err": "MuJoCo warned that it diverged"}
    return {"Ok": (seconds, float(np.linalg.norm(data.qpos[:2] - start)))}


if __name__ == "__main__":
    for line in sys.stdin:
        print(json.dumps(run_trial(json.loads(line))), flush=True)
