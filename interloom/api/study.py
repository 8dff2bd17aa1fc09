"""A command's view of the database. It notes all that the command reads, for the run's record."""

from __future__ import annotations

import hashlib
import json
import sys
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from interloom.api import finding, naming
from interloom.api.stored import read_input, staleness, stored_result, with_symbols
from interloom.model.errors import ConflictError
from interloom.model.genesets import GeneSets, Topology
from interloom.model.network import Network
from interloom.model.result import Result
from interloom.model.run import Input, Run
from interloom.model.version import __version__
from interloom.store.changes import check_keys, protect
from interloom.store.genes import read_genes
from interloom.store.journal import Step
from interloom.store.removing import intact
from interloom.store.runs import all_runs, to_json

if TYPE_CHECKING:
    from interloom.api.database import Database


class AlreadyStored(Exception):
    """Ends a command whose result is stored and fresh."""


class Study:
    def __init__(self, database: Database, command: str, parameters: dict[str, Any], options: dict[str, Any]) -> None:
        self.database = database
        self.store = database.store
        self.command = command
        self.parameters = parameters
        """As the run records them. Before ``claim``, a command fills in defaults and removes what changes nothing."""
        self.options = options
        """The ``RunOptions``."""
        self.inputs: dict[Input, None] = {}
        self.resolved: dict[str, str] = {}
        """The ids that were looked up, with their genes. The run is stale once any names another gene."""
        self.loaded: dict[str, str] = {}
        """The same for ids being loaded. A later merge of genes carries these along."""
        self.more: Callable[[], Iterable[Step]] | None = None
        """Plans steps that a ``Graph`` cannot describe, such as merges, to be made in the same change."""
        self.name = ""
        self.fingerprint = ""

    def _read(self, kind: str, name: str, part: str | None = None) -> Any:
        value, record = read_input(self.store, kind, name, part)
        self.inputs[record] = None
        return value

    def _spell(self, key: str, given: str | None, stored: str) -> None:
        """Record a name as it is stored, so that another spelling makes the same run."""
        if key in self.parameters and self.parameters[key] == given:
            self.parameters[key] = stored

    def network(self, name: str | None = None, *, keep_direction: bool = False) -> Network:
        """The named network, or the only one."""
        found = finding.find_network(self.store, name)
        self._spell("network", name, found)
        with ThreadPoolExecutor(1) as pool:
            if compiled := sys.modules.get("interloom.analytics.compiled"):  # the command has imported kernels
                pool.submit(compiled.warm_up)
            network: Network = self._read("Network", found)
        return network if keep_direction else network.undirected()

    def collections(self, label: str) -> list[str]:
        """The runs that have a ``Disease``, ``Pathway``, ``Drug``, ``Contrast`` or ``Module``."""
        return finding.collections(self.store, label)

    def sets(self, label: str, collection: str | None = None) -> GeneSets:
        """All such nodes of the named run, or of the only one. ``collection`` of the value is that run."""
        return self._read(label, finding.find_collection(self.store, label, collection))

    def one(self, label: str, name: str) -> GeneSets:
        """One such node, by its name, its id or ``run:name``."""
        run, key = finding.find_set(self.store, label, name)
        self._spell(label.lower(), name, f"{run}:{key}")
        return self._read(label, run, key)

    def topology(self, collection: str | None = None) -> Topology:
        """The graphs of a collection's pathways."""
        return self._read("Topology", finding.find_collection(self.store, "Pathway", collection))

    def gene_property(self, key: str, network: str | None = None) -> pd.Series:
        """A property such as ``location`` or a score, by gene id, for the genes, or the network's, that have it."""
        return self._read("Property", key, network)

    def run(self, name: str) -> Run:
        return self._read("Run", name)

    def result(self, name: str) -> Result:
        """Another run's tables."""
        self.run(name)
        return stored_result(self.store, name)

    def resolve(self, ids: Iterable[str]) -> np.ndarray:
        """The gene that each id names, for ids that are only looked up, such as seeds."""
        asked = list(ids)
        genes = read_genes(self.store).look_up(asked)
        self.resolved.update(zip(asked, genes, strict=True))
        return genes

    def with_symbols(self, table: pd.DataFrame) -> pd.DataFrame:
        """The table with a ``symbol`` column after ``gene``."""
        return with_symbols(self.store, table)

    def claim(
        self, *defaults: str, keys: Callable[[str], Sequence[str]] = lambda name: (), on: str | None = None
    ) -> str:
        """Settle the run's name, after reading the inputs and before computing.

        It is ``--name``, or the first default that is free. If that run is stored and fresh, the command ends here
        with its result. ``keys`` gives the gene properties that a name would write, or with ``on`` those of that
        network's edges, so that a clash is refused before the work.
        """
        identity = [self.command, self.parameters, sorted(self.inputs, key=str), sorted(self.resolved.items())]
        self.fingerprint = hashlib.sha256(to_json(identity).encode()).hexdigest()
        given = self.options.get("name")
        self.name = naming.checked(defaults[0] if given is None else given)
        if not self.options.get("save"):
            return self.name
        runs = all_runs(self.store)

        def check(name: str) -> None:
            check_keys(self.store, name, () if on else keys(name), {on: list(keys(name))} if on else {})

        def free(name: str) -> bool:
            try:
                check(name)
            except ConflictError:
                return False
            return True

        if given is None:
            self.name = naming.default_name(defaults, runs, self._likeness(), free)
        if old := runs.get(self.name):
            self.check_replaces(old)
            if old.fingerprint == self.fingerprint and self._stands(old):
                raise AlreadyStored
            protect(self.store, old, self.options["force"])
        check(self.name)
        return self.name

    def _likeness(self) -> list[Callable[[Run], bool]]:
        """Which stored runs a default name goes back to."""
        parameters = json.loads(to_json(self.parameters))
        subject = {each[:3] for each in self.inputs}
        return [
            lambda run: run.fingerprint == self.fingerprint,
            lambda run: (run.command, run.parameters) == (self.command, parameters),
            # A second copy of a file is never what a load means, and --replace means the same job on the same data.
            lambda run: (
                run.command == self.command
                and (self.command.startswith(("load ", "fetch")) or self.options["replace"])
                and subject <= {each[:3] for each in run.inputs}
            ),
        ]

    def _stands(self, run: Run) -> bool:
        if self.options["force"] or run.version != __version__ or staleness(self.store, run):
            return False
        return not self.options["replace"] or intact(self.store, run)

    def check_replaces(self, old: Run) -> None:
        """Refuse to take the name of a different run unasked."""
        if old.fingerprint == self.fingerprint or self.options["replace"]:
            return
        now = json.loads(to_json(self.parameters))
        differing = [key for key in now | old.parameters if now.get(key) != old.parameters.get(key)]
        if old.command != self.command:
            how = f'made by "{old.command}"'
        else:
            how = f"with other {', '.join(differing)}" if differing else "computed from data that has since changed"
        raise ConflictError(f'There is a run named "{old.name}", {how}. Add --replace, or choose another --name.')
