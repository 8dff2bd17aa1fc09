"""The two families that are called skew-t, fitted by maximum likelihood."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import betaln, expit, stdtr

from interloom.model.errors import InputError

FEWEST = 30
_BOUNDS = [(-50, 50), (-12, 6), (-12, 12), (np.log(0.2), np.log(1e7))]
"""Of ξ and log ω on standardised values, log γ or asinh α, and log ν."""
_COARSE = 400


@dataclass(frozen=True)
class SkewT:
    """With z = (x − ξ)/ω and Student's density t and distribution T, the density times ω is

    - ``fernandez-steel``: 2γ/(γ² + 1) times t(γz; ν) for z < 0 and t(z/γ; ν) otherwise, where γ is ``skew``;
    - ``azzalini``: 2·t(z; ν)·T(αz·√((ν + 1)/(ν + z²)); ν + 1), where α is ``skew``.
    """

    family: str
    xi: float
    omega: float
    skew: float
    nu: float

    def log_density(self, values: np.ndarray) -> np.ndarray:
        shape = np.arcsinh(self.skew) if self.family == "azzalini" else np.log(self.skew)
        return _DENSITIES[self.family]((values - self.xi) / self.omega, shape, self.nu)[0] - np.log(self.omega)

    def tails(self, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The chance of a lower value and of a higher one, each exact in its own tail."""
        z = (values - self.xi) / self.omega
        if self.family == "azzalini":
            light = _light_tail(np.abs(z), abs(self.skew), self.nu)
            outer = np.where((z >= 0) == (self.skew > 0), 2 * stdtr(self.nu, -np.abs(z)) - light, light)
        else:
            gamma = np.where(z < 0, self.skew, 1 / self.skew)
            outer = 2 / (1 + gamma**2) * stdtr(self.nu, -np.abs(z) * gamma)
        return np.where(z < 0, outer, 1 - outer), np.where(z < 0, 1 - outer, outer)


def fit_skew_t(values: np.ndarray, family: str) -> SkewT:
    """The best of several starts on a few hundred quantiles, refined on all the values."""
    values = np.sort(values)
    if (distinct := len(np.unique(values))) < FEWEST:
        raise InputError(f"A skew-t needs at least {FEWEST} genes with different values; there are {distinct}.")
    low, centre, high = np.quantile(values, [0.1, 0.5, 0.9])
    scale = (high - low) / 2.5 or values.std()
    data = (values - centre) / scale

    def cost(point: np.ndarray, data: np.ndarray) -> tuple[float, np.ndarray]:
        xi, omega, shape, nu = point[0], np.exp(point[1]), point[2], np.exp(point[3])
        z = (data - xi) / omega
        logs, by_z, by_shape = _DENSITIES[family](z, shape, nu)
        by_nu = (_DENSITIES[family](z, shape, nu * np.exp(1e-6))[0] - logs).mean() / 1e-6
        gradient = [by_z.mean() / omega, (by_z * z).mean() + 1, -by_shape.mean(), -by_nu]
        return point[1] - logs.mean(), np.array(gradient)

    def descend(start: np.ndarray, data: np.ndarray, tolerance: float) -> tuple[float, np.ndarray]:
        options = {"ftol": tolerance, "gtol": 1e-8, "maxiter": 300}
        found = minimize(cost, start, (data,), "L-BFGS-B", jac=True, bounds=_BOUNDS, options=options)
        return found.fun, found.x

    coarse = data if len(data) <= _COARSE else np.quantile(data, (np.arange(_COARSE) + 0.5) / _COARSE)
    reach = 1.5 if family == "azzalini" else 0.6
    starts = [np.array([-0.7 * side, 0, reach * side, np.log(6)]) for side in (-2, -0.7, 0.7, 2)]
    rough = sorted((descend(start, coarse, 1e-9) for start in starts), key=lambda found: found[0])
    # Quantiles hide the extremes and so overrate ν; from a huge ν the slope is too slight to follow back.
    close = {
        round(point[2], 1): np.minimum(point, [50, 6, 12, 4]) for value, point in rough if value < rough[0][0] + 0.02
    }
    xi, log_omega, shape, log_nu = min((descend(point, data, 1e-14) for point in close.values()), key=lambda f: f[0])[1]
    skew = np.sinh(shape) if family == "azzalini" else np.exp(shape)
    return SkewT(family, *map(float, (centre + scale * xi, scale * np.exp(log_omega), skew, np.exp(log_nu))))


def _student(z: np.ndarray, nu: float) -> tuple[np.ndarray, np.ndarray]:
    """log t(z; ν) and its slope."""
    # betaln loses digits for a large ν, where its series is already exact.
    constant = -np.log(2 * np.pi) / 2 - 1 / (4 * nu) + 1 / (24 * nu**3)
    if nu < 200:
        constant = -np.log(nu) / 2 - betaln(0.5, nu / 2)
    return constant - (nu + 1) / 2 * np.log1p(z**2 / nu), -(nu + 1) * z / (nu + z**2)


def _fernandez_steel(z: np.ndarray, shape: float, nu: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The log density, and its slopes in z and in log γ."""
    stretch = np.where(z < 0, np.exp(shape), np.exp(-shape))
    logs, slope = _student(z * stretch, nu)
    return logs - np.log(np.cosh(shape)), slope * stretch, -slope * np.abs(z) * stretch - np.tanh(shape)


def _azzalini(z: np.ndarray, shape: float, nu: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The log density, and its slopes in z and in asinh α."""
    logs, slope = _student(z, nu)
    root = np.sqrt((nu + 1) / (nu + z**2))
    w = np.sinh(shape) * z * root
    log_t, slope_t = _student(w, nu + 1)
    with np.errstate(all="ignore"):
        mass = stdtr(nu + 1, w)
        log_mass = np.where(mass > 1e-290, np.log(mass), log_t - np.log(slope_t))  # Mills' ratio, past underflow.
    hazard = np.exp(log_t - log_mass) * root
    return np.log(2) + logs + log_mass, slope + hazard * np.sinh(shape) * nu / (nu + z**2), hazard * z * np.cosh(shape)


def _light_tail(z: np.ndarray, alpha: float, nu: float) -> np.ndarray:
    """Azzalini's P(Z < −z) for α ≥ 0: the integral of (1 + z²/(ν·sin²θ))^(−ν/2)/π from 0 to arccot α.

    That is Owen's form of the skew-normal, averaged over the χ² scale. Tanh-sinh nodes resolve both steep ends.
    """
    steps = np.linspace(-3, 3, 145)
    share, width = expit(np.pi * np.sinh(steps)), np.arctan2(1, alpha)
    weights = width * share * (1 - share) * np.cosh(steps) * (steps[1] - steps[0])
    total = np.zeros(len(z))
    for angle, weight in zip(width * share, weights, strict=True):
        total += weight * np.exp(-nu / 2 * np.log1p(z**2 / (nu * np.sin(angle) ** 2)))
    return total


_DENSITIES = {"fernandez-steel": _fernandez_steel, "azzalini": _azzalini}
