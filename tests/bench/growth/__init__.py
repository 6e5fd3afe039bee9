"""Awkward shapes of content, each written at a size and at ten times that size."""

from . import gltf, replays, reviews, scenes, unity
from .shape import SHAPES, Shape

__all__ = ["SHAPES", "Shape", "gltf", "replays", "reviews", "scenes", "unity"]
