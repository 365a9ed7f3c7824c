"""What `sparsefmt bench` prints, and what the report script makes of it. No speed is judged.

Usage: test_bench.py COMMAND REPORT_SCRIPT
"""

import json
import math
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

COMMAND, REPORT = sys.argv[1:3]
FORMATS = {"csr", "ell", "coo", "hyb", "packed", "auto"}
CORPUS = """poisson2d diffusion3d box27 elasticity mesh3d road circuit web rmat random lp_wide tall
    mesh_mid web_mid mesh_small"""
BACKEND = "cuda" if os.environ.get("SPF_REQUIRE_GPU") == "1" else "auto"
BANNER = "%%MatrixMarket matrix coordinate real general\n"


def bench(*arguments: str | Path) -> subprocess.CompletedProcess[str]:
    quick = ["--batches", "1", "--calls", "1", "--threads", "2"]
    return subprocess.run(
        [COMMAND, "bench", *quick, *arguments], capture_output=True, text=True, check=False
    )


def refuse_constant(name: str) -> None:
    raise ValueError(f"{name} is not JSON")


def parse(text: str) -> Any:
    return json.loads(text, parse_constant=refuse_constant)


class WholeRun(unittest.TestCase):
    """Every suite in both types, on a GPU if there is one."""

    path: Path
    done: subprocess.CompletedProcess[str]
    output: Any

    @classmethod
    def setUpClass(cls) -> None:
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.path = Path(folder.name) / "results.json"
        options = ["--suite", "all", "--type", "both", "--backend", BACKEND, "-o", str(cls.path)]
        options.append("--details")
        cls.done = bench(*options, "poisson2d:n=12", "tall:n=70,cols=9", "web:n=1100,degree=2")
        cls.output = parse(cls.path.read_text())

    def results(self, name: str) -> list[Any]:
        found = [r for r in self.output["results"] if r["matrix"].startswith(name)]
        self.assertEqual([r["type"] for r in found], ["f64", "f32"])
        return found

    def test_tables_are_printed_too(self) -> None:
        self.assertEqual((self.done.returncode, self.done.stderr), (0, ""))
        for words in "y = Ax", "Bytes per entry", "Operations", "CG with", "Speed-ups, f32":
            self.assertIn(words, self.done.stdout)
        for words in "Y = AX", "SpGEMM in":
            self.assertEqual(self.done.stdout.count(words), 1)

    def test_figures_agree_with_each_other(self) -> None:
        for r, size in zip(self.results("poisson2d"), (8, 4)):
            formats = r["product"]["formats"]
            self.assertEqual((r["rows"], r["cols"], r["nnz"]), (144, 144, 672))
            self.assertEqual(set(formats), FORMATS)
            self.assertIn(formats["auto"]["choice"], FORMATS - {"auto"})
            self.assertTrue(formats["packed"]["encodings"])
            plain = 145 * 4 + 672 * (4 + size)
            self.assertAlmostEqual(
                formats["csr"]["schedule_overhead"], formats["csr"]["bytes"] / plain - 1, 3
            )
            for f in formats.values():
                rate = (f["bytes"] + 288 * size) / f["microseconds"] / 1e3
                self.assertAlmostEqual(f["bytes_per_entry"], f["bytes"] / 672, 3)
                self.assertAlmostEqual(f["gb_per_second"], rate, delta=0.01 * rate + 1e-3)

    def test_the_fastest_peer_counts(self) -> None:
        if self.output["peers"] is None:
            self.skipTest("no peer of the benchmark is installed")
        for r in self.results("poisson2d"):
            peers = r["product"]["peers"].values()
            best = min(v["microseconds"] or math.inf for p in peers for v in p["variants"].values())
            wanted = best / r["product"]["formats"]["auto"]["microseconds"]
            self.assertAlmostEqual(r["ratios"]["auto_vs_peer_best"], wanted, delta=0.01 * wanted)

    def fastest_variant(self, timing: Any) -> float:
        """Every variant of every peer must have passed its check, or have been refused."""
        variants = [v for peer in timing["peers"].values() for v in peer["variants"].values()]
        self.assertLessEqual({v["status"] for v in variants}, {"ok", "refused"})
        fastest = min(float(v["microseconds"]) for v in variants if v["status"] == "ok")
        self.assertEqual(timing["microseconds"], fastest)
        return fastest

    def test_the_peers_get_a_transposed_copy(self) -> None:
        if self.output["peers"] is None:
            self.skipTest("no peer of the benchmark is installed")
        for r in self.results("tall"):
            theirs = r["operations"]["peer_transposed_copy_product"]
            self.assertEqual(set(theirs["peers"]), set(r["product"]["peers"]))
            ours = r["operations"]["transposed_product"]["microseconds"]
            wanted = self.fastest_variant(theirs) / ours
            found = r["ratios"]["transposed_product_vs_peer_copy"]
            self.assertAlmostEqual(found, wanted, delta=0.01 * wanted)

    def test_the_faster_of_launches_and_graphs_counts(self) -> None:
        if "cuSPARSE" not in (self.output["peers"] or ""):
            self.skipTest("the peer's CG needs a GPU and cuSPARSE")
        for r in self.results("poisson2d"):
            solver = r["solver"]
            best = min(self.fastest_variant(solver[way]) for way in ("peer_launched", "peer_graph"))
            self.assertEqual(solver["peer"]["microseconds"], best)
            wanted = best / solver["formats"]["auto"]["microseconds"]
            self.assertAlmostEqual(r["ratios"]["cg_vs_peer"], wanted, delta=0.01 * wanted)

    def test_summaries_include_every_matrix(self) -> None:
        self.assertTrue(self.output["summaries"])
        for s in self.output["summaries"]:
            ratios = [r["ratios"] for r in self.output["results"] if r["type"] == s["type"]]
            values = [each[s["ratio"]] for each in ratios if s["ratio"] in each]
            mean = math.prod(values) ** (1 / len(values))
            self.assertEqual((s["count"], s["least"]), (len(values), min(values)))
            self.assertAlmostEqual(s["geometric_mean"], mean, delta=0.05 * mean + 1e-3)

    def test_operations_run_on_a_rectangle(self) -> None:
        for r in self.results("tall"):
            self.assertEqual(r["operations"]["transposed_product"]["status"], "ok")
            self.assertEqual(set(r["operations"]["formats"]), FORMATS - {"auto"})
            for timings in r["operations"]["formats"].values():
                self.assertEqual([t["status"] for t in timings.values()], ["ok"] * 10)

    def test_cg_takes_only_what_it_can_solve(self) -> None:
        for r, tolerance in zip(self.results("poisson2d"), (1e-8, 1e-5)):
            for solve in r["solver"]["formats"].values():
                self.assertGreater(solve["iterations"], 10)
                self.assertLessEqual(solve["relative_residual"], tolerance)
            if "cuSPARSE" in (self.output["peers"] or ""):
                self.assertLessEqual(r["solver"]["peer"]["relative_residual"], 2 * tolerance)
        for name, note in ("tall", "not square"), ("web", "not symmetric"):
            self.assertEqual(self.results(name)[0]["solver"]["formats"]["csr"]["note"], note)

    def has_matrix_peer(self) -> bool:
        return any(name in (self.output["peers"] or "") for name in ("cuSPARSE", "MKL"))

    def test_spmm_has_every_width_order_and_format(self) -> None:
        shapes = [(order, width) for order in ("row", "column") for width in (2, 4, 8, 16, 64)]
        for r, size in zip(self.results("tall"), (8, 4)):
            self.assertEqual([(case["order"], case["columns"]) for case in r["spmm"]], shapes)
            for case in r["spmm"]:
                plain = 71 * 4 + r["nnz"] * (4 + size)
                self.assertEqual(case["bytes"], plain + 79 * case["columns"] * size)
                self.assertEqual(set(case["formats"]), FORMATS)
                for f in case["formats"].values():
                    rate = case["bytes"] / f["microseconds"] / 1e3
                    self.assertAlmostEqual(f["gb_per_second"], rate, delta=0.01 * rate + 1e-3)

    def test_the_fastest_spmm_of_the_peer_counts(self) -> None:
        if not self.has_matrix_peer():
            self.skipTest("SpMM's peers are cuSPARSE and MKL")
        for case in (case for r in self.results("poisson2d") for case in r["spmm"]):
            ours = case["formats"]["auto"]
            wanted = best_of(case["peer"]["variants"]) / ours["microseconds"]
            self.assertAlmostEqual(ours["speedup"], wanted, delta=0.01 * wanted + 1e-4)

    def test_spgemm_counts_a_stencil(self) -> None:
        # The rows have 5, 4 or 3 entries, and the square is a stencil of 13 points.
        terms = 100 * 25 + 40 * 16 + 4 * 9
        entries = 144 + 4 * 12 * 11 + 4 * 12 * 10 + 4 * 11 * 11
        for r, size in zip(self.results("poisson2d"), (8, 4)):
            square, galerkin = r["spgemm"]["square"], r["spgemm"]["galerkin"]
            self.assertEqual((square["terms"], square["entries"]), (terms, entries))
            self.assertIn(galerkin["coarse_rows"], range(144 // 9, 144 // 3))
            self.assertIn(galerkin["prolongator_entries"], range(145, r["nnz"]))
            for case in square, galerkin:
                statuses = [case[key]["status"] for key in ("first", "first_with_plan", "update")]
                self.assertEqual(statuses, ["ok"] * 3)
                self.assertGreaterEqual(case["peak_bytes"], case["entries"] * (4 + size))

    def test_the_fastest_spgemm_of_the_peer_counts(self) -> None:
        if not self.has_matrix_peer():
            self.skipTest("SpGEMM's peers are cuSPARSE and MKL")
        for r in self.results("web"):
            for kind, case in r["spgemm"].items():
                wanted = best_of(case["peer"]["variants"]) / case["first"]["microseconds"]
                found = r["ratios"][f"{kind}_vs_peer"]
                self.assertAlmostEqual(found, wanted, delta=0.01 * wanted + 1e-4)
                if "cuSPARSE" in self.output["peers"]:
                    self.assertGreater(case["peer_peak_bytes"], 8 * case["entries"])

    def test_a_rectangle_is_multiplied_by_its_transpose(self) -> None:
        for r in self.results("tall"):
            self.assertIn(r["spgemm"]["square"]["entries"], range(9 * 9 + 1, 70 * 70 + 1))
            self.assertEqual(r["spgemm"]["galerkin"]["first"]["note"], "not square")

    def test_report(self) -> None:
        chart = self.path.with_name("chart.svg")
        options = ["--chart", str(chart)] if self.output["peers"] else []
        tables = subprocess.check_output([sys.executable, REPORT, self.path, *options])
        for words in b"| poisson2d:n=12 |", b"| column | 64 |", b"P'AP, in", b"| not square |":
            self.assertIn(words, tables)
        if options:
            self.assertIn("poisson2d:n=12", ElementTree.parse(chart).getroot().itertext())


def best_of(peers: Any) -> float:
    return min(float(peer["microseconds"] or math.inf) for peer in peers.values())


class MixedAndReordered(unittest.TestCase):
    """Every type in both orderings, on a GPU if there is one."""

    SOLID, BLOCKS, TALL = "tet_elasticity:n=3,ordering=shuffled", "road:n=30,block=4", "tall:n=70"
    done: subprocess.CompletedProcess[str]
    output: Any

    @classmethod
    def setUpClass(cls) -> None:
        options = ["--type=f32,mixed,f64", "--reorder", "--json", "--backend", BACKEND]
        cls.done = bench(*options, cls.SOLID, cls.BLOCKS, cls.TALL)
        cls.output = parse(cls.done.stdout)

    def result(self, name: str, value_type: str, ordering: str = "original") -> Any:
        wanted = {"matrix": name, "type": value_type, "ordering": ordering}
        (found,) = [r for r in self.output["results"] if r | wanted == r]
        return found

    def assert_ratio(self, found: float, theirs: float, ours: Any) -> None:
        wanted = theirs / ours["microseconds"]
        self.assertAlmostEqual(found, wanted, delta=0.01 * wanted + 1e-4)

    def test_every_format_passes_its_check(self) -> None:
        self.assertEqual((self.done.returncode, len(self.output["results"])), (0, 18))
        for r in self.output["results"][:15]:
            statuses = {name: f["status"] for name, f in r["product"]["formats"].items()}
            self.assertEqual(statuses, dict.fromkeys(FORMATS, "ok"))

    def test_mixed_has_narrow_values_and_wide_vectors(self) -> None:
        r = self.result(self.SOLID, "mixed")
        plain = 4 * (r["rows"] + 1) + 8 * r["nnz"]
        csr = r["product"]["formats"]["csr"]
        self.assertAlmostEqual(csr["schedule_overhead"], csr["bytes"] / plain - 1, 3)
        self.assert_ratio(csr["gb_per_second"], (csr["bytes"] + 16 * r["rows"]) / 1e3, csr)

    def test_mixed_meets_the_peers_in_f64(self) -> None:
        if self.output["peers"] is None:
            self.skipTest("no peer of the benchmark is installed")
        r = self.result(self.SOLID, "mixed")
        peers, ours = r["product"]["peers"], r["product"]["formats"]["auto"]
        self.assertEqual(peers, self.result(self.SOLID, "f64")["product"]["peers"])
        self.assert_ratio(r["ratios"]["auto_vs_peer_best"], best_of(peers), ours)
        theirs = r["product"].get("peer_mixed", {}).get("microseconds")
        self.assertEqual("auto_vs_peer_mixed" in r["ratios"], theirs is not None)
        (alone,) = parse(bench("--type=mixed", "--json", self.SOLID).stdout)["results"]
        self.assertEqual((alone["type"], set(alone["product"]["peers"])), ("mixed", set(peers)))
        self.assertIn("auto_vs_peer_best", alone["ratios"])

    def test_reordering_is_measured_against_the_original(self) -> None:
        for value_type in "f64", "mixed", "f32":
            original = self.result(self.SOLID, value_type)["product"]
            r = self.result(self.SOLID, value_type, "rcm")
            csr = [original["peers"].get(name) for name in ("cusparse_csr", "mkl", "librsb")]
            units = [peer for peer in csr if peer] or [original["formats"]["csr"]]
            unit = min(units, key=lambda timing: float(timing["microseconds"]))
            for step in "ordering", "permutation":
                cost = r["reordering"][step]
                self.assert_ratio(cost["products"], cost["microseconds"], unit)
            if original["peers"]:
                ours, ratios = r["product"]["formats"]["auto"], r["ratios"]
                self.assert_ratio(ratios["auto_vs_peer_best"], best_of(r["product"]["peers"]), ours)
                before = best_of(original["peers"])
                self.assert_ratio(ratios["auto_vs_peer_best_original"], before, ours)

    def test_a_rectangle_is_not_reordered(self) -> None:
        r = self.result(self.TALL, "f64", "rcm")
        self.assertEqual((r["reordering"]["ordering"]["note"], r["ratios"]), ("not square", {}))
        self.assertNotIn("product", r)

    def test_summaries_keep_orderings_and_types_apart(self) -> None:
        summaries = [s for s in self.output["summaries"] if s["ratio"] == "auto_vs_fastest"]
        found = [(s["ordering"], s["type"], s["count"]) for s in summaries]
        counts = {"original": 3, "rcm": 2}
        types = ["f64", "mixed", "f32"]
        self.assertEqual(found, [(o, t, count) for o, count in counts.items() for t in types])

    def test_bsr_runs_where_blocks_are_full(self) -> None:
        if "cuSPARSE" not in (self.output["peers"] or ""):
            self.skipTest("the peer's BSR needs a GPU and cuSPARSE")
        for name, sizes in (self.SOLID, ["3x3"]), (self.BLOCKS, ["2x2", "4x4"]):
            for value_type in "f64", "f32":
                bsr = self.result(name, value_type)["product"]["peers"]["cusparse_bsr"]
                statuses = {variant: t["status"] for variant, t in bsr["variants"].items()}
                self.assertNotIn("failed", statuses.values())
                passed = {variant[:3] for variant, status in statuses.items() if status == "ok"}
                self.assertLessEqual(set(sizes), passed)
        scattered = self.result(self.TALL, "f64")["product"]["peers"]["cusparse_bsr"]
        self.assertIn("no blocks", scattered["note"])


class Complex(unittest.TestCase):
    """On a GPU if there is one."""

    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def results(self, *arguments: str | Path) -> list[Any]:
        done = bench("--json", "--backend", BACKEND, *arguments)
        # A peer's wrong result is reported there too.
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        return list(parse(done.stdout)["results"])

    def test_products_and_operations_pass_their_checks(self) -> None:
        suites = ["--suite", "product,operations,spmm,spgemm", "--columns", "3"]
        results = self.results(*suites, "--type", "c64,c128", "elasticity:n=40")
        self.assertEqual([r["type"] for r in results], ["c128", "c64"])
        for r, size in zip(results, (16, 8)):
            timings = [*r["product"]["formats"].values(), *r["spmm"][0]["formats"].values()]
            timings += r["operations"]["formats"]["packed"].values()
            timings += [r["spgemm"][kind]["update"] for kind in ("square", "galerkin")]
            timings += [t for p, t in r["product"].get("peers", {}).items() if "spmv_op" not in p]
            self.assertEqual({t["status"] for t in timings}, {"ok"})
            plain = 121 * 4 + r["nnz"] * (4 + size)
            self.assertEqual(r["spmm"][0]["bytes"], plain + 3 * 240 * size)

    def test_a_file_gives_the_type(self) -> None:
        path = self.folder / "a.mtx"
        path.write_text(BANNER.replace("real", "complex") + "2 2 2\n1 1 1 2\n2 2 3 4\n")
        (r,) = self.results("--suite", "solution", path)
        self.assertEqual(r["type"], "c128")
        self.assertEqual([way["total"]["status"] for way in r["solution"].values()], ["ok"] * 2)
        self.assertEqual(bench("--type", "both", path).returncode, 4)

    def test_real_suites_are_skipped_and_the_report_has_a_section(self) -> None:
        path = self.folder / "results.json"
        options = ["--suite", "product,solver", "--type", "f64,c128", "--reorder", "-o", str(path)]
        done = bench(*options, "--format", "csr", "poisson2d:n=5")
        self.assertEqual(done.returncode, 0)
        self.assertIn("in c128: skipping the solver", done.stderr)
        found = [(r["type"], "solver" in r) for r in parse(path.read_text())["results"]]
        self.assertEqual(found, [("f64", True), ("f64", False), ("c128", False), ("c128", False)])
        report = subprocess.check_output([sys.executable, REPORT, path], text=True)
        self.assertIn("y = Ax", report.split("### c128\n")[1])


class Solving(unittest.TestCase):
    """The solution and factor suites, on a GPU if there is one."""

    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.path = self.folder / "results.json"

    def run_suite(self, suite: str, *arguments: str | Path) -> list[Any]:
        done = bench("--backend", BACKEND, "--suite", suite, "-o", self.path, *arguments)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        title = "Time to solution" if suite == "solution" else "ILU(0) in"
        self.assertIn(title, done.stdout)
        report = subprocess.check_output([sys.executable, REPORT, self.path], text=True)
        self.assertIn(title, report)
        return list(parse(self.path.read_text())["results"])

    def write_chain(self, name: str, above: float) -> Path:
        entries = [f"{i} {i} 4\n" for i in range(1, 51)]
        entries += [f"{i} {i + 1} {above}\n{i + 1} {i} -1\n" for i in range(1, 50)]
        path = self.folder / name
        path.write_text(BANNER + "50 50 148\n" + "".join(entries))
        return path

    def test_both_ways_reach_the_tolerance(self) -> None:
        matrices = "poisson2d", "tet_elasticity"
        results = self.run_suite("solution", "--pool", "--scale=0.004", *matrices)
        self.assertEqual([r["solution"]["auto"]["coordinates"] for r in results], [False, True])
        for r in results:
            jacobi, auto = r["solution"]["jacobi"], r["solution"]["auto"]
            for way in jacobi, auto:
                parts = way["set_up"]["microseconds"] + way["solve"]["microseconds"]
                self.assertAlmostEqual(way["total"]["microseconds"], parts, places=2)
                self.assertLessEqual(way["relative_residual"], 2e-8)
                self.assertGreater(way["peak_bytes"], 8 * r["rows"])
            self.assertTrue(jacobi["choice"].startswith("cg, jacobi"))
            self.assertEqual(auto["update"]["status"], "ok")
            for ratio, key in ("solution_vs_jacobi", "total"), ("solve_vs_jacobi", "solve"):
                expected = jacobi[key]["microseconds"] / auto[key]["microseconds"]
                self.assertAlmostEqual(r["ratios"][ratio], expected, places=2)

    def test_symmetry_is_judged_to_within_rounding(self) -> None:
        files = self.write_chain("near.mtx", -1 - 2**-52), self.write_chain("far.mtx", -1.5)
        choices = [r["solution"]["jacobi"]["choice"] for r in self.run_suite("solution", *files)]
        self.assertEqual([choice.split(",")[0] for choice in choices], ["cg", "bicgstab"])

    def test_coordinates_beside_a_file_are_not_a_matrix(self) -> None:
        matrix = self.write_chain("chain.mtx", -1)
        nodes = self.folder / "chain.coordinates.mtx"
        numbers = "".join(f"{i}\n" for i in range(50))
        nodes.write_text(BANNER.replace("coordinate", "array") + "50 1\n" + numbers)
        (result,) = self.run_suite("solution", nodes, matrix)
        self.assertEqual(result["matrix"], str(matrix))
        self.assertTrue(result["solution"]["auto"]["coordinates"])

    def test_a_system_without_a_solution_is_refused(self) -> None:
        singular = self.folder / "singular.mtx"
        singular.write_text(BANNER + "2 2 4\n1 1 1\n1 2 -1\n2 1 -1\n2 2 1\n")
        for r in self.run_suite("solution", singular, "tall:n=70,cols=9"):
            self.assertEqual(r["ratios"], {})
            for way in r["solution"].values():
                self.assertEqual((list(way), way["total"]["status"]), (["total"], "refused"))

    def test_ilu_is_timed_in_both_orders(self) -> None:
        for r in self.run_suite("factor", "--type=both", "poisson2d:n=20", "tet_heat:n=6"):
            self.assertNotIn("colors", r["factor"]["natural"])
            self.assertGreater(r["factor"]["multicolor"]["colors"], 1)
            for order in r["factor"].values():
                self.assertEqual(order["shift"], 0)
                for phase in "set_up", "update", "apply":
                    self.assertEqual(order[phase]["status"], "ok")
                if "apply" in order.get("peer", {}):
                    self.assertLess(order["difference"], 1e-4 if r["type"] == "f32" else 1e-12)


class Report(unittest.TestCase):
    """On made-up figures."""

    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name: str, *rows: tuple[str, str, str, float], device: str = "GPU") -> Path:
        def result(matrix: str, value_type: str, ordering: str, ratio: float) -> Any:
            timing = {"status": "ok", "microseconds": 77, "choice": "packed"}
            return {
                "matrix": matrix,
                "source": "file" if ".mtx" in matrix else "generated",
                "type": value_type,
                "ordering": ordering,
                "nnz": 1,
                "product": {"formats": {"auto": timing}, "peers": {"cusparse_bsr": timing}},
                "ratios": {"auto_vs_peer_best": ratio},
            }

        run = {"backend": "cuda", "device": device, "peers": "cuSPARSE", "scale": 1, "seed": 0}
        summaries = [{"ratio": "auto_vs_peer_best", "label": "AUTO"}]
        results = [result(*row) for row in rows]
        rest = {"read_gb_per_second": 1, "summaries": summaries, "results": results}
        (self.folder / name).write_text(json.dumps(run | rest))
        return self.folder / name

    def report(self, *arguments: str | Path) -> subprocess.CompletedProcess[str]:
        command = [sys.executable, REPORT, *map(str, arguments)]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    def test_the_application_set_leads(self) -> None:
        first = self.write(
            "first.json",
            ("road", "f64", "original", 3),
            ("road:n=9", "f64", "original", 5),
            ("layers", "f64", "original", 7),
        )
        second = self.write(
            "second.json",
            ("layers", "f64", "original", 4),
            ("set/heat_p1.mtx.gz", "f64", "original", 1),
            ("set/heat_p1.mtx.gz", "mixed", "original", 6),
            ("set/heat_p1.mtx.gz", "f64", "rcm", 8),
        )
        chart = self.folder / "chart.svg"
        tables = self.report(first, second, "--chart", chart).stdout
        for words in [
            "| Comparison | Application set | Corpus | Other generated matrices |",
            "| AUTO | 2.00 on 2 (1.00, heat_p1) | 3.00 on 1 (3.00, road) | 5.00 on 1 (",
            "| Matrix | BSR | AUTO |",
        ]:
            self.assertIn(words, tables)
        _, _, mixed, reordered = tables.split("\n### ")
        self.assertIn("| AUTO | 6.00 on 1", mixed)
        self.assertIn("| AUTO | 8.00 on 1", reordered)
        texts = list(ElementTree.parse(chart).getroot().itertext())
        wanted = ["Application set", "layers", "heat_p1", "2.00×", "Corpus", "road"]
        self.assertEqual([text for text in texts if text in [*wanted, "road:n=9"]], wanted)

    def write_spmm(self, name: str, matrix: str, *cases: tuple[str, int, float | None]) -> Path:
        path = self.write(name, (matrix, "f64", "original", 1))
        run = json.loads(path.read_text())
        timing = {"status": "ok", "microseconds": 77}
        run["results"][0]["spmm"] = [
            {"order": order, "columns": width, "formats": {"auto": timing | {"speedup": speedup}}}
            for order, width, speedup in cases
        ]
        path.write_text(json.dumps(run))
        return path

    def test_spmm_is_summarized_by_order_and_width(self) -> None:
        tables = self.report(
            self.write_spmm("a.json", "road", ("row", 2, 7), ("row", 8, 4), ("column", 8, 8)),
            self.write_spmm("b.json", "road", ("row", 2, 1)),
            self.write_spmm("c.json", "web", ("row", 2, 16), ("column", 8, None)),
        ).stdout
        for words in [
            "| Row-major, width 2 | 4.00 on 2 (1.00, road) |",
            "| Row-major, every width | 4.00 on 3 (1.00, road) |",
            "| Column-major, width 8 | 8.00 on 1 (8.00, road) |",
            "| All | 4.76 on 4 (1.00, road) |",
        ]:
            self.assertIn(words, tables)
        self.assertNotIn("Column-major, width 2", tables)

    def test_what_does_not_fit_is_refused(self) -> None:
        good = self.write("good.json", ("road", "f64", "original", 3))
        other = self.write("other.json", device="another")
        (self.folder / "list.json").write_text("[]")
        chart = self.folder / "chart.svg"
        for done, words in [
            (self.report(good, other), "other.json: it is from another, not GPU"),
            (self.report(good, self.folder / "list.json"), "list.json is not the output"),
            (self.report(good, "--chart", chart, "--type=mixed"), "with a peer in mixed"),
        ]:
            self.assertEqual(done.returncode, 1)
            self.assertIn(words, done.stderr)


class OnTheCpu(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name: str, text: str) -> Path:
        (self.folder / name).write_text(BANNER + text)
        return self.folder / name

    def test_the_corpus_is_the_default(self) -> None:
        done = bench("--backend", "cpu", "--json", "--no-peers", "--scale=1e-4", "--format=coo")
        output = parse(done.stdout)
        self.assertEqual((done.returncode, output["peers"]), (0, None))
        self.assertEqual([r["matrix"] for r in output["results"]], CORPUS.split())
        for r in output["results"]:
            self.assertEqual((list(r["product"]["formats"]), r["product"]["peers"]), (["coo"], {}))

    def test_the_detail_waits_for_its_flag(self) -> None:
        brief = bench("--backend=cpu", "poisson2d:n=12").stdout
        full = bench("--backend=cpu", "poisson2d:n=12", "--details").stdout
        for words in "floor", "Bytes per entry", "encodings", "geomean":
            self.assertEqual((words in brief, words in full), (False, True), words)
        for text in brief, full:
            self.assertIn("the format that auto picks", text)
            self.assertIn("AUTO chooses", text.partition("\nConclusion\n")[2])

    def test_bars_are_in_proportion(self) -> None:
        path = self.write("bars.json", "")
        text = bench("--backend=cpu", "--bars", "web:n=9000", "-o", path).stdout
        formats = parse(path.read_text())["results"][0]["product"]["formats"]
        chosen = formats.pop("auto")
        self.assertEqual(formats.pop("ell")["status"], "refused")
        self.assertIn("Row lengths: 0 to", text)
        self.assertRegex(text, r"\n  ell .* would be too large")
        self.assertRegex(text, rf"\n  {chosen['choice']} .* <- chosen")
        self.assertIn(chosen["reason"], " ".join(text.split()))
        largest = max(f["bytes"] for f in formats.values())
        for name, f in formats.items():
            marks = "#" * math.ceil(f["bytes"] / largest * 20)
            self.assertRegex(text, rf"\n  {name} +[0-9.]+ .?B {marks} +[0-9.]+ .?s ")

    def test_the_pool_leaves_out_the_peers_allocations(self) -> None:
        done = bench("--pool", "--json", "--suite=product,operations", "web:n=300", "tall:n=200")
        output = parse(done.stdout)
        self.assertEqual((done.returncode, output["pool"], len(output["results"])), (0, True, 2))
        for r in output["results"]:
            self.assertEqual(r["operations"]["formats"]["packed"]["extract"]["status"], "ok")
            if "cuSPARSE" in (output["peers"] or ""):
                self.assertEqual(r["operations"]["peer_transpose"]["status"], "refused")
                self.assertEqual(r["operations"]["peer_transpose_preallocated"]["status"], "ok")

    def test_awkward_files_do_not_end_the_run(self) -> None:
        missing = self.folder / "missing.mtx"
        empty = self.write("empty.mtx", "3 3 0\n")
        odd = self.write('a "b".mtx', "2 2 3\n1 1 nan\n1 2 inf\n2 2 1e-320\n")
        entries = "".join(f"1 {j} 1\n" for j in range(1, 2001))
        one_row = self.write("one_row.mtx", "2000 2000 2000\n" + entries)
        done = bench("--backend", "cpu", "--json", "--suite", "all", missing, empty, odd, one_row)
        first, second = parse(done.stdout)["results"]
        self.assertEqual(done.returncode, 3)
        self.assertIn("missing.mtx", done.stderr)
        self.assertIn("empty.mtx has no entries", done.stderr)
        self.assertEqual((first["matrix"], first["source"]), (str(odd), "file"))
        self.assertEqual(first["product"]["formats"]["csr"]["status"], "ok")
        refused = second["product"]["formats"]["ell"]
        self.assertEqual((refused["status"], refused["microseconds"]), ("refused", None))
        self.assertIn("ELL", refused["note"])

    def test_right_operations_pass_their_checks_at_the_edges(self) -> None:
        for text, types in [
            ("3 4 5\n1 1 0\n1 2 0.1\n1 4 0.10000001\n3 1 -0.1\n3 2 0\n", "both"),
            ("2 2 1\n1 2 0.01\n", "both"),
            ("2 2 4\n1 1 nan\n1 2 -inf\n2 1 nan\n2 2 1\n", "both"),
            ("2 2 3\n1 1 1e200\n2 1 -3e200\n2 2 1e-200\n", "f64"),
            ("2 2 3\n1 1 1e308\n2 1 1e308\n2 2 1e308\n", "f64"),
            ("2 2 3\n1 1 1e-320\n2 1 3e-320\n2 2 5e-324\n", "f64"),
        ]:
            with self.subTest(text):
                path = self.write("edge.mtx", text)
                done = bench("--backend=cpu", "--json", "--suite=operations", "--type", types, path)
                self.assertEqual((done.returncode, done.stderr), (0, ""))
                for r in parse(done.stdout)["results"]:
                    formats = r["operations"]["formats"].values()
                    statuses = [t["status"] for f in formats for t in f.values()]
                    self.assertEqual(statuses, ["ok"] * 50)

    def test_spmm_and_spgemm_pass_their_checks_at_the_edges(self) -> None:
        for text, types in [
            ("3 3 1\n1 2 0.01\n", "both"),
            ("2 2 4\n1 1 1\n1 2 1\n2 1 -1\n2 2 -1\n", "both"),
            ("2 2 4\n1 1 nan\n1 2 -inf\n2 1 0\n2 2 1\n", "both"),
            ("2 2 3\n1 1 1e25\n2 1 -3e-25\n2 2 1e-25\n", "both"),
            ("2 2 3\n1 1 1e200\n2 1 3e-320\n2 2 1e-200\n", "f64"),
        ]:
            with self.subTest(text):
                options = ["--suite=spmm,spgemm", "--no-peers", "--columns=1,3", "--type", types]
                done = bench("--backend=cpu", "--json", *options, self.write("edge.mtx", text))
                self.assertEqual((done.returncode, done.stderr), (0, ""))
                for r in parse(done.stdout)["results"]:
                    timings = [case["formats"]["auto"] for case in r["spmm"]]
                    timings += [case["update"] for case in r["spgemm"].values()]
                    self.assertEqual([t["status"] for t in timings], ["ok"] * 6)

    def test_cases_can_be_chosen(self) -> None:
        options = ["--format=csr", "--columns=5,3", "--order=column", "--spgemm=galerkin"]
        done = bench("--suite=spmm,spgemm", "--no-peers", "--json", *options, "poisson2d:n=9")
        (r,) = parse(done.stdout)["results"]
        found = [(c["order"], c["columns"], list(c["formats"]), "peer" in c) for c in r["spmm"]]
        self.assertEqual(found, [("column", 5, ["csr"], False), ("column", 3, ["csr"], False)])
        self.assertEqual((list(r["spgemm"]), "product" in r), (["galerkin"], False))

    def test_what_is_too_large_is_skipped(self) -> None:
        column = "".join(f"{i} 1 1\n" for i in range(1, 70001))
        path = self.write("column.mtx", "70000 1 70000\n" + column)
        done = bench("--backend=cpu", "--json", "--suite=spgemm", path)
        square = parse(done.stdout)["results"][0]["spgemm"]["square"]
        self.assertEqual((done.returncode, square["terms"]), (0, 70000**2))
        self.assertIn("terms are more than", square["first"]["note"])
        path = self.write("wide.mtx", "1 50000000 1\n1 1 1\n")
        options = ["--suite=spmm", "--format=csr", "--columns=4096", "--type=f32"]
        done = bench("--backend=cpu", "--json", *options, path)
        skipped = parse(done.stdout)["results"][0]["spmm"][0]["formats"]["csr"]
        self.assertEqual((done.returncode, skipped["status"]), (0, "refused"))
        self.assertIn("X and Y need 819.2 GB", skipped["note"])

    def test_the_report_escapes_control_characters(self) -> None:
        results = self.folder / "results.json"
        path = self.write("a\x1b\x7fb.mtx", "1 1 1\n1 1 1\n")
        self.assertEqual(bench("--backend=cpu", "--no-peers", path, "-o", results).returncode, 0)
        tables = subprocess.check_output([sys.executable, REPORT, results])
        self.assertIn(rb"| a\x1b\x7fb |", tables)
        self.assertNotIn(b"\x1b", tables)

    def test_bad_options_are_named(self) -> None:
        for option, value, exit_code, words in [
            ("--format", "csr,dia", 2, "'dia'"),
            ("--suite", "product,", 2, "--suite"),
            ("--type", "f64,half", 2, "'half'"),
            ("--columns", "2,0", 2, "'2,0'"),
            ("--columns", "2,,4", 2, "--columns takes"),
            ("--columns", "4x", 2, "'4x'"),
            ("--columns", ",".join(["1"] * 17), 2, "up to 16"),
            ("--order", "diagonal", 2, "'diagonal'"),
            ("--spgemm", "cube", 2, "'cube'"),
            ("--type=mixed", "--suite=solver", 2, "--type mixed is only for SpMV"),
            ("--reorder", "--suite=operations", 2, "--reorder is only for SpMV"),
            ("-o", str(self.folder / "no" / "such.json"), 3, "such.json"),
        ]:
            done = bench("--backend", "cpu", option, value, "mesh_small")
            self.assertEqual((done.returncode, done.stdout), (exit_code, ""))
            self.assertIn(words, done.stderr)


if __name__ == "__main__":
    outcome = unittest.main(argv=sys.argv[:1], exit=False).result
    for _, reason in outcome.skipped:
        print(f"SKIP: {reason}")
    sys.exit(not outcome.wasSuccessful())
