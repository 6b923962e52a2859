"""Applies Hone's sequences and transform scripts to MLIR, beside any MLIR bindings or none."""

from . import _capi
from ._results import Error, Message, Result, Signature
from ._schedule import Schedule, apply

__all__ = ["Error", "Message", "Result", "Schedule", "Signature", "apply"]
__version__ = str(_capi.get_version())
