"""The build writes this module from the public headers."""
from typing import Any

ffi: Any
LIBRARY: str
