"""Made-up records of raw text with character spans: log lines, quantities and receipts."""

from collections.abc import Callable
from random import Random
from string import ascii_lowercase
from typing import TypeAlias

Record: TypeAlias = tuple[str, list[tuple[int, int, str]]]
Piece: TypeAlias = str | tuple[object, str]  # Plain text, or a value and its label.


def _record(pieces: list[Piece]) -> Record:
    text, spans = "", []
    for piece in pieces:
        if not isinstance(piece, str):
            spans.append((len(text), len(text) + len(str(piece[0])), piece[1]))
        text += piece if isinstance(piece, str) else str(piece[0])
    return text, spans


def _word(random: Random) -> str:
    return "".join(random.choices(ascii_lowercase, k=random.randint(3, 8)))


def _address(random: Random) -> str:
    return ".".join(str(random.randint(1, 254)) for _ in range(4))


def _amount(random: Random) -> str:
    return f"{random.uniform(0.5, 99):.2f}"


def log_line(random: Random) -> Record:
    day, time = f"2024-{random.randint(1, 12):02}-{random.randint(1, 28):02}", random.choices(range(10, 24), k=3)
    stamp: list[Piece] = [(day, "DATE"), "T", (":".join(map(str, time)), "TIME"), "Z "]
    level: list[Piece] = ["[", (random.choice(["INFO", "WARN", "ERROR"]), "LEVEL"), "] "]
    source, target = ((_address(random), label) for label in ("SOURCE", "TARGET"))
    port, other_port = ((random.randint(20, 65000), label) for label in ("SOURCE_PORT", "TARGET_PORT"))
    messages: list[list[Piece]] = [
        ["login of ", (_word(random), "USER"), "@", (_word(random), "HOST"), " from ", source, ":", port],
        ["dropped src=", source, ":", port, " dst=", target, ":", other_port],
        ["GET ", (f"/{_word(random)}/{_word(random)}", "PATH"), " took ", (random.randint(1, 900), "MILLIS"), "ms"],
    ]
    return _record([*stamp, *level, *random.choice(messages)])


def quantity(random: Random) -> Record:
    def measure() -> list[Piece]:
        number = random.choice([random.randint(1, 999), round(random.uniform(0, 50), 1)])
        unit = random.choice(["kg", "g", "mg", "ml", "L", "cm", "m", "oz", "lb", "ft", "°C", "%"])
        return [(number, "NUMBER"), random.choice(["", "", " "]), (unit, "UNIT")]

    sentences: list[list[Piece]] = [
        ["It weighs ", *measure(), " now"],
        [f"Add {random.randint(2, 9)} spoons of {_word(random)}, then ", *measure(), "."],
        [f"{_word(random).title()} (", *measure(), "/", *measure(), f") ships in {random.randint(2, 9)} days"],
    ]
    return _record(random.choice(sentences))


def receipt(random: Random) -> Record:
    """Its three sums come in any order, so that only a sum's key says which it is."""
    pieces: list[Piece] = [(f"{_word(random).title()} Market", "SHOP"), "\n\n"]
    pieces += [f"{_word(random).title()} {_amount(random)}\n" for _ in range(random.randint(1, 5))]
    sign = random.choice(["", "$", "EUR "])
    for key in random.sample(["Tax", "Tip", "Total"], 3):
        opening = (
            key + random.choice([":", ":", " due:", " (paid by card):"]) + random.choice(["\n", "\n", "\n\n", " "])
        )
        pieces += [opening + sign, (_amount(random), key.upper()), "\n"]
    return _record([*pieces, "\nThank you!"])


KINDS: dict[str, Callable[[Random], Record]] = {"Log lines": log_line, "Quantities": quantity, "Receipts": receipt}


def records(kind: str, count: int, seed: int) -> list[Record]:
    random = Random(seed)
    return [KINDS[kind](random) for _ in range(count)]
