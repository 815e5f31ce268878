"""The errors that the package raises on purpose. Each message names the cause and the fix."""


class InputError(ValueError):
    """A word, list, file or option cannot be used as given."""


class BackendError(RuntimeError):
    """The backend that was asked for cannot run on this machine."""
