"""A lock on a file that is shared between processes, and that a killed process gives up."""

import hashlib
import tempfile
from pathlib import Path

from filelock import BaseFileLock, FileLock


def lock_for(path: Path, timeout: float = -1) -> BaseFileLock:
    """The lock itself lies with the temporary files, so that it litters nobody's folder."""
    name = hashlib.sha256(bytes(path.resolve())).hexdigest()[:16]
    return FileLock(Path(tempfile.gettempdir()) / f"glassboard-{name}.lock", timeout=timeout)
