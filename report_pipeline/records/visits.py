"""Repeated visits: how a subject's measurements vary together, and who was seen when."""

from typing import Literal

Structure = Literal["unstructured", "toeplitz", "compound_symmetry", "random_slope", "random_intercept", "independent"]
