"""Maps a function over items, in worker processes or on a Ray cluster, with the same results.

The function, the items and the results travel by cloudpickle. A Ray worker may be on another machine, so pass
it contents, not paths. An item whose worker dies is tried again, and never takes another item down with it.
"""

from finrag.parallel.pool import Pool, parallel_map
from finrag.parallel.worker import WorkerCrashError

__all__ = ["Pool", "WorkerCrashError", "parallel_map"]
