"""Teaches Revolve2's gecko to walk, with pycma. Each generation is one call to the engine."""

import cma
import numpy as np

import morphevo

task = morphevo.Task("revolve2", trial_seconds=10)
gecko = morphevo.Robot.named("gecko_v1")
size = len(task.parameters(gecko))

# Parameters of 0.5 are weights of 0, with which it stands still.
options = {"popsize": 32, "bounds": [0, 1], "seed": 1, "maxiter": 50, "verbose": -9}
search = cma.CMAEvolutionStrategy(np.full(size, 0.5), 0.25, options)
history = []
while not search.stop():
    brains = search.ask()
    result = task.evaluate(gecko, parameters=brains)
    search.tell(brains, list(-result.score))  # pycma minimises
    history.append(result.score.mean())
    print(f"best {result.score.max():.2f} m, mean {history[-1]:.2f} m")

walker = task.with_parameters(gecko, search.result.xbest)
task.replay(walker).save("gecko.html")
print("Open gecko.html to watch it")
