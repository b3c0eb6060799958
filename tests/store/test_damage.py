"""`search check` reports a flipped byte or a truncated file, and a query gives the right hits or DamagedIndexError."""

import os
import random
import shutil
import traceback
import warnings

import pytest
from index_material import MODELS, exit_status, fork, search, write, write_articles

from xmlsift import DamagedIndexError, Index, XmlsiftError, build
from xmlsift.store.files import ArrayFile
from xmlsift.store.manifest import MANIFEST, read_manifest
from xmlsift.store.snapshot import find_damage

FLIPS_AN_ARRAY = int(os.environ.get("XMLSIFT_FLIPS", 2))
RANDOM_FLIPS = 20 * FLIPS_AN_ARRAY
SEARCHES = [
    *(("zak vak jub", {"model": model}) for model in MODELS),
    ('"zak vak" "jak gak"~3 -jub', {}),
    ("za* vok~ title:zak zakk", {"model": "bm25", "tag": "p,a"}),
    ('="zak vak" /v.k/ "the za?k"~', {}),
    ("zak gok", {"unit": "passage", "max_chars": 200, "per_doc": 1}),
    ("zak gok", {"unit": "fragment", "file": "d*", "expand": True}),
    ("//article[about(.//title, zak)]//sec[about(., vak)]", {}),
]


def read_hits(index, query, options):
    hits = index.search(query, 3, **options)
    return [(hit.to_dict(), hit.xml, hit.explain()) for hit in hits], hits.suggestion, hits.notes


READINGS = [
    *(lambda index, each=each: read_hits(index, *each) for each in SEARCHES),
    lambda index: (index.info(), list(index)),
    lambda index: (index.phrases(n=30), index.complete("zak v")),
    lambda index: [(index.show(doc), index.file(doc)) for doc in ("d1", "sub/d0.xml") if doc in index],
]


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    """Two segments, a deleted document, and a clash of ids."""
    folder = tmp_path_factory.mktemp("damage")
    build(write_articles(folder / "docs", 25), folder / "index", duplicate="both")
    write(folder / "docs/sub/d0.xml", '<article lang="fr"><p>zak vak créée</p></article>')
    (folder / "docs/d2.xml").unlink()
    assert not build(folder / "docs", folder / "index").remined
    return folder / "index"


@pytest.fixture
def index(sound, tmp_path):
    return shutil.copytree(sound, tmp_path / "index")


def damages(index, kind):
    """Damages one file after another, in each of its arrays and at its end, and then restores it."""
    rng = random.Random(0)
    for ref in read_manifest(index).files():
        if not ref.name.endswith(kind):
            continue
        path, extents = index / ref.name, ArrayFile(index, ref)._contents
        good = path.read_bytes()
        for name, (start, size, *_) in [*extents.items(), ("footer", (len(good) - 20, 20))]:
            for _ in range(FLIPS_AN_ARRAY if size else 0):
                at, mask = start + rng.randrange(size), rng.choice([0xFF, 1 << rng.randrange(8)])
                replace(path, good[:at] + bytes([good[at] ^ mask]) + good[at + 1 :])
                yield ref.name, f"{name}[{at - start}] ^ {mask}"
        for size in (0, len(good) // 2, len(good) - 1):
            replace(path, good[:size])
            yield ref.name, f"cut to {size}"
        path.unlink()
        yield ref.name, "deleted"
        replace(path, good)


def replace(path, data):
    path.unlink(missing_ok=True)
    path.write_bytes(data)


def other_errors(action, expected=None):
    try:
        if expected not in (action(), None):
            return ["another answer"]
    except DamagedIndexError:
        pass
    except Exception as error:
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if "xmlsift" in frame.filename]
        return [f"{error!r:.60} in {' > '.join(frame.name for frame in frames)}"]
    return []


def wrong_answers(index, answers):
    pairs = zip(READINGS, answers, strict=True)
    return [
        error for read, answer in pairs for error in other_errors(lambda read=read: read(Index.open(index)), answer)
    ]


def in_child(index, kind, log, errors_of):
    """The log ends with the damage at hand if the child crashes."""

    def run():
        warnings.simplefilter("ignore", RuntimeWarning)
        problems = []
        for name, damage in damages(index, kind):
            log.write_text(f"crashed on {damage}")
            problems += [f"{damage}: {error}" for error in errors_of(name)]
        log.write_text("\n".join(problems))

    status = exit_status(fork(run))
    return status, log.read_text()


@pytest.mark.parametrize("kind", ["segment", "derived", "phrases", "catalog"])
def test_damage_is_found_by_check_and_never_crashes_a_query(index, tmp_path, kind):
    def errors_of(name):
        assert [name in problem for problem in find_damage(index)] == [True]
        return wrong_answers(index, answers)

    answers = [read(Index.open(index)) for read in READINGS]
    assert all(answers)
    assert in_child(index, kind, tmp_path / "log", errors_of) == (0, "")


def test_no_flipped_bit_gives_another_answer(tmp_path):
    """Here the files have many pages, so that most flips are in one that a query does not read."""
    index, rng = tmp_path / "index", random.Random(0)
    build(write_articles(tmp_path / "docs", 1500), index, memory="4M", workers=1)
    answers, refs = [read(Index.open(index)) for read in READINGS], read_manifest(index).files()
    for ref in rng.choices(refs, [ref.size for ref in refs], k=RANDOM_FLIPS):
        path, at = index / ref.name, rng.randrange(ref.size)
        good = path.read_bytes()
        replace(path, good[:at] + bytes([good[at] ^ 1 << rng.randrange(8)]) + good[at + 1 :])
        assert wrong_answers(index, answers) == [], (ref.name, at)
        replace(path, good)


@pytest.mark.parametrize("kind", ["segment", "phrases", "catalog"])
@pytest.mark.parametrize("remine", [False, True])
def test_an_update_never_hides_damage(index, tmp_path, kind, remine):
    def errors_of(name):
        copy = shutil.copytree(index, tmp_path / "copy")
        errors = other_errors(lambda: build([], copy, documents={"new": "zak vak"}, remine=remine, workers=1))
        is_mended = remine and kind == "phrases"
        errors += [] if is_mended or name in "".join(find_damage(copy)) else ["hidden"]
        shutil.rmtree(copy)
        return errors

    assert in_child(index, kind, tmp_path / "log", errors_of) == (0, "")


def test_any_damage_to_the_manifest_is_noticed(index):
    good = (index / MANIFEST).read_bytes()
    for at in [*range(20), *range(20, len(good), 37)]:
        for data in (good[:at], good[:at] + bytes([good[at] ^ 1 << at % 8]) + good[at + 1 :]):
            replace(index / MANIFEST, data)
            with pytest.raises(XmlsiftError, match=r"damaged|in format"):
                Index.open(index)


def test_the_terminal_names_the_damaged_file(index):
    assert search("check", "--index", index).returncode == 0
    path = min(index.glob("*.segment"))
    replace(path, path.read_bytes()[:-1])
    for result in (search("check", "--index", index), search("query", "zak", "--index", index)):
        assert (result.returncode, path.name in result.stderr, "Traceback" in result.stderr) == (
            1,
            True,
            False,
        )
