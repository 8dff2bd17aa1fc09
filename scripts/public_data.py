"""The public networks, diseases and gene sets on which ``fusion`` is fitted and measured, all by NCBI Gene id."""

import gzip
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from interloom.analytics.disease.leaks import without_leaks
from interloom.model.genesets import GeneSets
from interloom.model.network import Network

Diseases = dict[str, set[str]]


class PublicData:
    """Readers for the files in a folder laid out as ``INTERLOOM_DATA`` is."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def _table(self, path: str, sep: str = "\t", **options: object) -> pd.DataFrame:
        return pd.read_csv(self.folder / path, sep=sep, dtype=str, **options)

    def _rows(self, path: str) -> list[list[str]]:
        with (gzip.open if path.endswith(".gz") else open)(self.folder / path, "rt", encoding="utf-8") as lines:
            return [line.rstrip("\n").split("\t") for line in lines if not line.startswith("#")]

    @cached_property
    def _hgnc(self) -> pd.DataFrame:
        columns = ["symbol", "entrez_id", "ensembl_gene_id", "gene_group"]
        return self._table("identifiers/hgnc_complete_set.txt.gz", usecols=columns).dropna(subset="entrez_id")

    @cached_property
    def _entrez(self) -> dict[str, str]:
        names = self._hgnc.melt("entrez_id", ["symbol", "ensembl_gene_id"]).dropna()
        return dict(zip(names["value"].str.upper(), names["entrez_id"], strict=True))

    def network(self, name: str) -> Network:
        weight = None
        if name == "menche":
            rows = self._table("interactomes/menche2015_DataS1_interactome.tsv.gz", comment="#", header=None)
        elif name == "biosnap":
            rows = self._table("interactomes/biosnap_pathways_network.csv.gz", ",")
        elif name == "string":
            rows = self._table("interactomes/string12_human_entrez.tsv.gz")
            weight = rows["combined_score"].astype(float) / 1000
        elif name == "irefindex":
            rows = self._table("interactomes/irefindex14_miscore_costs.tsv.gz")
            weight = 1 - rows["cost"].astype(float)
        else:
            files = {"biogrid": "biogrid2024_human_symbols", "huri": "huri_luck2020_table9"}
            rows = self._table(f"interactomes/{files[name]}.tsv.gz")
        ends = rows.iloc[:, :2].to_numpy()
        return Network.from_pairs(([self._entrez.get(gene, gene) for gene in pair] for pair in ends), weight)

    @cached_property
    def collections(self) -> dict[str, GeneSets]:
        """Reactome, WikiPathways, GO (whole and by domain) and HGNC gene families, without disease-named sets."""
        hierarchy = self._table("pathways/ReactomePathwaysRelation.txt.gz", header=None)
        diseased = {"R-HSA-1643685"}
        while below := set(hierarchy[1][hierarchy[0].isin(diseased)]) - diseased:
            diseased |= below
        reactome, wiki = "ReactomePathways.gmt.gz", "wikipathways-20201010-gmt-Homo_sapiens.gmt.gz"
        go = self._table("pathways/GO_annotations-9606-direct-expev.tsv.gz").set_index("go_name")
        families = self._hgnc.assign(family=self._hgnc["gene_group"].str.split("|")).explode("family")
        found = {
            "reactome": {
                name: [self._entrez.get(gene.upper(), gene) for gene in genes]
                for name, key, *genes in self._rows(f"pathways/{reactome}")
                if key not in diseased
            },
            "wikipathways": {name: genes for name, _, *genes in self._rows(f"pathways/{wiki}")},
            "families": families.groupby("family")["entrez_id"].agg(list),
            "go": go["gene_ids"].str.split("|"),
            **{domain: terms["gene_ids"].str.split("|") for domain, terms in go.groupby("go_domain")},
        }
        return {key: without_leaks(GeneSets.from_dict(dict(sets))) for key, sets in found.items()}

    def diseases(self, source: str) -> Diseases:
        if source == "diamond":
            rows = [row[0].rsplit(maxsplit=1) for row in self._rows("diseases/diamond2015_seeds_70.tsv")]
            found = {name: genes.split("/") for name, genes in rows}
        elif source == "menche":
            rows = self._rows("diseases/menche2015_DataS2_disease_genes.tsv")
            found = {row[0]: ";".join(row[4:]).split(";") for row in rows}
        elif source == "guney":
            found = {name: genes for _, name, *genes in self._rows("diseases/guney2016_disease_genes.tsv.gz")}
        elif source == "biosnap":
            table = self._table("diseases/biosnap_pathways_associations.csv", ",").set_index("Disease Name")
            found = table["Associated Gene IDs"].str.split(", ")
        else:
            table = self._table("diseases/disgenet3_curated_gene_disease_associations.txt.gz")
            found = table.groupby("diseaseName")["geneId"].agg(list)
        return {name.strip().lower(): set(genes) - {""} for name, genes in sorted(found.items())}


def sizeable(network: Network, diseases: Diseases, least: int = 25) -> Diseases:
    """The diseases with at least that many genes in the network."""
    return {name: genes for name, genes in diseases.items() if len(positions(network, genes)) >= least}


def positions(network: Network, genes: set[str]) -> np.ndarray:
    """Where the genes that the network has are in it."""
    found = network.positions(sorted(genes))
    return found[found >= 0]
