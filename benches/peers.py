"""The peers on FLINT and Arb, on one core. Each prints the time of a call and its answer as JSON."""

import csv
import json
import sys
import time
from collections.abc import Callable
from math import comb

from flint import arb, ctx, fmpz

PRIME = 2**61 - 1


def residues(top: int | fmpz, bottom: int | fmpz) -> str:
    return f"{top % PRIME}/{bottom % PRIME}"


def dp(m: int, n: int, k: int) -> str:
    """The integer recurrence of src/bloom/dp.rs. It does not reduce the fraction, which bloomproof does."""
    row = [fmpz(1)] + [fmpz(0)] * min(m, k * n)
    for throw in range(1, k * n + 1):
        for j in range(min(throw, m), 0, -1):
            row[j] = row[j] * j + row[j - 1]
        row[0] = fmpz(0)
    weighted = fmpz(0)
    for j in reversed(range(len(row))):
        weighted = weighted * (m - j) + row[j] * j**k
    return residues(weighted, fmpz(m) ** (k * n + k))


def weights(m: int, k: int) -> list[int]:
    """The weights of the closed form, times m^k."""
    differences = [(m - r) ** k for r in range(k + 1)]
    found = []
    for i in range(k + 1):
        found.append((-1) ** i * comb(m, i) * differences[0])
        differences = [a - b for a, b in zip(differences, differences[1:])]
    return found


def ball(m: int, n: int, k: int) -> arb:
    return sum(weight * (arb(m - i) / m) ** (k * n) for i, weight in enumerate(weights(m, k))) / m**k


def digits(m: int, n: int, k: int) -> str:
    ctx.prec = 192
    return ball(m, n, k).str(30, radius=False)


def fraction(m: int, n: int, k: int) -> str:
    """It does not reduce the fraction, which bloomproof does."""
    powers = [fmpz(m - i) ** (k * n) for i in range(k + 1)]
    return residues(sum(weight * power for weight, power in zip(weights(m, k), powers)), powers[0] * m**k)


def audit(path: str) -> None:
    """It computes only the exact rate. bloomproof also tries the two formulas, and gives a verdict."""
    ctx.prec = 128
    with open(path, newline="") as table:
        for row in csv.DictReader(table):
            print(ball(int(row["m"]), int(row["n"]), int(row["k"])).str(12, radius=False))


def timed(work: Callable[[], str]) -> dict[str, object]:
    answer = work()
    start, calls = time.perf_counter(), 0
    while time.perf_counter() - start < 0.3:
        work()
        calls += 1
    return {"seconds": (time.perf_counter() - start) / calls, "answer": answer}


if __name__ == "__main__":
    if sys.argv[1] == "audit":
        audit(sys.argv[2])
    else:
        peer = {"dp": dp, "digits": digits, "fraction": fraction}[sys.argv[1]]
        print(json.dumps(timed(lambda: peer(*map(int, sys.argv[2:])))))
