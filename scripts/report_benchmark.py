#!/usr/bin/env python3
"""Turns the JSON of `sparsefmt bench` into Markdown tables, and with --chart into an SVG chart.

    sparsefmt bench --type both -o results.json
    scripts/report_benchmark.py results.json --chart speed.svg

Several files from one device make one report. The application set leads, with the corpus beside
it. Types and orderings are kept apart. Where a suite ran twice on a matrix, the later file counts.
"""

import argparse
import json
import math
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from statistics import geometric_mean
from typing import Any

Json = dict[str, Any]
Column = tuple[str, Callable[[Json], Any]]

FORMATS = ["csr", "ell", "coo", "hyb", "packed", "auto"]
PEERS = {
    "cusparse_csr": "cuSPARSE CSR",
    "cusparse_coo": "cuSPARSE COO",
    "cusparse_sliced_ell": "Sliced ELL",
    "cusparse_bsr": "BSR",
    "cusparse_spmv_op": "SpMVOp",
    "mkl": "MKL",
    "librsb": "librsb",
}
OPERATIONS = {
    "scale": "Scale",
    "set_values": "New values",
    "diagonal": "Diagonal",
    "norm_one": "1-norm",
    "norm_inf": "∞-norm",
    "norm_frobenius": "Frobenius norm",
    "extract": "Extract",
    "compress": "Compress",
    "transpose": "Transpose",
}
ORDERS = {"row": "Row-major", "column": "Column-major"}
SPGEMMS = {"square": "A A, or A A' if A is not square", "galerkin": "P'AP"}
FACTOR_ORDERS = {"natural": "natural", "multicolor": "multicolour"}
FACTOR_PHASES = {"set_up": "Set-up", "update": "Update", "apply": "Apply"}
# Below this many entries, launches and allocations hide what an operation itself costs.
LARGE_ENTRIES = 5_000_000

TYPES = {
    "f64": "f64",
    "mixed": "f32 matrix by f64 vectors",
    "f32": "f32",
    "c128": "c128",
    "c64": "c64",
}
ORDERINGS = {"original": "", "rcm": ", after reverse Cuthill-McKee"}
APPLICATION_SET, CORPUS = "Application set", "Corpus"
OTHER_SETS = {"generated": "Other generated matrices", "file": "Other files"}
SETS = [APPLICATION_SET, CORPUS, *OTHER_SETS.values()]
# Files count by their base names, and generated matrices only without further settings.
MEMBERS = {
    ("file", APPLICATION_SET): "heat_p1 heat_p2 solid_p1 maxwell transport",
    ("generated", APPLICATION_SET): "layers poisson3d",
    ("generated", CORPUS): "poisson2d diffusion3d box27 elasticity mesh3d road circuit web rmat "
    "random lp_wide tall mesh_mid web_mid mesh_small mesh3d:values=laplacian",
}


def find(tree: Any, path: str) -> Any:
    """The value at a dotted path, or None. A timing stands for its microseconds."""
    for key in path.split("."):
        tree = tree.get(key) if isinstance(tree, dict) else None
    if isinstance(tree, dict) and "status" in tree:
        return "failed" if tree["status"] == "failed" else tree["microseconds"]
    return tree


def at(path: str) -> Callable[[Json], Any]:
    return lambda result: find(result, path)


def number(value: Any) -> float | None:
    return float(value) if isinstance(value, (int, float)) else None


def cell(value: Any) -> str:
    if value is None:
        return "–"
    if isinstance(value, str):
        return printable(value).replace("|", "\\|")
    return f"{value:,.{(value < 99.95) + (value < 9.995)}f}"


def printable(text: str) -> str:
    """With control characters escaped: a terminal would obey them, and XML forbids them."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", lambda found: f"\\x{ord(found[0]):02x}", text)


def short_name(matrix: str) -> str:
    return printable(Path(matrix).name.split(".mtx")[0])


def set_of(result: Json) -> str:
    for (source, name), members in MEMBERS.items():
        if result["source"] == source and short_name(result["matrix"]) in members.split():
            return name
    return OTHER_SETS[result["source"]]


def machine_of(run: Json) -> str:
    threads = f", {run['threads']} threads" if run["backend"] == "cpu" else ""
    return f"{run['device']}{threads}"


def join_cases(earlier: Json, later: Json) -> Json:
    """SpMM's and SpGEMM's cases may come from different runs."""
    spmm = {(c["order"], c["columns"]): c for r in (earlier, later) for c in r.get("spmm", [])}
    return {
        "spmm": list(spmm.values()),
        "spgemm": earlier.get("spgemm", {}) | later.get("spgemm", {}),
    }


@dataclass
class Report:
    """The results of several runs on one machine."""

    runs: list[Json] = field(default_factory=list)
    results: dict[tuple[Any, ...], Json] = field(default_factory=dict)
    labels: dict[str, str] = field(default_factory=dict)  # of the ratios

    def add(self, run: Json) -> None:
        if self.runs and machine_of(run) != machine_of(self.runs[0]):
            raise ValueError(f"it is from {machine_of(run)}, not {machine_of(self.runs[0])}")
        self.runs.append(run)
        self.labels |= {s["ratio"]: s["label"] for s in run["summaries"]}
        for r in run["results"]:
            scale, seed = (run["scale"], run["seed"]) if r["source"] == "generated" else (1, 0)
            key = (r["matrix"], r["type"], r.get("ordering", "original"), scale, seed)
            earlier = self.results.get(key, {"ordering": "original", "ratios": {}})
            ratios = earlier["ratios"] | r["ratios"]
            derived = {"ratios": ratios, "scale": scale, "set": set_of(r)}
            self.results[key] = earlier | r | derived | join_cases(earlier, r)

    def peers(self) -> str:
        return "; ".join(dict.fromkeys(run["peers"] for run in self.runs if run["peers"])) or "none"

    def sets(self, value_type: str, ordering: str) -> dict[str, list[Json]]:
        """Those that have results of this kind, by their titles."""
        wanted = (value_type, ordering)
        results = [r for r in self.results.values() if (r["type"], r["ordering"]) == wanted]
        sets = {name: [r for r in results if r["set"] == name] for name in SETS}
        return {name + scales_of(its): its for name, its in sets.items() if its}


def scales_of(results: list[Json]) -> str:
    scales = sorted({r["scale"] for r in results if r["source"] == "generated"})
    listed = " and ".join(f"{scale:g}" for scale in scales)
    return "" if scales in ([], [1]) else f" (generated at scale {listed})"


def having(results: list[Json], ratio: str) -> list[Json]:
    return [r for r in results if r["ratios"].get(ratio)]


def mean_of(results: list[Json], ratio: str) -> float:
    return geometric_mean(r["ratios"][ratio] for r in results)


def markdown(title: str, headings: list[str], rows: list[list[Any]]) -> Iterator[str]:
    """Leaves out empty rows and columns, and yields nothing if no figure is left."""
    rows = [row for row in rows if any(value is not None for value in row[1:])]
    kept = [i for i in range(len(headings)) if any(row[i] is not None for row in rows)]
    if not rows:
        return
    rules = ["---" if any(isinstance(row[i], str) for row in rows) else "--:" for i in kept]
    lines = [[headings[i] for i in kept], rules] + [[cell(row[i]) for i in kept] for row in rows]
    yield f"{title}\n\n" + "\n".join("| " + " | ".join(line) + " |" for line in lines)


def per_matrix(title: str, results: list[Json], columns: list[Column]) -> Iterator[str]:
    rows = [[short_name(r["matrix"])] + [value(r) for _, value in columns] for r in results]
    return markdown(title, ["Matrix"] + [heading for heading, _ in columns], rows)


def per_format(path: str) -> list[Column]:
    return [(name.upper(), at(path.format(name))) for name in FORMATS]


def refusals(timings: Json) -> list[Json]:
    return [t for t in timings.values() if t["status"] != "ok"]


def product_tables(results: list[Json]) -> Iterator[str]:
    yield from per_matrix(
        "y = Ax, in microseconds:",
        results,
        [("Floor", at("product.floor_microseconds"))]
        + [(label, at(f"product.peers.{peer}")) for peer, label in PEERS.items()]
        + [("Peer, mixed", at("product.peer_mixed"))]
        + per_format("product.formats.{}")
        + [
            ("Choice", at("product.formats.auto.choice")),
            ("GB/s", at("product.formats.auto.gb_per_second")),
            ("CSR's speed-up", at("ratios.csr_vs_peer_csr")),
            ("AUTO's speed-up", at("ratios.auto_vs_peer_best")),
            ("Over the peer, mixed", at("ratios.auto_vs_peer_mixed")),
        ],
    )
    yield from per_matrix(
        "Reordering, in CSR products on the original (the peer's, if there is one):",
        [r for r in results if "reordering" in r],
        [
            ("Ordering", at("reordering.ordering.products")),
            ("Permutation", at("reordering.permutation.products")),
            ("AUTO over the peer, reordered", at("ratios.auto_vs_peer_best")),
            ("Over the peer, not reordered", at("ratios.auto_vs_peer_best_original")),
            ("Note", lambda r: ", ".join(t["note"] for t in refusals(r["reordering"])) or None),
        ],
    )
    yield from per_matrix(
        "Bytes per entry:", results, per_format("product.formats.{}.bytes_per_entry")
    )
    yield from per_matrix(
        "Conversion from CSR, in CSR products (the peer's, if there is one):",
        results,
        per_format("product.formats.{}.conversion_products"),
    )


def operation_tables(results: list[Json]) -> Iterator[str]:
    def spread(path: str) -> str | None:
        costs = [number(find(r, path)) for r in results if r["nnz"] >= LARGE_ENTRIES]
        known = [cost for cost in costs if cost]
        if not known:
            return None
        return f"{cell(geometric_mean(known))} ({cell(max(known))})"

    yield from markdown(
        "Operations on the large matrices, in products of the same format; mean (worst):",
        ["Operation"] + [name.upper() for name in FORMATS],
        [
            [label] + [spread(f"operations.formats.{name}.{key}.products") for name in FORMATS]
            for key, label in OPERATIONS.items()
        ],
    )
    yield from per_matrix(
        "y = A'x and transposing, in microseconds:",
        results,
        [
            ("Peer's A'x", at("operations.peer_transposed_product")),
            ("On a copy", at("operations.peer_transposed_copy_product")),
            ("A'x", at("operations.transposed_product")),
            ("Peer's transpose", at("operations.peer_transpose")),
            ("Without allocation", at("operations.peer_transpose_preallocated")),
            ("Transpose", at("operations.formats.csr.transpose")),
        ],
    )


def mean_and_least(speedups: list[tuple[float, str]]) -> str | None:
    """Of speed-ups, each with its matrix."""
    if not speedups:
        return None
    least, matrix = min(speedups, key=lambda pair: pair[0])
    mean = geometric_mean(value for value, _ in speedups)
    return f"{cell(mean)} on {len(speedups)} ({cell(least)}, {short_name(matrix)})"


def summary(results: list[Json], ratio: str) -> str | None:
    return mean_and_least([(r["ratios"][ratio], r["matrix"]) for r in having(results, ratio)])


def fastest_variant(peer: Json | None) -> str | None:
    if peer is None or peer["status"] != "ok":
        return None
    variants: Json = peer["variants"]
    return next(name for name, t in variants.items() if t["microseconds"] == peer["microseconds"])


def spmm_cases(results: list[Json]) -> list[Json]:
    """Each with its matrix, and as `ours` the timing of AUTO, or else of its last format."""
    return [
        case | {"matrix": r["matrix"], "ours": list(case["formats"].values())[-1]}
        for r in results
        for case in r["spmm"]
    ]


def spmm_summary(sets: dict[str, list[Json]]) -> Iterator[str]:
    cases = [spmm_cases(results) for results in sets.values()]
    widths = sorted({case["columns"] for its in cases for case in its})

    def row(label: str, **wanted: Any) -> list[Any]:
        chosen = [[c for c in its if c | wanted == c and c["ours"]["speedup"]] for its in cases]
        speedups = [[(c["ours"]["speedup"], c["matrix"]) for c in its] for its in chosen]
        return [label, *map(mean_and_least, speedups)]

    rows = []
    for order, name in ORDERS.items():
        rows += [row(f"{name}, width {width}", order=order, columns=width) for width in widths]
        rows.append(row(f"{name}, every width", order=order))
    return markdown(
        "SpMM against the peer's best: the geometric mean on so many cases (and the least):",
        ["Blocks", *sets],
        [*rows, row("All")],
    )


def spmm_table(results: list[Json]) -> Iterator[str]:
    return per_matrix(
        "Y = AX, in microseconds; GB/s counts plain CSR, X and Y:",
        spmm_cases(results),
        [
            ("Order", at("order")),
            ("Width", lambda case: str(case["columns"])),
            ("Floor", at("floor_microseconds")),
            ("Peer", at("peer")),
            ("Algorithm", lambda case: fastest_variant(case.get("peer"))),
            *per_format("formats.{}"),
            ("GB/s", at("ours.gb_per_second")),
            ("Speed-up", at("ours.speedup")),
            ("Note", at("ours.note")),
        ],
    )


def scaled(path: str, unit: float) -> Callable[[Json], Any]:
    def value(result: Json) -> Any:
        found = find(result, path)
        return found if number(found) is None else found / unit

    return value


def spgemm_table(results: list[Json], kind: str) -> Iterator[str]:
    return per_matrix(
        f"{SPGEMMS[kind]}, in milliseconds, with the peak memory:",
        [r | r["spgemm"][kind] for r in results if kind in r["spgemm"]],
        [
            ("Terms, M", scaled("terms", 1e6)),
            ("Entries, M", scaled("entries", 1e6)),
            ("Peer", scaled("peer", 1e3)),
            ("Algorithm", lambda case: fastest_variant(case.get("peer"))),
            ("First", scaled("first", 1e3)),
            ("Speed-up", at(f"ratios.{kind}_vs_peer")),
            ("With a plan", scaled("first_with_plan", 1e3)),
            ("Update", scaled("update", 1e3)),
            ("Peer's update", scaled("peer_update", 1e3)),
            ("Peak, MB", scaled("peak_bytes", 1e6)),
            ("Peer's peak, MB", scaled("peer_peak_bytes", 1e6)),
            ("Note", lambda case: find(case, "first.note") or find(case, "peer.note")),
        ],
    )


def solution_table(results: list[Json]) -> Iterator[str]:
    return per_matrix(
        "Time to solution, in milliseconds, with Jacobi and with the automatic solver:",
        results,
        [
            ("Jacobi's iterations", at("solution.jacobi.iterations")),
            ("Jacobi's solve", scaled("solution.jacobi.solve", 1e3)),
            ("Jacobi's total", scaled("solution.jacobi.total", 1e3)),
            ("Iterations", at("solution.auto.iterations")),
            ("Set-up", scaled("solution.auto.set_up", 1e3)),
            ("Solve", scaled("solution.auto.solve", 1e3)),
            ("Total", scaled("solution.auto.total", 1e3)),
            ("Speed-up", at("ratios.solution_vs_jacobi")),
            ("Solve's speed-up", at("ratios.solve_vs_jacobi")),
            ("Update", scaled("solution.auto.update", 1e3)),
            ("Peak / CSR", at("solution.auto.peak_over_csr")),
            ("Choice", at("solution.auto.choice")),
            ("Note", at("solution.auto.total.note")),
        ],
    )


def factor_table(results: list[Json], order: str) -> Iterator[str]:
    columns: list[Column] = []
    for phase, heading in FACTOR_PHASES.items():
        columns += [
            (heading, scaled(f"factor.{order}.{phase}", 1e3)),
            (f"Peer's {heading.lower()}", scaled(f"factor.{order}.peer.{phase}", 1e3)),
        ]
    columns += [("Note", at(f"factor.{order}.set_up.note"))]
    return per_matrix(f"ILU(0) in {FACTOR_ORDERS[order]} order, in milliseconds:", results, columns)


def set_tables(results: list[Json]) -> Iterator[str]:
    yield from product_tables(results)
    yield from operation_tables(results)
    yield from per_matrix(
        "CG with Jacobi, in microseconds per iteration:",
        results,
        [("Peer", at("solver.peer_launched")), ("Peer in graphs", at("solver.peer_graph"))]
        + per_format("solver.formats.{}")
        + [("Speed-up", at("ratios.cg_vs_peer"))],
    )
    yield from spmm_table(results)
    for kind in SPGEMMS:
        yield from spgemm_table(results, kind)
    yield from solution_table(results)
    for order in FACTOR_ORDERS:
        yield from factor_table(results, order)


def section(report: Report, value_type: str, ordering: str) -> Iterator[str]:
    sets = report.sets(value_type, ordering)
    if not sets:
        return
    yield f"### {TYPES[value_type]}{ORDERINGS[ordering]}"
    if value_type == "mixed":
        yield "The peers run in f64 on the unrounded matrix, unless they are called mixed."
    yield from markdown(
        "Speed-ups: the geometric mean on so many matrices (and the least):",
        ["Comparison", *sets],
        [
            [label] + [summary(results, ratio) for results in sets.values()]
            for ratio, label in report.labels.items()
        ],
    )
    yield from spmm_summary(sets)
    for title, results in sets.items():
        yield f"#### {title}"
        yield from set_tables(results)


def tables(report: Report) -> Iterator[str]:
    first = report.runs[0]
    rate = cell(first["read_gb_per_second"])
    yield f"{machine_of(first)}, reading {rate} GB/s. Peers: {report.peers()}."
    for ordering in ORDERINGS:
        for value_type in TYPES:
            yield from section(report, value_type, ordering)


class Chart:
    """Horizontal bars that start at zero, with a line where the peer stands."""

    WIDTH, LEFT, RIGHT, TOP, ROW = 760, 150, 630, 84, 24
    INK, FAINT, WIN, LOSS, MEAN = "#1f2328", "#656d76", "#2f7ec7", "#d1782c", "#173f66"

    def __init__(self, rows: int, largest: float) -> None:
        self.step = next(s for s in (0.5, 1, 2, 5, 10, math.ceil(largest)) if largest <= 8 * s)
        self.end = max(1.5, math.ceil(largest / self.step) * self.step)
        self.bottom = self.TOP + rows * self.ROW + 8
        self.parts: list[str] = []

    def x(self, value: float) -> float:
        return round(self.LEFT + (self.RIGHT - self.LEFT) * value / self.end, 1)

    def text(self, x: float, y: float, words: str, colour: str = INK, extra: str = "") -> None:
        self.parts.append(f'<text x="{x}" y="{y}" fill="{colour}" {extra}>{escape(words)}</text>')

    def rule(self, value: float, colour: str) -> None:
        self.parts.append(
            f'<path d="M{self.x(value)} {self.TOP - 4}V{self.bottom}" stroke="{colour}"/>'
        )

    def axis(self) -> None:
        for tick in range(round(self.end / self.step) + 1):
            value = tick * self.step
            self.rule(value, "#e4e7eb")
            self.text(self.x(value), self.bottom + 16, f"{value:g}×", self.FAINT, MIDDLE)

    def heading(self, y: float, words: str) -> None:
        self.text(16, y + 15, words, extra='font-weight="bold"')

    def bar(self, y: float, name: str, value: float, colour: str, note: str) -> None:
        self.text(self.LEFT - 8, y + 13, name if len(name) < 20 else name[:18] + "…", extra=END)
        self.parts.append(
            f'<rect x="{self.LEFT}" y="{y}" width="{self.x(value) - self.LEFT:.1f}" height="17" '
            f'fill="{colour}"/>'
        )
        self.text(max(self.x(value), self.x(1)) + 6, y + 13, f"{value:.2f}×")
        self.text(self.WIDTH - 16, y + 13, note, self.FAINT, END)

    def svg(self, title: str) -> str:
        height = self.bottom + 30
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{self.WIDTH}" height="{height}" '
            f'viewBox="0 0 {self.WIDTH} {height}" font-size="13" '
            'font-family="Helvetica, Arial, DejaVu Sans, sans-serif">\n'
            f'<title>{escape(title)}</title>\n<rect width="100%" height="100%" fill="white"/>\n'
            + "\n".join(self.parts)
            + "\n</svg>\n"
        )


MIDDLE, END = 'text-anchor="middle"', 'text-anchor="end"'


CHARTED = "auto_vs_peer_best"


def charted_sets(report: Report, value_type: str, ordering: str) -> dict[str, list[Json]]:
    """The application set and the corpus; without either, the first other set."""
    sets = {title: having(its, CHARTED) for title, its in report.sets(value_type, ordering).items()}
    found = [(title, its) for title, its in sets.items() if its]
    if not found:
        raise ValueError(f"no run compares AUTO with a peer in {value_type}{ORDERINGS[ordering]}")
    named = [(title, its) for title, its in found if its[0]["set"] in (APPLICATION_SET, CORPUS)]
    return dict(named or found[:1])


def draw_set(c: Chart, y: float, title: str, results: list[Json]) -> float:
    """Returns where the next set begins."""
    c.heading(y, title)
    for r in sorted(results, key=lambda r: -float(r["ratios"][CHARTED])):
        y += c.ROW
        value = r["ratios"][CHARTED]
        choice = find(r, "product.formats.auto.choice").upper()
        c.bar(y, short_name(r["matrix"]), value, c.WIN if value >= 1 else c.LOSS, choice)
    c.bar(y + c.ROW + 4, "geometric mean", mean_of(results, CHARTED), c.MEAN, "")
    return y + 2 * c.ROW + 4


def chart(report: Report, value_type: str, ordering: str) -> str:
    """AUTO against the peer's best, in the same ordering."""
    sets = charted_sets(report, value_type, ordering)
    ratios = [r["ratios"][CHARTED] for results in sets.values() for r in results]
    run = report.runs[0]
    peer = "cuSPARSE's best format" if run["backend"] == "cuda" else "the fastest peer"
    title = f"y = Ax: libsparsefmt's speed-up over {peer}{' in f64' * (value_type == 'mixed')}"
    kind = TYPES[value_type] + ", both reordered" * (ordering != "original")
    c = Chart(len(ratios) + 2 * len(sets), max(ratios))
    c.text(16, 28, title, extra='font-size="17" font-weight="bold"')
    c.text(16, 48, f"SPF_FORMAT_AUTO, {kind}; {run['device']}; {report.peers()}", c.FAINT)
    c.axis()
    y: float = c.TOP
    for name, results in sets.items():
        y = draw_set(c, y, name, results)
    c.rule(1, c.INK)
    c.text(c.x(1), c.TOP - 10, "same speed", extra=MIDDLE)
    c.text(c.WIDTH - 16, c.TOP - 10, "format", c.FAINT, END)
    return c.svg(title)


@contextmanager
def blaming(program: str, *paths: Path) -> Iterator[None]:
    """Ends the program after an error, with a message that names the files."""
    names = ", ".join(map(str, paths))
    try:
        yield
    except OSError as error:
        sys.exit(f"{program}: {error}")
    except ValueError as error:
        sys.exit(printable(f"{program}: {names}: {error}"))
    except (KeyError, TypeError, AttributeError):
        sys.exit(printable(f"{program}: {names} is not the output of sparsefmt bench"))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("results", type=Path, nargs="+", help="the JSON of sparsefmt bench")
    parser.add_argument("--chart", type=Path, metavar="SVG", help="also draw the chart")
    parser.add_argument("--type", choices=list(TYPES), default="f64", help="of the chart")
    parser.add_argument("--ordering", choices=list(ORDERINGS), default="original", help="likewise")
    arguments = parser.parse_args()
    report = Report()
    for path in arguments.results:
        with blaming(parser.prog, path):
            report.add(json.loads(path.read_text(encoding="utf-8")))
    with blaming(parser.prog, *arguments.results):
        print("\n\n".join(tables(report)))
        if arguments.chart is not None:
            svg = chart(report, arguments.type, arguments.ordering)
            arguments.chart.write_text(svg, encoding="utf-8")


if __name__ == "__main__":
    main()
