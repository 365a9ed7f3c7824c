"""Options of a conversion, and the profile that guides one."""

from __future__ import annotations

import operator
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, TypeAlias, TypedDict, get_args

from numpy.typing import DTypeLike

from ._types import FORMATS, Format, type_number

_HYB_WIDTH_ZERO = -1

NativeOptions: TypeAlias = tuple[int, float, int, int, int]


class FormatOptions(TypedDict, total=False):
    """The keywords of every function that takes a format."""

    dtype: DTypeLike | None
    """The value type. Narrowing rounds, and refuses a value that would overflow."""
    hyb_width: int | None
    """The entries per row in HYB's ELL part. Default: from the row lengths."""
    ell_padding_limit: float
    """The most slots per entry that ELL may take. Default: 3."""
    expected_products: int
    """How many products "auto" may count on to repay the conversion. Default: 1,000."""
    allowed_formats: Iterable[Format]
    """What "auto" may choose from. Default: all."""


def native_options(options: FormatOptions) -> NativeOptions:
    for name in options.keys() - FormatOptions.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {name!r}")
    width = options.get("hyb_width")
    if width is not None and width < 0:
        raise ValueError(f"hyb_width is negative: {width}")
    return (
        0 if width is None else operator.index(width) or _HYB_WIDTH_ZERO,
        float(options.get("ell_padding_limit", 0)),
        operator.index(options.get("expected_products", 0)),
        type_number(options.get("dtype")),
        _format_bits(options["allowed_formats"]) if "allowed_formats" in options else 0,
    )


def _format_bits(names: Iterable[Format]) -> int:
    if isinstance(names, str) or not (bits := {1 << FORMATS.number(name) for name in names}):
        raise ValueError(f"allowed_formats is {names!r}, but must list one format or more")
    return sum(bits)


@dataclass(frozen=True)
class Profile:
    """A matrix's rows and structure, and the format that "auto" would choose."""

    recommended: Format
    histogram: tuple[int, ...]
    """Bin 0 counts the empty rows, and bin k those of 2^(k-1) to 2^k - 1 entries."""
    format_bytes: dict[Format, int]
    format_padding: dict[Format, int]
    reason: str
    min_row_length: int
    max_row_length: int
    mean_row_length: float
    row_length_deviation: float
    empty_rows: int
    hyb_width: int
    bandwidth: int
    pattern_symmetry: float
    """The share of the entries whose mirror is stored."""
    value_symmetry: float
    """The share of the entries whose mirror has the same bits."""
    reordering_pays: bool
    zero_diagonals: int
    """The places on the diagonal that store a zero."""
    missing_diagonals: int
    """Those that store nothing."""
    block_size: int
    """The order of the dense blocks that the entries form, or 1."""


def read_profile(fields: tuple[Any, ...]) -> Profile:
    recommended, histogram, sizes, padding, *rest = fields
    numbers = {name: FORMATS.number(name) for name in get_args(Format) if name != "auto"}
    return Profile(
        FORMATS.name(recommended),
        tuple(histogram[: max((k + 1 for k, rows in enumerate(histogram) if rows), default=0)]),
        {name: sizes[number] for name, number in numbers.items()},
        {name: padding[number] for name, number in numbers.items()},
        *rest,
    )
