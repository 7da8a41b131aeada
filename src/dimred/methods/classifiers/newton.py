"""Newton steps for a softmax model, by solving with the Hessian or by multiplying by it.

The gradient alone fixes the optimum, so a step may be rough.
"""

from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np

from dimred.methods.classifiers.objective import Objective, dot, zero_sum

BLOCK_WIDTH = 32  # the most unknowns of one class whose Hessian is worth inverting
ROWS_PER_UNKNOWN = 20  # so many are enough for a preconditioner

_upper_triangle = cache(np.triu_indices)


def _design(Z: np.ndarray) -> np.ndarray:
    return np.concatenate([np.ones_like(Z[:, :1]), Z], axis=1)


def direct_step(objective: Objective, shares: np.ndarray, gradient: np.ndarray) -> np.ndarray:
    """The exact step, with the last class as reference."""
    batch, classes, width = gradient.shape
    free, root = classes - 1, np.sqrt(objective.weight)[:, None]
    design, P = _design(objective.Z) * root, shares[:, :free] / objective.weight[:, None]
    weighted = (P[:, :, None] * design[:, None]).reshape(batch, free * width, -1)
    H = -(weighted @ weighted.mT)
    blocks = H.reshape(batch, free, width, free, width)
    np.einsum("baiaj->baij", blocks)[...] += (weighted @ design.mT).reshape(batch, free, width, width)
    np.einsum("baici->baci", blocks)[...] += (np.eye(free) - 1 / classes)[..., None] * objective.ridge[
        :, None
    ]
    diagonal = np.einsum("bii->bi", H)
    diagonal += 1e-12 * diagonal + 1e-12  # saturated probabilities leave the intercepts no curvature
    step = np.zeros_like(gradient)
    step[:, :free] = np.linalg.solve(H, gradient[:, :free].reshape(batch, -1, 1)).reshape(batch, free, width)
    return zero_sum(step)


@dataclass(frozen=True)
class Preconditioner:
    """The inverse Hessian without the classes' coupling; for many components, its diagonal alone."""

    inverse: np.ndarray  # (B, classes, width, width), or the diagonal (B, classes, width)
    centres: np.ndarray | None = None  # (B, classes, width): the diagonal is taken about these

    @classmethod
    def at(cls, objective: Objective, shares: np.ndarray) -> Self:
        (batch, classes, n), width = shares.shape, objective.ridge.shape[2]
        stride = max(1, n // (ROWS_PER_UNKNOWN * classes * min(width, BLOCK_WIDTH)))
        design, shares = _design(objective.Z[..., ::stride]), np.ascontiguousarray(shares[..., ::stride])
        curvature = objective.weight[:, None, ::stride] - shares
        curvature *= shares
        curvature *= stride / objective.weight[:, None, ::stride]
        curvature += 1e-12
        if width > BLOCK_WIDTH or width**2 > n:  # inverting the blocks would cost more than it saves
            sums = (curvature @ design.mT).astype(float)
            centres = sums / sums[..., :1]
            centres[..., 0] = 0
            squares = curvature @ np.square(design, out=design).mT
            return cls(1 / (np.maximum(squares - sums * centres, 1e-5 * squares) + objective.ridge), centres)
        if width < 2 * classes:  # whichever makes the smaller array of products
            i, j = _upper_triangle(width)
            blocks = np.empty((batch, classes, width, width))
            blocks[..., i, j] = blocks[..., j, i] = curvature @ (design[:, i] * design[:, j]).mT
        else:
            products = (curvature[:, :, None] * design[:, None]).reshape(batch, classes * width, -1)
            blocks = (products @ design.mT).reshape(batch, classes, width, width).astype(float)
        diagonal = np.einsum("bcii->bci", blocks)
        diagonal += 1e-5 * diagonal + objective.ridge
        return cls(np.linalg.inv(blocks))

    def take(self, problems: np.ndarray) -> Preconditioner:
        return Preconditioner(
            self.inverse[problems], None if self.centres is None else self.centres[problems]
        )

    def put(self, problems: np.ndarray, other: Preconditioner) -> None:
        self.inverse[problems] = other.inverse
        if self.centres is not None:
            self.centres[problems] = other.centres

    def __call__(self, residual: np.ndarray) -> np.ndarray:
        if self.centres is None:
            return zero_sum((self.inverse @ residual[..., None])[..., 0])
        step = (residual - self.centres * residual[..., :1]) * self.inverse
        step[..., 0] -= np.vecdot(step, self.centres)
        return zero_sum(step)


def _ratio(top: np.ndarray, bottom: np.ndarray, live: np.ndarray) -> np.ndarray:
    return np.divide(top, bottom, out=np.zeros_like(top), where=live)[:, None, None]


def conjugate_step(
    objective: Objective,
    shares: np.ndarray,
    gradient: np.ndarray,
    precondition: Preconditioner,
    loss: np.ndarray,
    accuracy: float,
) -> np.ndarray:
    """The step by conjugate gradients: rough far from the optimum, and near it no finer than `accuracy`."""
    step, residual = np.zeros_like(gradient), gradient.copy()
    direction = precondition(residual)
    size = dot(residual, direction)
    distance = np.maximum(size / loss, 1e-300)  # about the mean squared error of the logits
    goal = size * np.minimum(np.maximum(10 * distance, accuracy / distance), 0.2)
    live = np.full(len(size), True)  # a problem that went on with its batch would end up dividing 0 by 0
    for _ in range(500):
        product = objective.curvature_along(shares, direction)
        curvature = dot(direction, product)
        live &= curvature > 0
        length = _ratio(size, curvature, live)
        step += length * direction
        residual -= length * product
        turned = precondition(residual)
        size, previous = dot(residual, turned), size
        live &= size > goal
        if not live.any():
            break
        direction = turned + _ratio(size, previous, live) * direction
    return step
