"""The nnbitgen command."""

import errno
import io
import json
import os
import subprocess
import sys

import numpy as np
import pytest

import nnbitgen
from nnbitgen.cli import main
from nnbitgen.sources import classes_in

COMMAND = [sys.executable, "-m", "nnbitgen"]
CLASSES = classes_in(nnbitgen)


@pytest.fixture
def command(capsysbinary, monkeypatch):
    def call(line, *paths, data=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        status = main([*line.split(), *map(str, paths)])
        out, err = capsysbinary.readouterr()
        return status, out, err.decode()

    return call


def test_list_names_every_class_and_the_default_first(command):
    _, out, _ = command("list")
    names = [line.split()[0] for line in out.decode().splitlines()[1:] if line[0] != " "]
    assert names[0] == "NeuralBitGen"
    assert sorted(names) == sorted(CLASSES)
    assert len(names) == 6


@pytest.mark.parametrize("name", [*CLASSES, "PCG64"])
def test_show(command, name):
    status, out, _ = command(f"show {name}")
    assert (status, out.decode().splitlines()[0]) == (0, name)
    assert (b"  synapses  " in out) == (name in CLASSES)


def test_show_counts_the_neurons(command):
    assert b"1,184, with 32 visible" in command("show ManyVisible1184")[1]


@pytest.mark.parametrize("count", [0, 1, 13, 65536, 65537, 200_000])
def test_stream_gives_the_raw_words(command, count):
    expected = nnbitgen.NeuralBitGen(7).random_raw(25_000).astype("<u8").tobytes()[:count]
    assert command(f"stream NeuralBitGen --seed 7 --bytes {count}") == (0, expected, "")


def test_stream_takes_a_view(command):
    _, out, _ = command(
        "stream PCG64 --seed 7 --bytes 8 --interleave 2 --streams seeds --half high"
    )
    expected = [np.random.PCG64(seed).random_raw() >> 32 for seed in (7, 8)]
    assert np.frombuffer(out, "<u4").tolist() == expected


def test_stream_filters_standard_input(command):
    assert command("stream - --reverse", data=b"\x01\0\0\0")[:2] == (0, b"\0\0\0\x80")


def test_a_fresh_seed_is_reported(command):
    _, out, err = command("stream NeuralBitGen --bytes 16")
    assert command(f"stream NeuralBitGen --bytes 16 {err.removeprefix('using')}") == (0, out, "")


def test_stream_ends_quietly_on_a_closed_pipe():
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, "stream", "NeuralBitGen", "--seed", "0"], **pipes) as process:
        assert process.stdout.read(8) == (0xFD47EB7C180DAFB2).to_bytes(8, "little")
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 0


class FailingOutput(io.RawIOBase):
    def __init__(self, number):
        self.number = number

    def writable(self):
        return True

    def write(self, data):
        raise OSError(self.number, os.strerror(self.number))


@pytest.mark.parametrize("line", ["list", "show PCG64", "stream PCG64 --seed 1"])
@pytest.mark.parametrize(
    ("platform", "number", "status"),
    [("win32", errno.EINVAL, 0), ("darwin", errno.EINVAL, 2), ("win32", errno.ENOSPC, 2)],
)
def test_a_closed_pipe_is_einval_on_windows(capsys, monkeypatch, line, platform, number, status):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", io.TextIOWrapper(FailingOutput(number)))
        patch.setattr(sys, "platform", platform)
        assert main(line.split()) == status
    assert (os.strerror(number) in capsys.readouterr().err) == bool(status)


@pytest.mark.parametrize("encoding", ["cp1252", "ascii"])
def test_show_escapes_what_the_encoding_lacks(monkeypatch, encoding):
    monkeypatch.setattr(np.random, "Odd", type("Odd", (np.random.PCG64,), {"__doc__": "a ≤ b"}), 0)
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), encoding))
    assert main(["show", "Odd"]) == 0
    assert rb"a \u2264 b" in sys.stdout.buffer.getvalue()


def test_the_null_device_is_no_terminal_even_if_it_says_so(monkeypatch):
    with open(os.devnull, "w") as nowhere, monkeypatch.context() as patch:
        nowhere.isatty = nowhere.buffer.isatty = lambda: True  # as NUL does on Windows
        patch.setattr(sys, "stdout", nowhere)
        assert main(["stream", "NeuralBitGen", "--seed", "1", "--bytes", "8"]) == 0


def test_stream_writes_a_file(command, tmp_path):
    path = tmp_path / "sample.bin"
    path.write_bytes(bytes(100_000))
    line = "stream NeuralBitGen --seed 7 --bytes 70001"
    assert command(f"{line} --output", path) == (0, b"", "")
    assert path.read_bytes() == command(line)[1] == command(f"{line} --output -")[1]
    assert command("stream - --output", path, data=b"1234")[0] == 0
    assert path.read_bytes() == b"1234"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("Nothing --bytes 8", "not a bit generator class"),
        ("SFC64 --bytes 8 --interleave 2 --streams jumped", "no jumped"),
        ("PCG64", "needs --bytes"),
        ("kept.json --bytes 8", "is the source"),
    ],
)
def test_a_refused_stream_leaves_the_file_alone(command, tmp_path, monkeypatch, line, message):
    monkeypatch.chdir(tmp_path)
    nnbitgen.networks.save(nnbitgen.networks.maximal(3), path := tmp_path / "kept.json")
    before = path.read_bytes()
    status, _, err = command(f"stream {line} --output", path)
    assert (status, path.read_bytes()) == (2, before)
    assert message in err


def test_stream_does_not_overwrite_its_standard_input(tmp_path, monkeypatch):
    (path := tmp_path / "words.bin").write_bytes(b"1234")
    with path.open() as file:
        monkeypatch.setattr(sys, "stdin", file)
        assert main(["stream", "-", "--output", str(path)]) == 2
    assert path.read_bytes() == b"1234"


@pytest.mark.parametrize(("count", "said"), [(256, ""), (640, "2.50"), (256_000, "1,000.00")])
def test_stream_goes_round_and_says_how_often(command, tmp_path, count, said):
    network = nnbitgen.networks.maximal(8)
    nnbitgen.networks.save(network, path := tmp_path / "network.json")
    lap = np.packbits(network.run(network.start(1), 256), bitorder="little").tobytes()
    status, out, err = command(f"stream --seed 1 --bytes {count}", path)
    assert (status, out) == (0, (lap * 1000)[:count])
    assert err.endswith(f"read {said} laps of 32 words\n") if said else not err
    assert ("begun to repeat" in err) == (count > 2**16)


def test_stream_takes_a_start(command, tmp_path):
    network = nnbitgen.networks.maximal(8)
    nnbitgen.networks.save(network, path := tmp_path / "network.json")
    expected = np.packbits(network.run([0, 1, 1, 0, 0, 0, 0, 1], 20), bitorder="little").tobytes()
    assert command("stream --bytes 20 --start 01100001", path) == (0, expected, "")


@pytest.mark.skipif(sys.platform == "win32", reason="no pseudo-terminals")
def test_stream_refuses_a_terminal(capsys, monkeypatch):
    leader, follower = os.openpty()
    with open(leader, "rb"), open(follower, "w") as terminal, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", terminal)
        assert main(["stream", "NeuralBitGen", "--seed", "1", "--bytes", "8"]) == 2
    assert "terminal" in capsys.readouterr().err


@pytest.fixture(scope="module")
def states():
    network = nnbitgen.networks.maximal(12)
    return network.run(network.start(1), 200)


@pytest.mark.parametrize(
    ("start", "between", "end"),
    [("", "", "\n"), ("", " ", "\n\n"), ("", ",", "\r\n"), ("\ufeff", ", ", "\r\n\r\n")],
)
def test_distinguish_reads_files_as_people_save_them(
    command, tmp_path, states, start, between, end
):
    path = tmp_path / "bits.txt"
    path.write_bytes((start + end.join(between.join(map(str, row)) for row in states)).encode())
    status, out, _ = command("distinguish -n 12 --json", path)
    assert status == 0
    assert json.loads(out) == nnbitgen.distinguish(states.ravel(), 12).to_dict()
    assert json.loads(out)["is_network"] is True


@pytest.mark.parametrize(("flag", "form"), [("", "rows"), ("--sequence", "sequence")])
def test_distinguish_can_be_told_the_form(command, flag, form):
    _, out, _ = command(f"distinguish - -n 2 --json {flag}", data=b"001\n110\n")
    assert json.loads(out)["form"] == form


def test_distinguish_in_words(command):
    xor = b"000 011 101 110"
    assert command("distinguish - -n 2 --rows", data=xor)[1].startswith(b"Not a network")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("show Nothing", "not a bit generator class"),
        ("stream Nothing", "not a bit generator class"),
        ("stream PCG64 --seed -1", "seed must be at least 0"),
        ("stream PCG64 --bytes -1", "--bytes must be at least 0"),
        ("stream PCG64 --lane 9", "lane must be at most 7"),
        ("stream - --bytes 5", "ended 5 bytes short"),
        ("distinguish missing.txt -n 3", "missing.txt"),
        ("distinguish - -n 3", "holds no bits"),
    ],
)
def test_errors_name_their_cause(command, line, message):
    status, out, err = command(line)
    assert (status, out) == (2, b"")
    assert message in err
