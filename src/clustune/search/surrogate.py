"""A lean Gaussian process: skopt's default model at a fraction of the cost.

The kernel is the same, Matérn 5/2 with a length per dimension plus noise. Each fit starts from the
last one's hyperparameters, where skopt starts three times from scratch.
"""

from typing import Any

import numpy as np
from scipy.linalg import lapack
from scipy.optimize import minimize

_AMPLITUDE, _NOISE, _LENGTH = np.log([[0.01, 1000], [1e-5, 10], [0.01, 100]])
_FRESH_START_EVERY = 5


class LeanGP:
    """`predict` is what skopt's acquisition functions ask of a model."""

    theta: np.ndarray | None = None  # the logs of the amplitude, the noise and the lengths

    def fit(self, X: np.ndarray, y: np.ndarray) -> None:
        self._X, self._mean, self._scale = X, np.mean(y), np.std(y) or 1.0
        y = (y - self._mean) / self._scale
        gaps = ((X[:, None] - X[None]) ** 2).reshape(-1, X.shape[1])
        starts = [] if self.theta is None else [self.theta]
        if not starts or len(X) % _FRESH_START_EVERY == 0:  # Or an early, poor optimum would stay.
            starts.append(np.log([1.0, 0.1, *[0.5] * X.shape[1]]))
        bounds = [_AMPLITUDE, _NOISE, *[_LENGTH] * X.shape[1]]
        fits = (
            minimize(_loss, start, (gaps, y), jac=True, bounds=bounds, options={"maxfun": 20})
            for start in starts
        )
        self.theta = theta = min(fits, key=lambda fit: fit.fun).x
        factor = _factorize(theta, gaps, len(y))[0]
        self._whiten = lapack.dtrtri(factor, lower=True)[0]
        self._weights = self._whiten @ y

    def predict(self, X: np.ndarray, return_std: bool = False) -> Any:
        assert self.theta is not None
        amplitude, lengths = np.exp(self.theta[0]), np.exp(self.theta[2:])
        new, old = X / lengths, self._X / lengths
        squared = (new**2).sum(axis=1)[:, None] + (old**2).sum(axis=1) - 2 * new @ old.T
        whitened = amplitude * _matern(np.maximum(squared, 0))[0] @ self._whiten.T
        mean = self._mean + self._scale * whitened @ self._weights
        variance = np.maximum(amplitude - (whitened**2).sum(axis=1), 0)
        return (mean, self._scale * np.sqrt(variance)) if return_std else mean


def _matern(squared: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The correlation at these squared distances, and -2 times its derivative by them."""
    r = np.sqrt(5 * squared)
    decay = np.exp(-r)
    return (1 + r + r * r / 3) * decay, 5 / 3 * (1 + r) * decay


def _factorize(theta: np.ndarray, gaps: np.ndarray, n: int) -> tuple[np.ndarray, ...]:
    correlation, slope = _matern(gaps @ np.exp(-2 * theta[2:]))
    covariance = np.exp(theta[0]) * correlation.reshape(n, n) + np.exp(theta[1]) * np.eye(n)
    return lapack.dpotrf(covariance, lower=True)[0], correlation, slope


def _loss(theta: np.ndarray, gaps: np.ndarray, y: np.ndarray) -> tuple[float, np.ndarray]:
    """The negative log marginal likelihood and its gradient."""
    factor, correlation, slope = _factorize(theta, gaps, len(y))
    whiten = lapack.dtrtri(factor, lower=True)[0]
    precision = whiten.T @ whiten
    alpha = precision @ y
    pull = (precision - np.outer(alpha, alpha)) / 2
    amplitude, flat = np.exp(theta[0]), pull.ravel()
    by_length = amplitude * ((flat * slope) @ gaps) * np.exp(-2 * theta[2:])
    gradient = [amplitude * flat @ correlation, np.exp(theta[1]) * pull.trace(), *by_length]
    return y @ alpha / 2 + np.log(factor.diagonal()).sum(), np.array(gradient)
