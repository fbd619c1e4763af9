"""A run saved as people save it gives the same bits, and a damaged one names its line."""

import io

import numpy as np
import pytest

from nnbitgen import networks
from nnbitgen.distinguisher import distinguish, read_bits

NETWORK = networks.maximal(10)
STATES = NETWORK.run(NETWORK.start(1), 100)
ROWS = np.column_stack([STATES[:-1], STATES[1:, 0]])


def lines(table, between=","):
    return [between.join(map(str, row)) for row in table]


def text(rows, encoding="utf-8"):
    return "\r\n".join([*rows, ""]).encode(encoding)


def names(table, pattern, first=0):
    return ",".join(pattern.format(first + i) for i in range(table.shape[1]))


def indexed(table, pattern="{},", first=0, between=","):
    return [pattern.format(i) + line for i, line in enumerate(lines(table, between), first)]


def npy(array):
    np.save(file := io.BytesIO(), array)
    return file.getvalue()


def read(data, n=10, **options):
    return read_bits(io.BytesIO(data), n, **options)


SAVED = {
    "header": lambda t: text([names(t, "x{}"), *lines(t)]),
    "header of subscripts": lambda t: text([names(t, "x[{}]"), *lines(t)]),
    "title": lambda t: text(["Run 1", "2026-03-01", "", names(t, "neuron {}"), *lines(t)]),
    "title in cp1252": lambda t: text([",États,,", names(t, "x{}"), *lines(t)], "cp1252"),
    "pandas": lambda t: text(["," + names(t, "{}"), *indexed(t)]),
    "pandas, no index": lambda t: text([names(t, "{}"), *lines(t)]),
    "pandas, no header": lambda t: text(indexed(t, first=100)),
    "pandas, labelled": lambda t: text(["," + names(t, "{}"), *indexed(t, "t{},")]),
    "R": lambda t: text(['"",' + names(t, '"V{}"', 1), *indexed(t, '"{}",', 1)]),
    "named index": lambda t: text(["tick state", *indexed(t, "{:3} ", 1, between="")]),
    "signs": lambda t: text(lines(2 * t - 1)),
    "signed floats": lambda t: text(" ".join(f"{x:+.3e}" for x in row) for row in 2 * t - 1),
    "PowerShell": lambda t: text(lines(t), "utf-16"),
    "big-endian UTF-16": lambda t: b"\xfe\xff" + text(lines(t), "utf-16-be"),
    "npy": npy,
    "npy of signs": lambda t: npy(np.asfortranarray(2.0 * t - 1)),
}


@pytest.mark.parametrize("saved", SAVED)
def test_ordinary_files_give_the_clean_bits(saved):
    np.testing.assert_array_equal(read(SAVED[saved](STATES)), STATES.ravel())
    np.testing.assert_array_equal(read(SAVED[saved](ROWS)), ROWS)


def test_the_clean_file_is_a_network():
    assert distinguish(read(text(lines(STATES))), 10).is_network is True


DAMAGE = {
    "a cell dropped": lambda line: line[2:],
    "a cell added": lambda line: line + ",1",
    "the first cell blank": lambda line: line[1:],
    "a middle cell blank": lambda line: line[:4] + line[5:],
    "the last cell blank": lambda line: line[:-1],
    "a spreadsheet's error": lambda line: "#N/A" + line[1:],
    "a missing value": lambda line: "nan" + line[1:],
    "a typing error": lambda line: line[:-1] + "l",
}


@pytest.mark.parametrize("table", [STATES, ROWS], ids=["states", "rows"])
@pytest.mark.parametrize("number", [1, 40, -1])
@pytest.mark.parametrize("damage", DAMAGE)
def test_damage_names_its_line(table, number, damage):
    rows = lines(table)
    number %= len(rows) + 1
    rows[number - 1] = DAMAGE[damage](rows[number - 1])
    with pytest.raises(ValueError, match=f"line {number} has"):
        read(text(rows))


def test_a_column_may_have_gaps_between_states_only():
    for cells in lines(STATES, "\n"), lines(STATES, "\n\n"):
        np.testing.assert_array_equal(read("\n\n".join(cells).encode()), STATES.ravel())
    cells = lines(STATES.reshape(-1, 1))
    cells[42] = '""'
    with pytest.raises(ValueError, match="line 43 has no bit"):
        read(text(cells))


@pytest.mark.parametrize("between", ["\n", ", "])
def test_lost_leading_zeros(between):
    with pytest.raises(ValueError, match=r"line \d+ .*leading zeros"):
        read(between.join(str(int(line)) for line in lines(STATES, "")).encode())


@pytest.mark.parametrize("n", [2, 5, 8, 11, 20])
def test_a_width_that_does_not_fit_n(n):
    for data in text(lines(STATES)), text(lines(STATES, "")), npy(STATES):
        with pytest.raises(ValueError, match=f"(line 1 has 10 bits|100, 10).*a state has {n} "):
            read(data, n)
        np.testing.assert_array_equal(read(data, n, rows=False), STATES.ravel())


def test_a_gap_in_the_index_breaks_a_run_but_not_rows():
    states, rows = indexed(STATES), indexed(ROWS)
    del states[50], rows[50]
    with pytest.raises(ValueError, match="index skips at line 51"):
        read(text(states))
    np.testing.assert_array_equal(read(text(rows)), np.delete(ROWS, 50, axis=0))


@pytest.mark.parametrize("shape", [(-1,), (-1, 1), (1, -1)])
def test_a_flat_array_is_a_sequence(shape):
    np.testing.assert_array_equal(read(npy(STATES.reshape(shape) == 1)), STATES.ravel())


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (npy(STATES)[:-7], {}, "cannot be read"),
        (npy(STATES)[:20], {}, "cannot be read"),
        (npy(STATES.astype(object)), {}, "cannot be read"),
        (npy([[0, 1], [1, -1]]), {}, r"array\[1, 1\] is -1"),
        (npy(STATES), {"rows": True}, r"a row has n \+ 1 = 11"),
    ],
    ids=["cut short", "header cut short", "pickled", "0 and -1", "not rows"],
)
def test_bad_arrays(data, options, message):
    with pytest.raises(ValueError, match=message):
        read(data, **options)
