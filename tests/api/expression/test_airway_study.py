import shutil
from pathlib import Path

STUDY = Path(__file__).parents[3] / "docs/studies/airway.toml"


def test_the_documented_study_names_real_files_and_options(db, data, tmp_path):
    """``benchmarks/expression.py`` runs it in full."""
    (tmp_path / "data").symlink_to(data)
    steps = db.batch(shutil.copy(STUDY, tmp_path), check=True).table
    assert set(steps["status"]) == {"checked"} and {"de", "module", "enrich"} < set(steps["command"])
