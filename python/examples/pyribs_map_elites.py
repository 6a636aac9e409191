"""Fills a map of gaits with pyribs: for each place that a spider can reach, the thriftiest."""

import numpy as np
from ribs.archives import GridArchive
from ribs.emitters import IsoLineEmitter
from ribs.schedulers import Scheduler

import morphevo

task = morphevo.Task("revolve2", trial_seconds=5)
spider = morphevo.Robot.named("spider_v1")
size = len(task.parameters(spider))

archive = GridArchive(solution_dim=size, dims=[20, 20], ranges=[(-0.6, 0.6)] * 2, seed=1)
emitter = IsoLineEmitter(archive, x0=np.full(size, 0.5), iso_sigma=0.15, batch_size=64, seed=1)
scheduler = Scheduler(archive, [emitter])

history = []
for _ in range(20):
    result = task.evaluate(spider, parameters=scheduler.ask())
    objective = np.where(result.failed, morphevo.FAILED_SCORE, -result["work"])
    scheduler.tell(objective, np.column_stack([result["end_x"], result["end_y"]]))
    history.append(len(archive))
    print(f"{len(archive)} cells are filled")
