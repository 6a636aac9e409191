"""Evolves bodies and brains with a loop of your own: the best of parents and children go on."""

import numpy as np

import morphevo

task = morphevo.Task("locomotion", trial_seconds=5)
random = np.random.default_rng(1)


def score(genomes: list[morphevo.Genome]) -> np.ndarray:
    """Distance, less a price for the motors' work."""
    result = task.evaluate(task.develop(genomes))
    return np.asarray(result.score - 0.01 * result["work"])


genomes = task.founders(64, seed=1)
scores = score(genomes)
founders_mean = scores.mean()

for generation in range(1, 16):
    mates = [genomes[index] for index in random.permutation(64)]
    children = task.vary(genomes, mates, seed=generation)
    genomes, scores = genomes + children, np.concatenate([scores, score(children)])
    best = np.argsort(-scores)[:64]
    genomes, scores = [genomes[index] for index in best], scores[best]
    print(f"generation {generation}: best {scores[0]:.3f}, mean {scores.mean():.3f}")

(champion,) = task.develop(genomes[0])
print(champion, [part.type for part in champion.parts])
