"""Loading files into the graph, and exporting from it."""

from typing import TYPE_CHECKING, Any, cast

from interloom.api.loads import deriving, exporting, genesets, networks, results

if TYPE_CHECKING:
    from interloom.api.database import Database


class Commands:
    """The commands of this package, as methods of ``Database``."""

    load_network = networks.load_network
    load_pathways = genesets.load_pathways
    load_diseases = genesets.load_diseases
    load_drugs = genesets.load_drugs
    load_expression = results.load_expression
    derive = deriving.derive
    export = exporting.export

    def subgraph(self, name: str, network: str | None = None) -> Any:
        """A module, or whatever else ``export`` writes as a graph, as a py2neo ``Subgraph`` with its scores."""
        from interloom.api.loads.gathering import gather
        from interloom.api.study import Study
        from interloom.exporters.subgraph import subgraph

        subject = gather(Study(cast("Database", self), "export", {}, {}), name, network, None)
        return subgraph(subject.graph, *subject.graph_types)
