"""CuPy's current device, and launching kernels on it."""

import threading
from typing import Any

from gpu_words.backends.cuda.source import OPTIONS, kernel_source

WARP = 32
BLOCK_THREADS = 256
BLOCKS_A_PROCESSOR = 32  # Kernels stride over their work, so a grid need not cover it.
MAX_GRID_Y = 65_535


class Gpu:
    """CuPy checks no kernel argument: pass C-contiguous device arrays and typed numpy scalars."""

    def __init__(self, cupy: Any) -> None:
        self.cupy = cupy
        self.processors = int(cupy.cuda.Device().attributes["MultiProcessorCount"])
        self._modules: dict[str, Any] = {}
        self._kernels: dict[tuple[str, str], Any] = {}
        self._thread = threading.local()

    def kernel(self, family: str, name: str) -> Any:
        """The kernel `name` of kernels/<family>.cu, compiled on first use."""
        if (family, name) not in self._kernels:
            if family not in self._modules:
                source = kernel_source(family)
                self._modules[family] = self.cupy.RawModule(code=source, options=OPTIONS)
            self._kernels[family, name] = self._modules[family].get_function(name)
        return self._kernels[family, name]

    def launch(self, family: str, name: str, threads: int, *arguments: Any) -> None:
        """Launch a kernel that strides over work for `threads` threads."""
        if threads:
            blocks = min(-(-threads // BLOCK_THREADS), self.processors * BLOCKS_A_PROCESSOR)
            self.kernel(family, name)((blocks,), (BLOCK_THREADS,), arguments)

    def streams(self) -> list[Any]:
        """This thread's two side streams on the current device.

        They are kept, because CuPy's pool gives a freed block only to the stream that had it.
        """
        by_device: dict[int, list[Any]] = vars(self._thread).setdefault("streams", {})
        device = self.cupy.cuda.Device().id
        if device not in by_device:
            by_device[device] = [self.cupy.cuda.Stream(non_blocking=True) for _ in range(2)]
        return by_device[device]

    def describe(self) -> str:
        device = self.cupy.cuda.Device()
        properties = self.cupy.cuda.runtime.getDeviceProperties(device.id)
        memory = device.mem_info[1] / 2**30
        return f"{properties['name'].decode()}, sm_{device.compute_capability}, {memory:.0f} GiB"
