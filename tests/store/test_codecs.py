"""Whatever the store writes, it reads back."""

import numpy as np
import pytest

from xmlsift.documents.parser import Parser
from xmlsift.documents.settings import ReadSettings
from xmlsift.errors import DamagedIndexError
from xmlsift.store.columns import Blocks, BlockWriter, offsets_of, string_arrays
from xmlsift.store.files import ArrayFile, Compressed, write_file
from xmlsift.store.kernels.lists import read_lists, write_lists
from xmlsift.store.kernels.pages import region_of
from xmlsift.store.kernels.strings import Strings
from xmlsift.store.kernels.tables import Table, pack_table
from xmlsift.text.analysis import Vocabulary

seeds = pytest.mark.parametrize("seed", range(20))


def stored(folder, arrays):
    return ArrayFile(folder, write_file(folder, "segment", arrays, {"fact": "é"}))


def table_of(rows):
    return region_of(pack_table(rows))


@seeds
def test_tables_keep_columns_of_any_width(seed):
    rng = np.random.default_rng(seed)
    widths = rng.choice([0, 1, 7, 8, 31, 32, 33, 47], rng.integers(1, 17))
    rows = rng.integers(0, 1 << widths, (seed * 17, len(widths))) * rng.choice([-1, 1], len(widths))
    table = Table(table_of(rows))
    assert [table.row(row) for row in range(table.count)] == rows.tolist()
    assert [table.column(column).tolist() for column in range(len(widths))] == rows.T.tolist()
    with pytest.raises(DamagedIndexError):
        table.row(len(rows))


@pytest.mark.parametrize("value", [-(1 << 47), 1 << 47])
def test_tables_refuse_what_they_cannot_hold(value):
    with pytest.raises(OverflowError):
        pack_table(np.array([[value]]))


@seeds
@pytest.mark.parametrize("differences", [False, True])
def test_lists_keep_each_owners_values_in_order(seed, differences):
    rng = np.random.default_rng(seed)
    edges = [(1 << bits) - less for bits in (0, 7, 14, 21, 28) for less in (0, 1)] + [2**32 - 1]
    owners, values = rng.integers(0, 9, seed * 5, np.uint32), rng.choice(edges, seed * 5).astype(np.uint32)
    data, sizes = write_lists(owners, values, 10, differences)
    starts = offsets_of(sizes)
    found, counts = read_lists(region_of(data), starts[:-1], starts[1:], differences)
    assert found.tolist() == values[np.argsort(owners, kind="stable")].tolist()
    assert counts.tolist() == np.bincount(owners, minlength=10).tolist()


def test_a_list_outside_its_data_is_damage():
    with pytest.raises(DamagedIndexError):
        read_lists(region_of(bytes(4)), np.array([2]), np.array([5]), False)


def test_only_the_pages_that_are_read_are_verified(tmp_path):
    ref = write_file(tmp_path, "segment", {"data": bytes(20_000)}, {})
    with open(tmp_path / ref.name, "r+b") as file:
        file.seek(9_000)
        file.write(b"x")
    region = ArrayFile(tmp_path, ref).region("data")
    assert not region.read(0, 8192).any() and not region.read(12_288, 20_000).any()
    with pytest.raises(DamagedIndexError, match="checksum"):
        region.read(8191, 8193)


@pytest.mark.parametrize("wrap", [np.asarray, Compressed])
def test_files_keep_type_shape_and_values(tmp_path, wrap):
    rng = np.random.default_rng(0)
    arrays = {
        f"{dtype}{shape}": rng.integers(0, 250, shape).astype(dtype).T
        for dtype in ("u1", "i4", "u8", "f4")
        for shape in (0, 1, 13, (3, 5), (0, 2))
    }
    file = stored(tmp_path, {name: wrap(array) for name, array in arrays.items()})
    file.verify()
    assert (list(file), file.facts) == (list(arrays), {"fact": "é"})
    for name, array in arrays.items():
        np.testing.assert_array_equal(file[name], array, strict=True)


@pytest.mark.parametrize("strings", [[], [""], ["a", "", "日本\n", "caf\udce9"], ["x" * 255], ["y" * 70_000, "z"]])
def test_strings_keep_any_text_or_file_name(tmp_path, strings):
    column = Strings(stored(tmp_path, string_arrays("s", strings)), "s")
    assert column.all() == [column[row] for row in range(len(strings))] == strings


@seeds
def test_blocks_give_back_each_piece_in_any_order(tmp_path, seed):
    rng = np.random.default_rng(seed)
    pieces, writer = [rng.bytes(size) for size in rng.choice([0, 1, 63, 64, 65, 500], seed)], BlockWriter(64)
    for piece in pieces:
        writer.add(piece)
    blocks, starts = Blocks(stored(tmp_path, writer.arrays("b")), "b"), offsets_of(list(map(len, pieces)))
    order = rng.permutation(len(pieces))
    assert [blocks.read(starts[at], starts[at + 1]) for at in order] == [pieces[at] for at in order]


def test_a_table_refuses_a_seventeenth_column():
    with pytest.raises(ValueError, match="16 columns"):
        pack_table(np.ones((2, 17), np.int64))


def test_a_view_of_a_buffer_outlives_its_growth():
    vocabulary, parser = Vocabulary(), Parser(ReadSettings())
    vocabulary.analyze(parser.parse(b"<p>quince</p>"))
    view = memoryview(vocabulary._tokenizer.words.keys)
    vocabulary.analyze(parser.parse(b"<p>%b</p>" % b" ".join(b"w%d" % number for number in range(100_000))))
    assert bytes(view)[1:] == b"quince\n"
