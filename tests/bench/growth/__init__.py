"""Awkward shapes of content, each written at a size and at ten times that size."""

from . import replays, scenes, unity
from .shape import SHAPES, Shape

__all__ = ["SHAPES", "Shape", "replays", "scenes", "unity"]
