"""`cached_property` with no lock.

Before Python 3.12 the standard one holds a lock for a whole class. That makes unrelated calls wait
for each other, and hangs a child that is forked while it is held.
"""

import functools
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    cached_property = functools.cached_property  # noqa: TID251
else:

    class cached_property(functools.cached_property):  # noqa: TID251
        def __get__(self, instance: Any, owner: type | None = None) -> Any:
            if instance is None:
                return self
            # Threads that race may each compute a value, but all get the first.
            return vars(instance).setdefault(self.attrname, self.func(instance))
