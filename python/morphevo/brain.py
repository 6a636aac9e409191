"""A walker's brain on its own."""

from numpy.typing import ArrayLike

from . import _native
from ._arguments import Floats, numbers


class Brain:
    """A walker's brain from its start, to drive its body in another simulator. See `Task.brain`."""

    dt: float
    """The time between two steps, in seconds."""
    delay: float
    """The time of the first step. Until then every target is 0."""
    inputs: int
    """The number of its sensors' readings. A CPG has none."""

    def __init__(self, brain: _native.Brain) -> None:
        self._brain, self.inputs = brain, brain.inputs()
        self.dt, self.delay = brain.tick_seconds(), brain.delay_seconds()

    def step(self, sensors: ArrayLike = ()) -> Floats:
        """Gives each motor's target: a servo's angle in rad, or a wheel's speed in rad/s.

        The motors are in the order of an exported model's actuators. The readings are in the order
        of its sites, of which a RoboGen core's is an accelerometer's three and then a gyroscope's.
        """
        return self._brain.tick(numbers("sensors", sensors, 1).tolist())
