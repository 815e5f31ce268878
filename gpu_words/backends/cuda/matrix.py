"""Host code for kernels/matrix.cu."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from gpu_words.backends.cuda.gpu import MAX_GRID_Y, Gpu
from gpu_words.backends.host.terms import term_bands
from gpu_words.backends.layouts.matrix import STRIP_CHUNKS, Terms
from gpu_words.game.feedback import pattern_dtype
from gpu_words.support.arrays import Array, DeviceArray, round_up

MAX_TERMS = 1 << 13
TERM_BYTES = 32 << 20  # Term rows held at once; about what L2 keeps.
BLOCK_BYTES = 32 << 20  # Rows that cross to the host at a time.
SUM_THREADS = 512
SUM_ROWS = 256  # Guesses that one block of threads sums.


class DeviceAnswers:
    """Answers on the device, against which any guesses can be coloured."""

    def __init__(self, gpu: Gpu, answers: Array) -> None:
        self._gpu = gpu
        self._count, self._length = answers.shape
        self.dtype = np.dtype(pattern_dtype(self._length))
        self._by_place = gpu.cupy.asarray(np.ascontiguousarray(answers.T).ravel())

    def fill(self, guesses: Array, out: DeviceArray) -> None:
        """Queue the kernels that fill a C-contiguous device array, on the current stream."""
        cupy, size = self._gpu.cupy, self.dtype.itemsize
        out_bytes = out.reshape(-1).view(np.uint8)
        for start, terms in term_bands(guesses, MAX_TERMS):
            terms = terms._replace(keys=cupy.asarray(terms.keys), ids=cupy.asarray(terms.ids))
            tile = round_up(min(self._count, TERM_BYTES // (terms.count * size)), 16)
            rows = cupy.empty(terms.count * tile * size // 4, np.uint32)
            for column in range(0, self._count, tile):
                width = min(tile, self._count - column)
                self.build_terms(terms, column, width, rows)
                self.sum_terms(
                    terms, width, rows, out_bytes[(start * self._count + column) * size :]
                )

    def build_terms(self, terms: Terms, column: int, width: int, rows: DeviceArray) -> None:
        words = rows.size // terms.count
        self._gpu.launch(
            "matrix",
            "build_terms",
            rows.size,
            *(terms.keys, np.int32(terms.count)),
            *(self._by_place[column:], np.int64(self._count), np.int32(self._length)),
            *(np.int32(width), np.int32(self.dtype.itemsize), rows, np.int32(words)),
        )

    def sum_terms(self, terms: Terms, width: int, rows: DeviceArray, out: DeviceArray) -> None:
        size = self.dtype.itemsize
        # A row that starts 31 bytes into a sector reaches that much further.
        strips = -(-(width * size + 31) // (16 * STRIP_CHUNKS))
        block_rows = max(SUM_ROWS, -(-terms.guesses // MAX_GRID_Y))
        self._gpu.kernel("matrix", "sum_terms")(
            (strips, -(-terms.guesses // block_rows)),
            (SUM_THREADS,),
            (
                *(rows, np.int32(rows.size // terms.count // 4)),
                *(terms.ids, np.int32(terms.length), np.int32(terms.guesses)),
                *(np.int32(block_rows), np.int32(width * size), out, np.int64(self._count * size)),
            ),
        )


def device_patterns(gpu: Gpu, guesses: Array, answers: Array) -> DeviceArray:
    columns = DeviceAnswers(gpu, answers)
    out = gpu.cupy.empty((len(guesses), len(answers)), columns.dtype)
    columns.fill(guesses, out)
    return out


def pattern_blocks(gpu: Gpu, guesses: Array, answers: Array) -> Iterator[Array]:
    """Two channels take turns, so the next block is built and copied while this one is used."""
    columns = DeviceAnswers(gpu, answers)
    gpu.cupy.cuda.get_current_stream().synchronize()  # The channels' streams do not wait for it.
    rows = min(len(guesses), max(1, BLOCK_BYTES // (len(answers) * columns.dtype.itemsize)))
    starts = range(0, len(guesses), rows)
    shape = rows, len(answers)
    channels = [_Channel(gpu.cupy, s, columns, shape) for s in gpu.streams()[: len(starts)]]
    try:
        channels[0].start(guesses[:rows])
        for turn, start in enumerate(starts):
            if start + rows < len(guesses):
                channels[(turn + 1) % 2].start(guesses[start + rows : start + 2 * rows])
            yield channels[turn % 2].finish()[: len(guesses) - start]
    finally:
        for channel in channels:  # No copy may still be aimed at a buffer that is being freed.
            channel.finish()


class _Channel:
    """A stream with a block on the device and a pinned one on the host."""

    def __init__(
        self, cupy: Any, stream: Any, columns: DeviceAnswers, shape: tuple[int, int]
    ) -> None:
        self._stream, self._columns = stream, columns
        with self._stream:
            self._device = cupy.empty(shape, columns.dtype)
        pinned = cupy.cuda.alloc_pinned_memory(self._device.nbytes)
        self._host = np.frombuffer(pinned, columns.dtype, self._device.size).reshape(shape)

    def start(self, guesses: Array) -> None:
        block = self._device[: len(guesses)]
        with self._stream:
            self._columns.fill(guesses, block)
            block.get(stream=self._stream, out=self._host[: len(guesses)], blocking=False)

    def finish(self) -> Array:
        self._stream.synchronize()
        return self._host
