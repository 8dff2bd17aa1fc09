import pytest

from interloom.model.errors import InputError, NotFoundError, ProtectedError

STUDY = """
[[step]]
command = "load network"
file = "ppi.tsv"
name = "ppi"

[[step]]
command = "load diseases"
file = "diseases.tsv"
name = "diseases"

[[step]]
command = "module"
disease = "gout"
method = "degree"
evidence = false
size = 2
name = "gout"
output = "gout.csv"
"""


@pytest.fixture
def study(tmp_path):
    (tmp_path / "ppi.tsv").write_text("A\tB\nB\tC\nC\tD\nD\tE\nE\tC\n")
    (tmp_path / "diseases.tsv").write_text("disease\tgene\ngout\tA\ngout\tB\n")
    (tmp_path / "study.toml").write_text(STUDY)
    return tmp_path / "study.toml"


def statuses(result):
    return result.table["status"].tolist()


def test_only_what_changed_is_redone(db, study):
    assert statuses(db.batch(study)) == ["done"] * 3
    assert study.with_name("gout.csv").read_text().startswith("module,rank,gene")
    assert statuses(db.batch(study)) == ["unchanged"] * 3
    study.write_text(STUDY.replace("size = 2", "size = 3"))
    assert statuses(db.batch(study)) == ["unchanged", "unchanged", "done"]
    study.with_name("diseases.tsv").write_text("disease\tgene\ngout\tA\ngout\tE\n")
    assert statuses(db.batch(study)) == ["unchanged", "done", "done"]
    assert set(db.ls().table["status"]) == {"fresh"}


def test_every_mistake_is_named_before_anything_runs(db, study):
    study.write_text(STUDY.replace("diseases.tsv", "absent.tsv").replace("size", "sise") + '[[step]]\ncommand = "lod"')
    with pytest.raises(InputError) as caught:
        db.batch(study)
    for part in ("step 2", "no such file", "step 3", 'Did you mean "size"', "step 4"):
        assert part in str(caught.value)
    assert db.ls().table.empty


def test_it_resumes_after_a_failure(db, study):
    study.write_text(STUDY.replace('disease = "gout"', 'disease = "flu"'))
    with pytest.raises(NotFoundError, match="step 3"):
        db.batch(study)
    study.write_text(STUDY)
    assert statuses(db.batch(study)) == ["unchanged", "unchanged", "done"]


def test_a_changed_step_does_not_delete_a_users_notes(db, study):
    db.batch(study)
    db.query("MATCH (d:Disease) SET d.note = 'mine'", write=True)
    study.with_name("diseases.tsv").write_text("disease\tgene\ngout\tA\n")
    with pytest.raises(ProtectedError, match='"note" on 1 Disease node'):
        db.batch(study)
    assert statuses(db.batch(study, force=True)) == ["unchanged", "done", "done"]
