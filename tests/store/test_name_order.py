"""Ids stay in order, and clashes are found, when only the new ones are sorted."""

import random

import pytest

import xmlsift


@pytest.mark.parametrize("seed", range(3))
def test_ids_are_those_of_a_fresh_index_after_every_update(tmp_path, seed):
    rng, files = random.Random(seed), tmp_path / "files"
    for turn in range(8):
        for _ in range(rng.choice([1, 12])):
            path = files / rng.choice("abc") / f"{''.join(rng.choices('xyZé茶', k=2))}.xml"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(f"<p>tea {turn} {'leaf ' * 40}</p>", encoding="utf-8")
        if turn % 2 and len(present := sorted(files.glob("*/*"))) > 1:
            rng.choice(present).unlink()
        for name in ("updated", f"fresh-{turn}"):
            xmlsift.build([files], tmp_path / name, workers=1, phrases=False)
        updated, fresh = (xmlsift.Index.open(tmp_path / name) for name in ("updated", f"fresh-{turn}"))
        assert list(updated) == sorted(set(updated))
        assert {doc: updated.file(doc) for doc in updated} == {doc: fresh.file(doc) for doc in fresh}
