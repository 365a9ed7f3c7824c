"""Where the command's output goes, what a failure or a signal leaves, and what a terminal gets.

Usage: outputs.py COMMAND
"""

import json
import os
import pty
import resource
import signal
import subprocess
import sys
import tempfile
import time
import unicodedata
import unittest
from contextlib import suppress
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

COMMAND = os.path.abspath(sys.argv[1])
MATRIX = b"%%MatrixMarket matrix coordinate real general\n2 2 2\n1 1 2\n2 2 4\n"
BENCH = ["bench", "--no-peers", "--format=csr", "--batches=1", "--calls=1"]
# Each is followed by the path of its output.
WRITERS = [
    ["convert", "a.mtx"],
    ["generate", "poisson2d:n=3"],
    ["spy", "a.mtx", "-o"],
    ["solve", "a.mtx", "-o"],
    ["solve", "a.mtx", "--svg"],
    [*BENCH, "a.mtx", "-o"],
]


def command(*arguments: str | bytes) -> list[str | bytes]:
    return [COMMAND, *arguments[:1], "--backend=cpu", "--threads=2", *arguments[1:]]


def run(*arguments: str | bytes, **options: Any) -> subprocess.CompletedProcess[bytes]:
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    return subprocess.run(command(*arguments), check=False, **options)


def allow_tiny_files() -> None:
    resource.setrlimit(resource.RLIMIT_FSIZE, (20, 20))


class InAFolder(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        os.chdir(folder.name)
        Path("a.mtx").write_bytes(MATRIX)


class Descriptors(InAFolder):
    def logged(self, arguments: list[str], stream: str, mode: str = "ab") -> bytes:
        """What the command adds to a log that is open as its `stream`; {} is that descriptor."""
        Path("log").unlink(missing_ok=True)
        with open("log", mode, buffering=0) as log:
            log.write(b"before\n")
            options = {stream: [log.fileno()] if stream == "pass_fds" else log}
            done = run(*(word.format(log.fileno()) for word in arguments), **options)
            self.assertEqual(done.returncode, 0, done.stderr)
            log.write(b"after\n")
        text = Path("log").read_bytes()
        self.assertEqual((text[:7], text[-6:]), (b"before\n", b"after\n"))
        return text[7:-6]

    def test_every_name_of_a_descriptor_is_written_in_place(self) -> None:
        os.mkdir("folder")
        os.symlink("/dev/stdout", "link")
        os.symlink("../link", "folder/link")
        os.symlink("/dev/fd", "descriptors")
        names = {
            "stdout": ["-", "/dev/stdout", "/dev//./fd/1", "link", "folder/link", "descriptors/1"],
            "stderr": ["/dev/stderr"],
            "pass_fds": ["/dev/fd/{}", "/proc/self/fd/{}", "/proc/thread-self/fd/{}"],
        }
        for stream, paths in names.items():
            for path in paths:
                for mode in "ab", "wb":
                    with self.subTest(path=path, mode=mode):
                        self.assertEqual(self.logged([*WRITERS[0], path], stream, mode), MATRIX)

    def test_another_process_keeps_its_log(self) -> None:
        path = f"/proc/{os.getpid()}/fd/{{}}"
        self.assertEqual(self.logged([*WRITERS[0], path], "pass_fds"), MATRIX)

    def test_every_command_writes_what_a_file_would_hold(self) -> None:
        for writer in WRITERS:
            self.assertEqual(run(*writer, "file").returncode, 0)
            for path, stream in ("-", "stdout"), ("/dev/stdout", "stdout"), ("/dev/fd/2", "stderr"):
                with self.subTest(writer=writer[0], path=path):
                    text = self.logged([*writer, path], stream)
                    if writer[0] == "bench":
                        self.assertEqual(json.loads(text)["results"][0]["nnz"], 2)
                    else:
                        self.assertEqual(text, Path("file").read_bytes())

    def test_json_does_not_share_standard_output(self) -> None:
        for writer in WRITERS[:-1]:
            done = run(*writer, "/dev/stdout", "--json")
            self.assertEqual((done.returncode, done.stdout), (2, b""))

    def test_a_descriptor_that_cannot_be_written_is_refused(self) -> None:
        for writer in WRITERS:
            for path in "/dev/stdin", "/dev/fd/99":
                with self.subTest(writer=writer[0], path=path), open("a.mtx", "rb") as source:
                    done = run(*writer, path, stdin=source)
                    self.assertEqual((done.returncode, Path("a.mtx").read_bytes()), (3, MATRIX))
                    self.assertIn(f"{path}: cannot write".encode(), done.stderr)


class Plots(InAFolder):
    def test_the_history_has_every_iteration(self) -> None:
        for method in [], ["--method=gmres", "--restart=4"], ["--method=bicgstab"]:
            with self.subTest(method):
                done = run("solve", "poisson2d:n=30", "--plot", "--json", *method)
                (column,) = json.loads(done.stdout)["columns"]
                history = column["history"]
                self.assertEqual(len(history), column["iterations"] + 1)
                self.assertAlmostEqual(history[0], 1)
                self.assertAlmostEqual(history[-1] / column["relative_residual"], 1, 2)

    def test_the_picture_is_xml_with_a_falling_curve_for_each_column(self) -> None:
        name = b"<a&\x1b\xff>.mtx"
        Path(os.fsdecode(name)).write_bytes(MATRIX)
        Path("b.txt").write_text("2 2\n0 4\n")
        picture = run("solve", name, "--rhs=b.txt", "--method=cg", "--svg=-").stdout
        root = ElementTree.fromstring(picture)
        self.assertIn(r"<a&\x1b\xff>.mtx: cg", "".join(root.itertext()))
        curves = [line.attrib["points"].split() for line in root.iterfind(".//{*}polyline")]
        self.assertEqual([len(points) for points in curves], [2, 3])
        depths = [float(point.split(",")[1]) for point in curves[1]]
        self.assertEqual(depths, sorted(set(depths)))


class Failures(InAFolder):
    def test_a_failed_write_changes_nothing(self) -> None:
        Path("old").write_text("old")
        os.symlink("absent", "dangling")
        for writer in WRITERS:
            for path in "old", "new", "dangling":
                with self.subTest(writer=writer[0], path=path):
                    done = run(*writer, path, preexec_fn=allow_tiny_files)
                    self.assertEqual((done.returncode, Path("old").read_text()), (3, "old"))
                    self.assertEqual(sorted(os.listdir()), ["a.mtx", "dangling", "old"])
        self.assertEqual(run(*WRITERS[0], "dangling").returncode, 0)
        self.assertEqual(Path("absent").read_bytes(), MATRIX)

    def test_a_benchmark_without_results_makes_no_file(self) -> None:
        self.assertEqual(run(*BENCH, "missing.mtx", "-o", "new").returncode, 3)
        self.assertEqual(os.listdir(), ["a.mtx"])

    def signal_while_writing(self, number: int, handler: signal.Handlers) -> int:
        Path("old.gz").write_text("old")
        arguments = command("generate", "random:n=300000", "old.gz")
        with subprocess.Popen(arguments, preexec_fn=lambda: signal.signal(number, handler)) as p:
            while not list(Path().glob("*.partial")):
                self.assertIsNone(p.poll(), "the partial file was never seen")
                time.sleep(0.001)
            p.send_signal(number)
        self.assertEqual(sorted(os.listdir()), ["a.mtx", "old.gz"])
        return p.returncode

    def test_a_signal_leaves_no_partial_file(self) -> None:
        for number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
            with self.subTest(number.name):
                self.assertEqual(self.signal_while_writing(number, signal.SIG_DFL), -number)
                self.assertEqual(Path("old.gz").read_bytes(), b"old")

    def test_an_ignored_signal_stays_ignored(self) -> None:
        self.assertEqual(self.signal_while_writing(signal.SIGHUP, signal.SIG_IGN), 0)
        self.assertEqual(Path("old.gz").read_bytes()[:2], b"\x1f\x8b")


class ControlCharacters(InAFolder):
    # The last letter's second byte would be a control character by itself.
    NAME = b"\x1b]\x07\n\x7f\xc2\x9b\x9b\xc0\x9b" + "é行ě".encode()
    SHOWN = r"\x1b]\x07\x0a\x7f\xc2\x9b\x9b\xc0\x9bé行ě"

    def on_terminal(self, *arguments: str | bytes) -> str:
        """Both streams, less the line ends and the erasing that are the command's own."""
        ours, theirs = pty.openpty()
        shown = b""
        environment = os.environ | {"NO_COLOR": "1"}
        with subprocess.Popen(command(*arguments), stdout=theirs, stderr=theirs, env=environment):
            os.close(theirs)
            with suppress(OSError), open(ours, "rb", buffering=0) as terminal:
                while more := terminal.read(4096):
                    shown += more
        text = shown.decode().replace("\x1b[K", "").replace("\r", "").replace("\n", "")
        self.assertEqual([c for c in text if unicodedata.category(c) == "Cc"], [])
        return text

    def test_names_are_escaped(self) -> None:
        name = self.NAME
        Path(os.fsdecode(name)).write_bytes(MATRIX)
        cases: list[list[str | bytes]] = [
            ["info", name],
            ["spy", name],
            ["solve", name],
            [*BENCH, "--bars", name],
            [*BENCH, "--format=all", name],
            ["convert", "a.mtx", name + b".mtx"],
            ["info", name + b".missing"],
            ["spy", "a.mtx", "-o", name + b"/a.png"],
            ["generate", name, "out"],
            ["info", "a.mtx", name],
            ["info", b"--" + name],
            ["info", "--type", name],
            [name],
        ]
        for arguments in cases:
            with self.subTest(arguments):
                self.assertIn(self.SHOWN, self.on_terminal(*arguments))
        self.assertIn(r"'-\x1b'", self.on_terminal("info", b"-" + name))
        text = self.on_terminal("info", name, "--json")
        shown = json.loads(text[text.index("{") :])["matrix"]
        self.assertEqual(shown, name.decode(errors="replace"))

    def test_contents_are_escaped(self) -> None:
        for word in b"%%MatrixMarket", b"real", b"2 2 2", b"4":
            Path("bad.mtx").write_bytes(MATRIX.replace(word, b"\x1b\x9b"))
            self.assertIn(r"\x1b\x9b", self.on_terminal("info", "bad.mtx"))


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
