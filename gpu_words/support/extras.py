"""Imports the packages that only an extra installs."""

import importlib
from types import ModuleType

from gpu_words.support.errors import InputError


def import_extra(module: str, extra: str, purpose: str) -> ModuleType:
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise InputError(
            f"{purpose} needs {module.split('.')[0]}, which does not import ({error}). "
            f"In the gpuwords folder, run: pip install '.[{extra}]'"
        ) from None
