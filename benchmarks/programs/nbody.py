"""One kick-drift-kick step of bodies that attract each other."""

import numpy as np
from wire import AnyArray

SOFTENING = 0.1
DT = 0.01


def accelerations(pos: AnyArray, mass: AnyArray) -> AnyArray:
    apart = pos[None] - pos[:, None]
    squared = np.sum(apart * apart, 2) + SOFTENING**2
    pull = mass / (squared * np.sqrt(squared))
    return np.sum(apart * pull[:, :, None], 1)


def leapfrog(pos: AnyArray, vel: AnyArray, mass: AnyArray) -> AnyArray:
    """The new positions beside the new velocities."""
    halfway = vel + DT / 2 * accelerations(pos, mass)
    new_pos = pos + DT * halfway
    new_vel = halfway + DT / 2 * accelerations(new_pos, mass)
    return np.concatenate([new_pos, new_vel], 1)
