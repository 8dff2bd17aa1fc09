"""The commands that load gene sets."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Any, Literal, Unpack

from interloom.api.command import command
from interloom.api.loads.options import SetOptions, for_join, for_reader
from interloom.api.naming import stem
from interloom.api.parameters import Option, Source
from interloom.model.errors import counted, left_out
from interloom.model.progress import progress
from interloom.model.result import GENE, End, Graph, Nodes, Relationships, Result
from interloom.schema import MEMBERSHIPS

if TYPE_CHECKING:
    from interloom.api.study import Study

_MEMBERS = {"Pathway": "membership", "Disease": "association", "Drug": "target"}


@command("load pathways")
def load_pathways(
    study: "Study",
    files: Sequence[Source],
    *,
    ontology: Source | None = None,
    evidence: str | None = None,
    hierarchy: Source | None = None,
    set_names: Source | None = None,
    **options: Unpack[SetOptions],
) -> Result:
    """Load pathways, GO terms or complexes with their genes, and with their hierarchy and topology if they have one.

    Args:
        files: GMT, a table of set and gene, a Reactome mapping, GAF, SIF, KGML, GPML, BioPAX, or a folder of pathways.
            The files of the next options may simply be listed too.
        ontology: An OBO file over which to propagate a GAF file.
        evidence: GAF and Reactome: "experimental", "curated", or codes such as IDA,IMP.
        hierarchy: A table of parent and child, such as ReactomePathwaysRelation.txt.
        set_names: A table of id and name, such as ReactomePathways.txt, for pathways that only the hierarchy has.

    Examples:
        interloom load pathways ReactomePathways.gmt ReactomePathwaysRelation.txt --name reactome
        interloom load pathways goa_human.gaf.gz go-basic.obo --evidence experimental --name go
    """
    more = {"ontology": ontology, "evidence": evidence, "hierarchy": hierarchy, "set_names": set_names}
    return _load(study, "Pathway", files, options, more)


@command("load diseases")
def load_diseases(
    study: "Study",
    files: Sequence[Source],
    *,
    max_pvalue: Annotated[float, Option(least=0, most=1)] | None = None,
    intergenic: Literal["nearest", "both", "none"] | None = None,
    exclude_mhc: bool = False,
    **options: Unpack[SetOptions],
) -> Result:
    """Load diseases with their genes.

    Args:
        files: DisGeNET, Open Targets, the GWAS Catalog, GMT, any table of disease and gene, or one disease's gene list.
        max_pvalue: GWAS: the threshold; genome-wide significance, 5e-8, by default.
        intergenic: GWAS: which genes a variant between two counts for; the nearest by default.
        exclude_mhc: GWAS: leave out variants in the MHC.

    Examples:
        interloom load diseases diseases.gmt --name diamond70
        interloom load diseases curated_gene_disease_associations.tsv.gz --min-score 0.3 --name disgenet
    """
    more = {"max_pvalue": max_pvalue, "intergenic": intergenic, "exclude_mhc": exclude_mhc}
    return _load(study, "Disease", files, options, more)


@command("load drugs")
def load_drugs(study: "Study", files: Sequence[Source], **options: Unpack[SetOptions]) -> Result:
    """Load drugs with their targets.

    Args:
        files: A table of drug and target, GMT, or one drug's list of targets.

    Examples:
        interloom load drugs drug_targets.tsv --name drugbank
    """
    return _load(study, "Drug", files, options, {})


def _load(study: "Study", label: str, files: Sequence[Source], options: SetOptions, more: dict[str, Any]) -> Result:
    import numpy as np
    import pandas as pd

    from interloom.api.genes.joining import join
    from interloom.loaders.several import read_collection
    from interloom.store.topologies import topology_graph

    kind, member = label.lower(), _MEMBERS[label]
    name = study.claim(stem(files[0], f"{kind}s"))
    with progress(f"Reading {kind}s"):
        read = read_collection(files, name, kind=kind, **more, **for_reader(options))
    joined = join(study, read.members["gene"], read.taxon, **for_join(options))
    mapped = read.members.assign(gene=pd.array(joined.genes, dtype=str)).dropna(subset="gene")
    found = replace(read, members=mapped).simplified()
    losses = {
        f"{member}s of a gene that has no single ortholog": len(read.members) - len(mapped),
        f"{member}s repeated under another id of the gene": len(mapped) - len(found.members),
    }
    dropped = read.dropped | {reason: count for reason, count in losses.items() if count}
    stats = {f"{kind}s": len(found.sets), "genes": found.members["gene"].nunique(), f"{member}s": len(found.members)}
    lines = [
        f"Loaded {counted(len(found.sets), kind)} with {counted(stats['genes'], 'gene')} "
        f"in {counted(len(found.members), member if label != 'Drug' else 'pair')}."
    ]

    membership, own = MEMBERSHIPS[label], End(label)
    ends, sides = ((GENE, own), ("start", "end")) if membership.from_gene else ((own, GENE), ("end", "start"))
    rows = found.members.rename(columns=dict(zip(("gene", "set"), sides, strict=True)))
    graph = Graph(
        joined.rows,
        nodes=[Nodes(label, found.sets.assign(collection=name))],
        relationships=[Relationships(membership.type, *ends, rows)],
    )
    if found.hierarchy is not None:
        relations = found.hierarchy.rename(columns={"child": "start", "parent": "end"})
        graph.relationships.append(Relationships("CHILD_OF", own, own, relations))
    if found.topology and label == "Pathway":
        gene_of = dict(zip(read.members["gene"].tolist(), joined.genes, strict=True))
        entities, links = topology_graph(found.topology, lambda ids: np.array([gene_of[each] for each in ids], object))
        graph.nodes.append(entities)
        graph.relationships += links
        stats |= {"entities": len(found.topology.nodes), "links": len(found.topology.edges)}
        lines.append(f"Their graphs have {counted(stats['entities'], 'node')} and {counted(stats['links'], 'edge')}.")
    elif found.topology:
        lines.append('Only the genes are kept; "load pathways" keeps the graphs too.')
    lines += [*left_out(dropped), *found.notes, *joined.notes]
    table = pd.DataFrame([{"collection": name, **stats}])
    return Result(table, lines, joined.warnings, stats | {"left_out": dropped} | joined.stats, graph=graph)
