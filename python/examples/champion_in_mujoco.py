"""Evolves a robot, exports it, and lets its own brain walk it in MuJoCo."""

import mujoco
import numpy as np

import morphevo

run = morphevo.Run("revolve2", trial_seconds=10, population=48, generations=12).finish()
task, champion = run.task, run.best

model = mujoco.MjModel.from_xml_string(task.export(champion, "mjcf"))
data = mujoco.MjData(model)
start = data.qpos[:2].copy()

brain = task.brain(champion)
mujoco.mj_step(model, data, nstep=round(brain.delay / model.opt.timestep))
while data.time < 10 - brain.dt / 2:
    data.ctrl = brain.step()  # A CPG reads no sensors, and gives each hinge's target angle.
    mujoco.mj_step(model, data, nstep=round(brain.dt / model.opt.timestep))

here, there = task.evaluate(champion).score[0], np.linalg.norm(data.qpos[:2] - start)
print(f"{here:.2f} m in morphevo, and {there:.2f} m in MuJoCo")
