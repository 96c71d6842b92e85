"""What the mathematics raises. Each message is shown to users: it names the cause and a remedy."""


class CoreError(Exception):
    """One series or user cannot be handled; the others in its batch are unaffected."""


class DataError(CoreError):
    """The data or the options do not allow what was asked."""


class FitError(CoreError):
    """The numerics failed on input that looked usable."""
