import pandas as pd
import pytest

from interloom.analytics.simulate import simulate_study
from interloom.model.network import Network


@pytest.fixture(scope="package")
def study():
    return simulate_study(genes=600, diseases=3, module_size=36)


@pytest.fixture(scope="package")
def seed_sets(study):
    return [study.network.positions(genes) for genes in study.known.genes_of.values()]


@pytest.fixture(scope="package")
def menche(data):
    rows = pd.read_csv(data / "interactomes/menche2015_DataS1_interactome.tsv.gz", sep="\t", comment="#", header=None)
    return Network.from_pairs(zip(rows[0], rows[1], strict=True))


@pytest.fixture(scope="package")
def diseases(data, menche):
    """The 70 diseases of the DIAMOnD paper, as positions in Menche's network."""
    lines = (data / "diseases/diamond2015_seeds_70.tsv").read_text().splitlines()
    rows = [line.rsplit(maxsplit=1) for line in lines if "/" in line]
    return {name.strip(): menche.positions(genes.split("/")) for name, genes in rows}
