import multiprocessing
import threading

import numpy as np
import pytest
import threadpoolctl

from paddle_chner import threads
from paddle_chner.models.ops.cpu.sharing import by_rows, matmul
from tests.support import assert_close


def blas_threads():
    # SciPy may load a BLAS of its own later, which we never call.
    return threads._BLAS[0].num_threads


def test_results_keep_their_order_and_calls_may_nest(many_threads):
    table = threads.each(lambda row: threads.each(lambda n: row * n, range(9)), range(9))
    assert table == np.outer(range(9), range(9)).tolist()


def test_a_helpers_error_reaches_the_caller(many_threads):
    both = threading.Barrier(2)

    def fail_off_the_main_thread(_):
        both.wait(10)
        if threading.current_thread() is not threading.main_thread():
            raise MemoryError

    with pytest.raises(MemoryError):
        threads.each(fail_off_the_main_thread, range(2))


def test_the_blas_gets_its_threads_back():
    with threadpoolctl.threadpool_limits(2, "blas"):
        assert threads.each(lambda _: blas_threads(), range(3)) == [1, 1, 1]
        assert blas_threads() == 2


@pytest.mark.parametrize("shape", [(1, 7, 50), (50, 7, 1), (31, 5, 29), (2, 9, 2)])
def test_tiles_make_up_the_product(many_threads, shape):
    random = np.random.default_rng(0)
    a, b = random.standard_normal(shape[:2]), random.standard_normal(shape[:0:-1]).T
    assert_close(matmul(a, b), a @ b)


def test_every_row_goes_to_one_thread(many_threads):
    parts = by_rows(list, np.arange(20))
    assert len(parts) == 6
    assert np.concatenate(parts).tolist() == list(range(20))


@pytest.mark.skipif(threads.count() < 2, reason="needs a pool")
def test_a_forked_process_has_helpers_of_its_own():
    def meet():
        both = threading.Barrier(2)
        threads.each(lambda _: both.wait(10), range(2))

    meet()
    child = multiprocessing.get_context("fork").Process(target=meet)
    child.start()
    child.join()
    assert child.exitcode == 0
