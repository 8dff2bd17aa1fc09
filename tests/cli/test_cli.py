import io
import json
import subprocess
import sys

import pandas as pd
import pytest

from interloom.cli import COMMANDS

QUICK = ("--method", "diamond", "--no-evidence")


def test_help_imports_nothing_heavy():
    program = (
        "import sys; from interloom.cli import cli; cli(['--help'], standalone_mode=False); "
        "sys.exit(', '.join({'numpy', 'neo4j', 'rich', 'requests', 'fastapi'} & set(sys.modules)) or 0)"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_and_option_has_help(cli, name):
    assert COMMANDS[name].about.split()[0] in cli("unused", *name.split(), "--help").stdout
    assert [each.name for each in COMMANDS[name].parameters if not each.help] == []


def test_reading_creates_no_folder(cli, tmp_path):
    folder = tmp_path / "absent.db"
    assert "Nothing is stored" in cli(folder, "ls").stderr
    assert "absent" in cli(folder, "db", "status").stdout
    assert "no database" in cli(folder, "query", "RETURN 1", code=1).stderr
    assert "load network" in cli(folder, "module", "--disease", "gout", code=1).stderr
    assert "no such file" in cli(folder, "load", "network", tmp_path / "absent.tsv", code=1).stderr
    assert not folder.exists()


def test_the_main_job_on_real_data(menche_db, cli):
    stats = menche_db.info("menche").stats
    assert (stats["genes"], stats["edges"], stats["self_loops"]) == (13460, 138427, 2869)
    words = ["--network", "menche", "--disease", "Lysosomal Storage Diseases", *QUICK, "--size", 200, "--name", "lsd"]
    table = pd.read_csv(io.StringIO(cli(menche_db, "module", *words).stdout), sep="\t", dtype={"gene": str})
    assert list(table)[:8] == ["module", "rank", "gene", "symbol", "seed", "score", "pvalue", "stability"]
    assert table["seed"].value_counts().to_dict() == {False: 200, True: 45}
    cypher = (
        "MATCH (g:Gene)-[r:IN_MODULE]->(:Module {run: 'lsd'}) WHERE NOT r.seed RETURN g.id ORDER BY r.rank LIMIT 10"
    )
    assert cli(menche_db, "query", cypher).stdout.split() == ["g.id", *table["gene"][~table["seed"]][:10]]


def test_mistakes_get_a_short_message(loaded, cli, tmp_path):
    (bad := tmp_path / "ppi.tsv").write_text("a\tb\tweight\nA\tB\t0.5\nB\tC\thigh\nC\tD\t0.1\n")
    for words, code, message in [
        (["module", "--disease", "simulated desease 1"], 1, 'Did you mean "simulated disease 1"'),
        (["module", "--disease", "simulated disease 1", "--size", "0"], 1, "at least 1"),
        (["module"], 1, "--disease, --seeds"),
        (["modlue"], 2, 'Did you mean "module"'),
        (["load", "network", bad], 1, "ppi.tsv, line 3"),
        (["query", "MATCH (n RETURN n"], 1, "line 1, column 10"),
        (["query", "--named", "gene_diseases"], 1, "-p gene="),
        (["drop", "sim", "nothing"], 1, 'No run is named "nothing"'),
        (["ls", "-o", tmp_path / "absent" / "x.tsv"], 1, "there is no folder"),
    ]:
        outcome = cli(loaded, *words, code=code)
        assert message in outcome.stderr
        assert len(outcome.stderr.splitlines()) <= 2 and not outcome.stdout
    assert loaded.ls().table["name"].tolist() == ["sim", "sim_diseases"]


def test_missing_seeds_are_listed_and_a_total_miss_shows_both_sides(loaded, cli):
    found = cli(loaded, "module", "--seeds", "-", *QUICK, stdin="SIM001\nSIM002\nTP53\n")
    assert "lacks 1 seed: TP53" in found.stderr
    missed = cli(loaded, "module", "--seeds", "-", *QUICK, stdin="TP53\nEGFR\n", code=1)
    assert "TP53, EGFR; it has SIM" in missed.stderr


def test_parameters_are_json_but_ids_stay_text(db, cli):
    db.load_network(pd.DataFrame({"a": ["7157", "1"], "b": ["1", "2"]}), name="n")
    cypher = "MATCH (g:Gene {id: $gene})--(h:Gene) WHERE h.id IN $others RETURN h.id AS id, $n + 1 AS n, $word AS word"
    words = ["-p", "gene=7157", "-p", "others=[1, 2]", "-p", "n=2", "-p", "word=a=b", "--format", "json"]
    assert json.loads(cli(db, "query", cypher, *words).stdout) == [{"id": "1", "n": 3, "word": "a=b"}]


def test_a_query_that_pools_networks_is_remarked_on(loaded):
    pooled = "MATCH ()-[r:INTERACTS]->() RETURN count(r)"
    assert not loaded.query(pooled).warnings
    loaded.load_network(pd.DataFrame({"a": ["X"], "b": ["Y"]}), name="second")
    assert "pools second, sim" in loaded.query(pooled).warnings[0]
    assert not loaded.query(pooled.replace("INTERACTS", "INTERACTS {network: 'sim'}")).warnings


def test_a_disease_in_two_collections_must_be_qualified(loaded, simulated, cli):
    loaded.load_diseases(simulated.hidden.members.rename(columns={"set": "disease"}), name="hidden")
    assert '"hidden:simulated disease 1"' in cli(loaded, "module", "--disease", "simulated disease 1", code=1).stderr
    genes = loaded.query(named="disease_genes", parameters={"disease": "Hidden:Simulated Disease 1"}).table["gene"]
    assert genes.tolist() == list(simulated.hidden.genes_of["simulated disease 1"])


def test_the_demo_recovers_planted_genes(db, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    result = db.demo()
    assert result.stats["recovered"] == result.table["planted"].sum() >= result.stats["planted"] / 2
    assert db.demo().stats == result.stats


def test_status_tells_how_to_connect_without_showing_the_password(loaded, cli):
    shown = cli(loaded, "db", "status")
    uri, _, password = loaded.store.connection.address()
    assert f"cypher-shell -a {uri}" in shown.stderr and "Neo4j Desktop" in shown.stderr
    assert password not in shown.stdout + shown.stderr
