"""The command that shows the main job on a simulated study."""

from typing import TYPE_CHECKING

from interloom.api.command import command
from interloom.model.progress import say
from interloom.model.result import Result

if TYPE_CHECKING:
    from interloom.api.study import Study

FOLDER, REPORT = "interloom-demo.db", "interloom-demo.html"
_CYPHER = (
    "MATCH (g:Gene)-[r:IN_MODULE]->(:Module {run: 'simulated_module'}) WHERE NOT r.seed "
    "RETURN r.rank AS rank, g.id AS gene, r.score AS score ORDER BY rank"
)


@command("demo", local=True)
def demo(study: "Study") -> Result:
    """Find a disease module in a simulated study, and see how many planted genes come back.

    It writes the report ./interloom-demo.html. Unless a database is named, it keeps its own in ./interloom-demo.db.
    """
    from contextlib import nullcontext
    from shlex import quote

    import pandas as pd

    from interloom.analytics.simulate import simulate_study
    from interloom.api.database import Database

    simulated = simulate_study()
    network, disease = simulated.network, simulated.known.sets["id"].iloc[0]
    planted = simulated.hidden.genes_of[disease]
    edges = pd.DataFrame({"gene_a": network.genes[network.source], "gene_b": network.genes[network.target]})
    say("This study is simulated: its genes and diseases are not real.")
    with Database(FOLDER) if study.database.is_default else nullcontext(study.database) as db:
        say(db.load_network(edges, name="simulated_network").summary[0])
        say(
            db.load_diseases(
                simulated.known.members.rename(columns={"set": "disease"}), name="simulated_diseases"
            ).summary[0]
        )
        found = db.module(
            network="simulated_network",
            disease=f"simulated_diseases:{disease}",
            size=len(planted),
            name="simulated_module",
        )
        table = db.query(_CYPHER).table
        table["planted"] = table["gene"].isin(planted)
        db.report("simulated_module", output=REPORT)
        here = f"interloom --db {quote(FOLDER if study.database.is_default else str(db.store.connection))}"
    recovered = int(table["planted"].sum())
    by_chance = len(planted) ** 2 / (network.n_genes - len(simulated.known.genes_of[disease]))
    summary = [
        *found.summary,
        f"Read back with: {_CYPHER}",
        f'{recovered} of the {len(planted)} planted genes held back from "{disease}" came back among the {len(table)} '
        f"added; chance would bring {by_chance:.1f}.",
        f"Open {REPORT} in a browser for the report, or explore with: {here} serve",
    ]
    return Result(table, summary, found.warnings, {"planted": len(planted), "recovered": recovered})
