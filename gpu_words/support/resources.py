"""Finds the folders that sit inside the package in a wheel, and beside it in a checkout."""

from pathlib import Path
from typing import Literal


def resource_folder(name: Literal["data", "kernels"]) -> Path:
    package = Path(__file__).resolve().parents[1]
    packaged = package / f"_{name}"
    return packaged if packaged.is_dir() else package.parent / name
