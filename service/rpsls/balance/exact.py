"""Exact numbers as replies spell them."""

from decimal import Decimal
from fractions import Fraction
from typing import Annotated

from msgspec import Meta

Exact = Annotated[str, Meta(description="An exact fraction in lowest terms, or a whole number.", examples=["1/5"])]


def spelled(number: Fraction) -> str:
    """`1/5`, `0`."""
    # `str` refuses an integer of more than 4,300 digits.
    numerator, denominator = Decimal(number.numerator), Decimal(number.denominator)
    return f"{numerator}" if denominator == 1 else f"{numerator}/{denominator}"


def roughly(number: float) -> str:
    """Three significant figures, with no exponent: `0.333`, `0.00001`, `1230`."""
    return f"{Decimal(f'{number:.3g}'):f}"
