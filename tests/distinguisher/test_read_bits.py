import io
import json

import numpy as np
import pytest

from nnbitgen.distinguisher import read_bits

ROWS = [[0, 1, 1], [1, 0, 0], [0, 0, 1]]
FLAT = [0, 1, 1, 1, 0, 0, 0, 0, 1]


def read(text, n=2, **options):
    data = text.encode() if isinstance(text, str) else text
    return read_bits(io.BytesIO(data), n, **options).tolist()


@pytest.mark.parametrize(
    "text",
    [
        "011\n100\n001",
        "\ufeff011\r\n100\r\n001\r\n",
        "011\r100\r001\r",
        "\n0 1 1 \n\n1\t0\t0\n 0\xa00  1\n\n",
        "0,1,1,\n1, 0, 0\n,,\n0,0,1\n",
        '"0";"1";"1"\n"1";"0";"0"\n"0";"0";"1"\n',
        "# state, next\n01 1  # first\n10 0\n00 1\n",
        "0.0,1E+00,1.00\n1.,0E+00,-0.0\nFalse,FALSE,true\n",
        str(np.array(ROWS)),
    ],
)
def test_rows_however_they_are_typed(text):
    assert read(text) == ROWS
    assert read(text, rows=False) == FLAT


@pytest.mark.parametrize(
    "text", ["011100001", "0111\n0000\n1\n", "0111 0000 1", "\n".join("011100001"), str(FLAT)]
)
def test_a_sequence_however_its_lines_break(text):
    assert read(text) == FLAT


def test_a_sequence_of_states_may_end_with_one_more_bit():
    assert read("0111\n0000\n1", 4) == FLAT


def test_uneven_lines_are_a_sequence_only_if_asked():
    assert read("01\n1100\n001", rows=False) == FLAT


def test_a_path_written_by_savetxt(tmp_path):
    path = tmp_path / "bits.txt"
    np.savetxt(path, ROWS, header="three samples")
    assert read_bits(path, 2).tolist() == read_bits(str(path), 2).tolist() == ROWS


@pytest.mark.parametrize("indent", [None, 2])
def test_nested_lists_are_rows(indent):
    assert read(json.dumps(ROWS, indent=indent)) == ROWS


def test_rows_that_are_run_together():
    assert read("011100001", rows=True) == ROWS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no bits"),
        ("# nothing\n\n", "no bits"),
        ("011\n\n10\n001\n", "line 3 has 2 bits, where other lines have 3"),
        ("0,1,1\nx1,x2,y\n", "line 2 has 'x1'"),
        ("x1,x2,y\n", "no bits: it begins with 'x1,x2,y'"),
        ("bits: 011100\n001", "line 1 has 'bits:'"),
        ("NaN\n0\n1\n", "line 1 has 'NaN'"),
        ("0 1\n1 -1\n", "line 2 has -1 and line 1 has 0"),
        ("0.1 1.0", "line 1 has '0.1'"),
        ("0,1,1\n#DIV/0!,0,0\n", "line 2 has '#DIV/0!'"),
        ("[[0, 1, 1], [1, 0", "no closing"),
        ("1.0e+01", r"'1.0e\+01'"),
        ("[0 1 ... 1 0]", r"'\.\.\.'"),
        ("01" * 500 + "2", "line 1 has '2'"),
        ("1,0;0,0;1,0", "decimal commas"),
        ("0,1,1\n1,,0\n", "line 2 has an empty cell"),
        ("011".encode("utf-16-le"), "neither text nor"),
    ],
)
def test_anything_else_is_refused_by_name(text, message):
    with pytest.raises(ValueError, match=message):
        read(text)


def test_rows_of_another_width_are_refused_when_rows_were_asked_for():
    with pytest.raises(ValueError, match="line 1 has 4 bits"):
        read("0110\n1001\n0011\n", rows=True)
