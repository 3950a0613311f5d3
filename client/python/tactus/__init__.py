"""Tactus in your own process: play matches, study replays and join servers."""
from .errors import Error
from .game import Game

__all__ = ["Error", "Game"]
