"""The explorer on Menche: drawing, searching, and many clients beside a load."""

import statistics
import time
from concurrent.futures import ThreadPoolExecutor

from benchmarks.harness import DATA, SOURCES, Bench, Timing
from tests.browsing import Service, chromium, serving

_TYPED = ("t", "tp", "tp5", "lyso", "diab", "signal", "2629", "egfr", "zzz", "cycle")


def bench_explorer(bench: Bench) -> None:
    bench.db.load_genes(DATA / "identifiers/hgnc_complete_set.txt.gz", name="hgnc")
    bench.load("menche", "diamond70")
    bench.db.load_pathways(DATA / "pathways/ReactomePathways.gmt.gz", name="reactome")
    methods = ("fusion", "diamond", "rwr", "heat")
    for method in methods:
        bench.db.module(disease="lysosomal storage diseases", method=method, size=255, name=method)
    bench.db.module(disease="asthma", name="newest")  # the service reads this one ahead, and it is not timed
    with serving(bench.db) as service:
        time.sleep(3)  # a person follows the link
        with chromium() as browser:
            page = browser.new_page(viewport={"width": 1400, "height": 1000})
            page.goto(service.link)
            page.get_by_role("heading", name="Analyses").wait_for()
            times = []
            for method in methods:
                page.goto("about:blank")
                started = time.perf_counter()
                page.goto(f"{service.address}/#/module?run={method}")
                page.locator(".network .gene").nth(299).wait_for()
                times.append(time.perf_counter() - started)
                page.locator(".evidence img").wait_for()
        bench.row("A stored 300-gene module drawn in Chromium, the service's first", Timing(times[0]), target="1 s")
        bench.row("Three further modules, each for the first time", Timing(statistics.median(times[1:])), target="1 s")
        service.get("/api/search", params={"q": "warm"})
        times = [bench.time(lambda q=q: service.get("/api/search", params={"q": q})).seconds for q in _TYPED]
        bench.row("Search, median of 10", Timing(statistics.median(times)), target="100 ms")
        bench.row("Search, slowest of 10", Timing(max(times)), target="100 ms")
        _crowd(bench, service.link)


def _crowd(bench: Bench, link: str) -> None:
    paths = [
        "/api/overview",
        "/api/search?q=lyso",
        "/api/module?run=fusion",
        "/api/gene?id=2629",
        "/api/run?name=menche",
    ]

    def browse(client: int) -> list[tuple[int, float]]:
        answers = []
        with Service(link) as service:
            while not load.done() and len(answers) < 500:
                timing = bench.time(lambda: service.get(paths[(client + len(answers)) % len(paths)]).status_code)
                answers.append((timing.value, timing.seconds))
                time.sleep(0.2)
        return answers

    with ThreadPoolExecutor(21) as pool:
        load = pool.submit(bench.cli, "load", "network", DATA / SOURCES["string"][1], "--name", "string")
        answers = [answer for client in pool.map(browse, range(20)) for answer in client]
    times = [seconds for _, seconds in answers]
    bench.figure(
        f"20 clients made {len(answers):,} requests during a {load.result().seconds:.0f} s load from the command line: "
        f"{sum(status != 200 for status, _ in answers)} errors, median {statistics.median(times):.2f} s, "
        f"slowest {max(times):.1f} s."
    )
