"""The penalised loss of a softmax model, for a batch of B problems of one shape.

Z is (B, k, n), and weights are (B, classes, 1 + k) with the intercept first.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from dimred.methods.threads import inner


def logits(W: np.ndarray, Z: np.ndarray) -> np.ndarray:
    W = W.astype(Z.dtype, copy=False)
    result = W[..., 1:] @ Z if Z.shape[1] > 1 else W[..., 1:] * Z
    result += W[..., :1]
    return result


def moments(P: np.ndarray, Z: np.ndarray) -> np.ndarray:
    """Each class's sums of (1, z), weighted by P (B, classes, n)."""
    (batch, classes, n), k = P.shape, Z.shape[1]
    result = np.empty((batch, classes, 1 + k))
    result[..., 0] = P @ np.ones(n, P.dtype)
    result[..., 1:] = inner(Z, P).mT if k > classes else inner(P, Z)  # BLAS prefers the taller one first
    return result


def dot(A: np.ndarray, B: np.ndarray) -> np.ndarray:
    """(B,) inner products."""
    return np.vecdot(A.reshape(len(A), -1), B.reshape(len(B), -1))


def zero_sum(W: np.ndarray) -> np.ndarray:
    """In place. Adding one vector to every class changes no probability, so steps leave that out."""
    W -= W.sum(axis=1, keepdims=True) / W.shape[1]
    return W


class Point(NamedTuple):
    """Some weights, and the objective there."""

    W: np.ndarray
    loss: np.ndarray  # (B,)
    noise: np.ndarray  # (B,) the most that rounding may have added to the loss
    shares: np.ndarray  # (B, classes, n): each row's weight, shared out by its class probabilities

    def take(self, problems: np.ndarray) -> Point:
        return Point(*(part[problems] for part in self))

    def put(self, problems: np.ndarray, other: Point) -> None:
        for part, new in zip(self, other, strict=True):
            part[problems] = new


@dataclass(frozen=True)
class Objective:
    """The rows' weighted log loss, plus half of `ridge` times each squared weight, in Z's precision."""

    Z: np.ndarray
    y: np.ndarray  # (B, n)
    weight: np.ndarray  # (B, n)
    ridge: np.ndarray  # (B, 1, 1 + k)
    classes: int

    def take(self, problems: np.ndarray) -> Self:
        """The problems that a mask picks."""
        if problems.all():
            return self
        return replace(
            self,
            Z=self.Z[problems],
            y=self.y[problems],
            weight=self.weight[problems],
            ridge=self.ridge[problems],
        )

    @cached_property
    def _own(self) -> np.ndarray:
        """Where each row's own class lies in a flattened (B, classes, n) array."""
        batch, n = self.y.shape
        return (np.arange(batch)[:, None] * self.classes + self.y) * n + np.arange(n)

    def at(self, W: np.ndarray) -> Point:
        P = logits(W, self.Z)
        top = P.max(axis=1, keepdims=True)
        P -= top
        own = P.take(self._own)
        np.maximum(P, np.full_like(top, -40), out=P)  # far smaller probabilities would be subnormal, and slow
        total = np.exp(P, out=P).sum(axis=1)
        P *= (self.weight / total)[:, None]
        loss = (self.weight * (np.log(total) - own)).sum(axis=1, dtype=float) + dot(W, self.ridge * W) / 2
        noise = np.finfo(P.dtype).eps * (dot(self.weight, np.abs(top)) + loss)
        return Point(W, loss, noise, P)

    def gradient(self, point: Point) -> np.ndarray:
        # Taking the labels off before summing, not after, keeps float32 accurate near the optimum.
        flat = point.shares.reshape(-1)
        own = flat[self._own]
        flat[self._own] = own - self.weight
        result = moments(flat.reshape(point.shares.shape), self.Z)
        flat[self._own] = own
        return zero_sum(result + self.ridge * point.W)

    def curvature_along(self, shares: np.ndarray, direction: np.ndarray) -> np.ndarray:
        """The Hessian times `direction`."""
        change = logits(direction, self.Z)
        change -= (np.einsum("bcn,bcn->bn", shares, change) / self.weight)[:, None]
        change *= shares
        return zero_sum(moments(change, self.Z) + self.ridge * direction)
