import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from tests.emulator import EmulatorError, cupy, hardware, sanitizer_environment
from tests.emulator.compiler import SANITIZE, is_clang

pytestmark = pytest.mark.usefixtures("cpp_compiler")

HERE = Path(__file__).parent
SHUFFLES = {"shuffle<unsigned>": np.uint32, "shuffle<unsigned long long>": np.uint64}
SAMPLES = cupy.RawModule(
    code=(HERE / "samples.cu").read_text(),
    options=("--std=c++17", "-DSTORED=7"),
    name_expressions=list(SHUFFLES),
)
ZERO = np.int32(0)


def launch(name, grid, block, *args):
    SAMPLES.get_function(name)(grid, block, args)


def take_tickets(blocks, threads):
    tickets = cupy.empty(blocks * threads, np.uint32)
    launch("take_tickets", (blocks,), (threads,), cupy.zeros(1, np.uint32), tickets)
    return tickets.get().tolist()


def swap_is_right(partner, *, sync_warp=False, sync_block=False):
    out = cupy.empty(512, np.uint32)
    flags = np.bool_(sync_warp), np.bool_(sync_block)
    launch("swap_in_shared", (4,), (128,), out, np.uint32(partner), *flags)
    return np.array_equal(out.get(), np.arange(512) ^ partner)


class TestPrimitives:
    def test_every_thread_of_a_two_dimensional_grid_runs_once(self):
        out = cupy.zeros((4 * 5, 6 * 7), np.uint32)
        launch("number_threads", (6, 4), (7, 5), out)
        y, x = np.indices(out.shape)
        assert np.array_equal(out.get(), 1000 * y + x)

    def test_votes_and_matches_see_their_own_warp(self):
        warps = [[0] * 32, [9] * 32, [lane % 3 for lane in range(32)]]
        out = cupy.empty((3, 32, 4), np.uint32)
        launch("vote", (1,), (96,), cupy.asarray(warps, np.uint32), out)
        for warp, results in zip(warps, out.get().tolist(), strict=True):
            ballot = sum(1 << lane for lane in range(32) if warp[lane])
            for value, result in zip(warp, results, strict=True):
                peers = sum(1 << lane for lane in range(32) if warp[lane] == value)
                assert result == [ballot, any(warp), all(warp), peers]

    def test_halves_of_a_warp_vote_apart(self):
        out = cupy.empty(32, np.uint32)
        launch("vote_in_halves", (9,), (32,), out)
        assert out.get().tolist() == [0xAAAA] * 16 + [0xAAAA0000] * 16

    @pytest.mark.parametrize("width", [8, 32])
    @pytest.mark.parametrize(("name", "dtype"), SHUFFLES.items())
    def test_shuffles_stay_within_their_width(self, name, dtype, width):
        values = np.random.default_rng(0).integers(np.iinfo(dtype).max, size=64, dtype=dtype)
        out = cupy.empty((64, 4), dtype)
        launch(name, (1,), (64,), cupy.asarray(values), out, np.int32(width))
        sources = [
            [
                i - i % width + 11 % width,
                i - 3 if i % width >= 3 else i,
                i + 3 if i % width + 3 < width else i,
                i ^ 5,
            ]
            for i in range(64)
        ]
        assert np.array_equal(out.get(), values[sources])

    def test_atomics_lose_no_update(self):
        out, wide = cupy.zeros(9, np.int32), cupy.zeros(1, np.uint64)
        launch("atomics", (2,), (50,), out, wide)
        assert out.get().tolist() == [4950, -100, 99, -99, 127, 1, 1, 7, 1]
        assert wide.get()[0] == 100 << 40

    @pytest.mark.parametrize(
        ("low", "high", "counts", "moved"),
        [
            (0, 0, [0, 0, 0, 0, 32, 64], [0, 0, 0]),
            (0, 2, [0, 1, 0, 34, 32, 30], [0x200, 0x02000000, 2]),
            (0x33221100, 0x77665544, [8, 24, 9, 9, 2, 1], [0x66554433, 0x44332211, 0x77001144]),
        ],
    )
    def test_bit_functions_follow_cuda(self, low, high, counts, moved):
        out = cupy.empty(12, np.uint32)
        launch("bits", (1,), (1,), np.uint32(low), np.uint32(high), out)
        assert out.get().tolist() == [*counts, min(low, high), 2**32 - 1, *moved, counts[0]]

    def test_barriers_order_shared_memory(self):
        assert swap_is_right(1, sync_warp=True)
        assert swap_is_right(64, sync_block=True)


class TestOrder:
    def test_a_missing_syncwarp_gives_wrong_results(self):
        assert not swap_is_right(1)

    def test_a_missing_syncthreads_gives_wrong_results(self):
        assert not swap_is_right(64, sync_warp=True)

    @pytest.mark.parametrize(("blocks", "threads"), [(101, 1), (1, 32), (1, 1024)])
    def test_the_seed_decides_the_order_of_threads(self, monkeypatch, blocks, threads):
        orders = []
        for seed in (1, 1, 2):
            monkeypatch.setattr(hardware, "order", random.Random(seed))
            orders.append(take_tickets(blocks, threads))
        assert orders[0] == orders[1] != orders[2]
        assert orders[0] != sorted(orders[0]) == list(range(blocks * threads))

    @pytest.mark.skipif(SANITIZE or sys.platform != "linux", reason="shared memory is not filled")
    def test_shared_memory_starts_as_garbage_in_every_block(self):
        out = cupy.zeros(3, np.uint32)
        launch("count_in_unset_shared", (3,), (1,), out)
        assert out.get().all()

    def test_python_threads_can_launch_at_once(self):
        with ThreadPoolExecutor(4) as pool:
            assert all(pool.map(lambda _: swap_is_right(64, sync_block=True), range(100)))


class TestFaults:
    @pytest.mark.parametrize(
        ("name", "message"),
        [
            ("exit_before_ballot", "never reaches a warp primitive.*thread 5 .* has exited"),
            ("exit_before_barrier", "never reaches a barrier.*thread 5 .* has exited"),
            ("barrier_against_ballot", "never reaches.*__ballot_sync.*__syncthreads"),
            ("different_primitives", "different primitives"),
            ("different_barriers", "different barriers"),
            ("shuffle_from_exited_lane", "shuffle reads a lane outside.*thread 16"),
            ("lane_outside_own_mask", "missing from its own mask"),
        ],
    )
    def test_bad_synchronisation_raises_and_the_next_launch_works(self, name, message):
        with pytest.raises(EmulatorError, match=f"(?s){name}: .*{message}"):
            launch(name, (2,), (32,))
        assert swap_is_right(64, sync_block=True)

    def test_a_full_mask_in_a_short_warp_raises(self):
        with pytest.raises(EmulatorError, match="is not in the block"):
            launch("vote", (1,), (40,), cupy.zeros(40, np.uint32), cupy.empty(160, np.uint32))

    @pytest.mark.skipif(SANITIZE, reason="ASan would end the process")
    def test_a_write_just_past_an_array_raises(self):
        with pytest.raises(EmulatorError, match=r"past the end of args\[0\]"):
            launch("store", (1,), (1,), cupy.empty(41, np.uint8), np.int32(41))

    @pytest.mark.skipif(sys.platform != "linux", reason="sanitizers are preloaded only on Linux")
    @pytest.mark.parametrize(
        ("name", "good", "bad", "report"),
        [
            ("store", 40, 41, "heap-buffer-overflow"),
            ("store_shared", 39, 40, "global-buffer-overflow"),
            ("store_vector", 16, 4, "misaligned address"),
            ("load_vector", 16, 4, "misaligned address"),
        ],
    )
    def test_sanitizers_catch_a_bad_access(self, name, good, bad, report):
        if "misaligned" in report and is_clang():
            pytest.skip("clang's UBSan may not check the copy of a struct")
        script = (
            f"from {__name__} import cupy, launch, np\n"
            f"for at in {good}, {bad}:\n"
            f"    launch({name!r}, (2,), (40,), cupy.empty(41, np.uint8), np.int32(at))\n"
            f"    print(at, flush=True)\n"
        )
        child = subprocess.run(
            [sys.executable, "-c", script],
            env=sanitizer_environment(),
            cwd=HERE.parents[1],
            capture_output=True,
            text=True,
            timeout=120,
        )
        assert child.stdout.split() == [str(good)], child.stderr
        assert report in child.stderr
        assert child.returncode != 0


class TestLaunches:
    def test_options_define_macros_and_views_pass_their_own_address(self):
        out = cupy.zeros((2, 2), np.uint8)
        launch("store", (1,), (64,), out[1], ZERO)
        assert out.get().tolist() == [[0, 0], [7, 0]]

    @pytest.mark.parametrize("at", [0, 0.0, np.int64(0), np.uint32(0), np.zeros(1, np.int32), None])
    def test_a_scalar_of_another_type_is_refused(self, at):
        with pytest.raises(EmulatorError, match=r"args\[1\] must be a numpy int32 scalar"):
            launch("store", (1,), (1,), cupy.empty(1, np.uint8), at)

    @pytest.mark.parametrize(
        ("make", "message"),
        [
            (lambda: np.zeros(4, np.uint8), "must be a device array"),
            (lambda: cupy.empty(4, np.uint8).data.ptr, "must be a device array"),
            (lambda: cupy.empty(4, np.int8), "uint8, not of int8"),
            (lambda: cupy.empty(4, np.uint16), "uint8, not of uint16"),
            (lambda: cupy.empty(4, np.uint8)[::2], "not C-contiguous"),
            (lambda: cupy.asarray(np.zeros((2, 3), np.uint8).T), "not C-contiguous"),
        ],
    )
    def test_an_unfit_array_is_refused(self, make, message):
        with pytest.raises(EmulatorError, match=message):
            launch("store", (1,), (1,), make(), ZERO)

    def test_a_misaligned_array_of_vectors_is_refused(self):
        with pytest.raises(EmulatorError, match="aligned to 16"):
            launch("bits", (1,), (1,), np.uint32(0), np.uint32(0), cupy.empty(13, np.uint32)[1:])

    def test_a_wrong_number_of_arguments_is_refused(self):
        with pytest.raises(EmulatorError, match="takes 2 arguments, not 1"):
            launch("store", (1,), (1,), cupy.empty(1, np.uint8))

    @pytest.mark.parametrize(
        ("grid", "block"),
        [((0,), (1,)), ((1, 65_536), (1,)), (1, (1,)), ((1,), (1025,)), ((1,), (33, 32))],
    )
    def test_a_launch_beyond_cuda_limits_is_refused(self, grid, block):
        with pytest.raises(EmulatorError, match=r"the grid|the block|a block of"):
            launch("store_vector", grid, block, cupy.empty(16, np.uint8), ZERO)

    def test_a_block_beyond_the_launch_bounds_is_refused(self):
        with pytest.raises(EmulatorError, match="over 64 threads"):
            launch("store", (1,), (65,), cupy.empty(1, np.uint8), ZERO)

    @pytest.mark.parametrize("name", ["absent", "mangled", "shuffle<int>"])
    def test_a_kernel_needs_c_linkage_or_a_name_expression(self, name):
        with pytest.raises(cupy.cuda.driver.CUDADriverError):
            SAMPLES.get_function(name)

    def test_an_atomic_that_cuda_lacks_does_not_compile(self):
        code = 'extern "C" __global__ void add(long long* sum) { atomicAdd(sum, 1); }'
        with pytest.raises(cupy.cuda.compiler.CompileException, match="atomicAdd"):
            cupy.RawModule(code=code).get_function("add")


class TestArrays:
    def test_new_memory_is_aligned_garbage(self):
        array = cupy.empty((3, 5), np.uint16)
        assert (array.size, array.nbytes, array.ndim, len(array)) == (15, 30, 2, 3)
        assert array.data.ptr % 256 == 0
        assert array.get().all()

    def test_an_empty_array_is_a_null_pointer(self):
        array = cupy.zeros((0, 5), np.uint32)
        assert array.data.ptr == 0
        assert cupy.asnumpy(array).shape == (0, 5)

    def test_slices_reshapes_and_views_share_memory(self):
        array = cupy.zeros(4, np.uint16)
        array.reshape(2, 2)[1].view(np.uint8).fill(1)
        array[0].set(np.array(5, np.uint16))
        assert array.get().tolist() == [5, 0, 257, 257]

    def test_numpy_cannot_read_a_device_array(self):
        with pytest.raises(TypeError, match="Implicit conversion"):
            np.asarray(cupy.zeros(1))

    @pytest.mark.parametrize(
        ("host", "error"), [(np.zeros(2, np.int8), TypeError), (np.zeros(3, np.uint8), ValueError)]
    )
    def test_copies_need_the_same_dtype_and_shape(self, host, error):
        with pytest.raises(error):
            cupy.zeros(2, np.uint8).set(host)
        with pytest.raises(error):
            cupy.zeros(2, np.uint8).get(out=host)

    def test_a_copy_into_strided_host_memory_is_refused(self):
        with pytest.raises(RuntimeError, match="contiguous"):
            cupy.zeros((2, 2)).get(out=np.zeros((2, 3))[:, :2])

    def test_memory_runs_out_and_comes_back(self, monkeypatch):
        monkeypatch.setattr(hardware, "memory_bytes", hardware.used_bytes + 2**24)
        view = cupy.empty(2**24, np.uint8)[:1]
        assert cupy.cuda.Device().mem_info[0] < 2**24
        with pytest.raises(cupy.cuda.memory.OutOfMemoryError):
            cupy.empty(2**24, np.uint8)
        del view
        cupy.empty(2**24, np.uint8)

    def test_pinned_memory_is_rounded_up(self):
        assert np.frombuffer(cupy.cuda.alloc_pinned_memory(600), np.uint8).size == 1024


class TestStreams:
    @pytest.mark.parametrize("whole_device", [False, True])
    def test_an_asynchronous_copy_arrives_when_its_stream_is_synchronised(self, whole_device):
        out = np.frombuffer(cupy.cuda.alloc_pinned_memory(3), np.uint8, 3)
        with cupy.cuda.Stream(non_blocking=True) as stream:
            assert cupy.cuda.get_current_stream() is stream
            array = cupy.zeros(3, np.uint8)
            array.get(out=out, blocking=False)
            array.fill(1)
        cupy.cuda.get_current_stream().synchronize()
        assert out.all()
        (cupy.cuda.Device() if whole_device else stream).synchronize()
        assert not out.any()

    def test_a_non_blocking_stream_must_wait_for_an_upload_on_another(self):
        array, stream = cupy.asarray([1, 2]), cupy.cuda.Stream(non_blocking=True)
        with pytest.raises(EmulatorError, match="may still be writing"):
            array.get(stream)
        cupy.cuda.get_current_stream().synchronize()
        assert array.get(stream).tolist() == [1, 2]

    def test_a_blocking_stream_follows_the_default_one(self):
        assert cupy.asarray([1, 2]).get(cupy.cuda.Stream()).tolist() == [1, 2]

    def test_streams_may_share_what_they_read_but_not_what_they_write(self):
        values, out = cupy.zeros(32, np.uint32), cupy.empty((2, 128), np.uint32)
        cupy.cuda.Device().synchronize()
        for row in range(2):
            with cupy.cuda.Stream(non_blocking=True):
                launch("vote", (1,), (32,), values, out[row])
        with pytest.raises(EmulatorError, match="may still be reading"):
            values.fill(1)
