"""Regenerate the pinned list of a Neo4j version's jars. Needs Maven.

python scripts/pin_neo4j.py 2026.08.1 interloom/server
python scripts/pin_neo4j.py 5.26.30 tests
"""

import argparse
import hashlib
import re
import subprocess
import tempfile
from pathlib import Path

POM = """<project><modelVersion>4.0.0</modelVersion>
<groupId>interloom</groupId><artifactId>pins</artifactId><version>0</version>
<dependencies><dependency>
<groupId>org.neo4j</groupId><artifactId>neo4j</artifactId><version>{version}</version>
</dependency></dependencies></project>"""

# group:artifact:jar[:classifier]:version:scope:path, sometimes followed by a module name
LINE = re.compile(r"^ +([^:]+):([^:]+):jar:(?:([^:]+):)?([^:]+):(?:compile|runtime):(.+?\.jar)", re.MULTILINE)


def pins(version: str) -> list[str]:
    """One line a jar, in class path order."""
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "pom.xml").write_text(POM.format(version=version))
        options = ["-DincludeScope=runtime", "-DoutputAbsoluteArtifactFilename", "-DoutputFile=list.txt"]
        subprocess.run(["mvn", "-B", "-q", "--strict-checksums", "dependency:list", *options], cwd=scratch, check=True)
        listing = Path(scratch, "list.txt").read_text()
    return [
        f"{hashlib.sha256(Path(path).read_bytes()).hexdigest()} {group} {artifact} {release} {classifier}".strip()
        for group, artifact, classifier, release, path in LINE.findall(listing)
    ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("version")
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    header = "# SHA-256, group, artifact, version, classifier. Written by scripts/pin_neo4j.py."
    lines = pins(arguments.version)
    (arguments.folder / f"neo4j-{arguments.version}.pins").write_text("\n".join([header, *lines]) + "\n")
    print(f"Pinned {len(lines)} jars")
