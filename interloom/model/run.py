"""The record of one load or analysis: what it read, and what it wrote."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple


class Input(NamedTuple):
    """Stored data that a run read. ``kind`` is a label; ``part`` is the id of one node of the run ``name``."""

    kind: str
    name: str
    part: str | None
    digest: str


@dataclass(frozen=True)
class Owned:
    """What a run wrote, as plain values: enough to count it, protect it and remove it."""

    networks: dict[str, dict[str, Any]] = field(default_factory=dict)
    """By name: the edges' ``type`` and property ``keys``, and the ``digest`` as written."""
    nodes: list[dict[str, Any]] = field(default_factory=list)
    """Each has a ``label``, its property ``keys`` and a ``count``."""
    relationships: list[dict[str, Any]] = field(default_factory=list)
    """Each has a ``type``, a ``start`` and an ``end`` (label, run), its property ``keys`` and a ``count``."""
    gene_keys: list[str] = field(default_factory=list)
    edge_keys: dict[str, list[str]] = field(default_factory=dict)
    """Scores written on the edges of other runs, by network."""
    tables: list[str] = field(default_factory=list)

    @property
    def labels(self) -> list[str]:
        return sorted({nodes["label"] for nodes in self.nodes})


@dataclass(frozen=True)
class Run:
    name: str
    command: str
    parameters: dict[str, Any]
    inputs: list[Input]
    fingerprint: str
    """Equal for two runs of one command with the same parameters and inputs."""
    version: str
    started: str
    seconds: float
    summary: list[str]
    warnings: list[str]
    stats: dict[str, Any]
    owned: Owned
    lost: str | None = None
    """The run whose forced removal took a part of this one."""
