"""Any game as a Gymnasium environment. This needs Gymnasium 1.2 or later.

Importing it registers tactus/Skirmish-v0, tactus/Arena-v0 and tactus/Duel-v0:

    env = gymnasium.make("tactus/Duel-v0")
    envs = gymnasium.make_vec("tactus/Duel-v0", num_envs=64, seats=["agent", "random"])

docs/python.md in the source is the guide.
"""
import gymnasium

from .parallel import ParallelEnv
from .single import Env
from .vector import VectorEnv

__all__ = ["Env", "ParallelEnv", "VectorEnv"]

for _name in "Skirmish", "Arena", "Duel":
    gymnasium.register(f"tactus/{_name}-v0", entry_point="tactus.gym:Env",
                       vector_entry_point="tactus.gym:VectorEnv", kwargs={"game": _name.lower()})
