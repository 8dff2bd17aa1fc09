import pandas as pd
from defusedxml import ElementTree

HOSTILE = "</script><img src=x onerror=alert(1)>"


def downloaded(page, item):
    page.get_by_text("Download", exact=True).click()
    with page.expect_download() as download:
        page.get_by_role("button", name=item).click()
    return download.value.path()


def drawn(page):
    page.locator(".network .gene").first.wait_for()
    return page.locator('.network .gene[display="inline"]').count()


def test_from_pasted_genes_to_a_downloaded_module(loaded, simulated, service, page):
    seeds = list(simulated.known.genes_of["simulated disease 1"])
    page.goto(service.link)
    page.get_by_role("link", name="Find a module").first.click()
    assert "token" not in page.url
    page.get_by_role("button", name="Paste genes").click()
    page.get_by_label("Genes", exact=True).fill(", ".join(seeds) + "\nNOSUCHGENE")
    page.get_by_label("Genes to add").fill("20")
    page.get_by_role("button", name="Find the module").click()
    assert drawn(page) == len(seeds) + 20
    assert "These seeds form a module" in page.locator(".evidence").inner_text()
    assert "NOSUCHGENE" in page.locator(".notice").inner_text()
    assert len(loaded.ls().table) == 2

    page.get_by_label("Name", exact=True).fill("pasted")
    page.get_by_role("button", name="Save").click()
    page.wait_for_url("**/#/module?run=pasted")
    page.get_by_role("heading", name="Methods").wait_for()
    page.locator(".evidence img").wait_for()
    stored = loaded.result("pasted").table
    assert set(pd.read_csv(downloaded(page, "Table (TSV)"), sep="\t")["gene"]) == set(stored["gene"])
    assert downloaded(page, "Network figure (PNG)").read_bytes().startswith(b"\x89PNG")
    page.locator("input[type=range]").fill("5")
    figure = ElementTree.parse(downloaded(page, "Network figure (SVG)")).getroot()
    assert drawn(page) == len(figure.findall(".//*[@data-gene]")) == len(seeds) + 5
    assert {"seed", "added"} <= set(figure.itertext())

    first = stored["gene"][stored["rank"] == 1].item()
    mark = page.locator(f'[data-gene="{first}"]')
    mark.click()
    assert "of the pull" in page.locator(".details").inner_text()
    assert first in page.locator("tr.picked").inner_text()
    mark.hover()
    before = mark.get_attribute("transform")
    page.mouse.down()
    page.mouse.move(300, 300, steps=3)
    with page.expect_response("**/api/positions?*"):
        page.mouse.up()
    page.reload()
    assert mark.get_attribute("transform") != before
    loaded.drop("pasted")
    assert loaded.store.rows("MATCH (t:Table {run: 'pasted'}) RETURN count(t)") == [[0]]


def test_a_report_opens_from_disk_with_no_network_and_names_stay_text(db, simulated, page, tmp_path):
    network, seeds = simulated.network, list(simulated.known.genes_of["simulated disease 2"])
    edges = pd.DataFrame({"a": network.genes[network.source], "b": network.genes[network.target]})
    db.load_network(edges.replace(seeds[0], HOSTILE), name="<b>net")
    db.load_diseases(pd.DataFrame({"disease": HOSTILE + " $x$", "gene": [HOSTILE, *seeds[1:]]}), name="d")
    db.module(disease=HOSTILE + " $x$", size=15, name="m")
    db.report("m", output=(file := tmp_path / "report.html"))
    asked = []
    page.context.set_offline(True)
    page.on("request", lambda request: asked.append(request.url))
    page.goto(file.as_uri())
    assert drawn(page) == len(seeds) + 15
    assert HOSTILE in page.locator("h1").inner_text()
    assert page.locator(".evidence img").evaluate("image => image.naturalWidth") > 500
    assert page.locator("img").count() == 1
    assert len(pd.read_csv(downloaded(page, "Table (TSV)"), sep="\t")) == len(seeds) + 15
    assert [url for url in asked if not url.startswith(("data:", "blob:"))] == [file.as_uri()]

    db.communities("louvain", name="parts")
    db.report("parts", output=file)
    page.goto(file.as_uri())
    page.get_by_role("heading", name="Modules").wait_for()
    assert page.locator(".figure img").evaluate("image => image.naturalWidth") > 500


def test_search_the_other_pages_and_the_console(loaded, service, page):
    page.goto(service.link)
    page.get_by_label("Search genes").fill("DISEASE 2")
    page.get_by_role("button", name="simulated disease 2").click()
    page.get_by_role("link", name="Find its module").wait_for()
    gene = page.locator("td a").first
    name = gene.inner_text()
    gene.click()
    page.get_by_role("heading", name="Partners").wait_for()
    assert page.locator("h1").inner_text() == name

    page.get_by_role("link", name="Cypher").click()
    page.get_by_role("button", name="Run", exact=True).click()
    assert drawn(page) > 10
    page.get_by_role("textbox", name="Cypher").fill("CREATE (n)")
    page.get_by_role("button", name="Run", exact=True).click()
    assert "change the database" in page.locator(".notice.bad").inner_text()
    page.locator("select").select_option("gene_diseases")
    page.get_by_label("gene", exact=True).fill(name)
    page.get_by_role("button", name="Run", exact=True).click()
    assert "simulated disease 2" in page.locator("tbody").inner_text()

    page.goto(service.address + "/docs")
    assert "Grow seed genes" in page.locator(".route", has_text="/commands/module").first.inner_text()
