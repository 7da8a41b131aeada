"""Keep threads out of each other's way: limits on BLAS, and a matrix product that releases the GIL."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from functools import cache

import numpy as np
from threadpoolctl import ThreadpoolController


@cache
def thread_pools() -> ThreadpoolController:
    return ThreadpoolController()  # finding the libraries takes longer than a small study's fold


def in_parallel[T](compute: Callable[[int], T], parts: int) -> list[T]:
    """Every part, on the threads that BLAS may use. It shares out a thin product poorly by itself."""
    if parts > 1:
        blas = thread_pools().select(user_api="blas")
        if (threads := min((pool["num_threads"] for pool in blas.info()), default=1)) > 1:
            with blas.limit(limits=1), ThreadPoolExecutor(threads) as pool:
                # The context carries NumPy's error state.
                futures = [pool.submit(copy_context().run, compute, part) for part in range(parts)]
                return [future.result() for future in futures]
    return [compute(part) for part in range(parts)]


def inner(A: np.ndarray, B: np.ndarray) -> np.ndarray:
    """`A @ B.mT` for two stacks. Unlike `dot`, `@` keeps the GIL whenever its result is small."""
    if B[0].size < 4096 or A[..., 0].size * B.shape[1] > 500:
        return A @ B.mT
    return np.stack([a.dot(b.T) for a, b in zip(A, B, strict=True)])
