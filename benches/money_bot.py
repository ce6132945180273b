"""A bot for the deck-builder that buys only money and Galleons.

Its arguments are the fields of a view that it says it reads. With none, it gets them all.
"""

import json
import sys
from typing import Any

WANTED = ["galleon", "guinea", "shilling"]


def choose(view: dict[str, Any], moves: list[Any]) -> Any:
    wanted = [name for name in WANTED if view["question"] == "buy" and name in moves]
    return (wanted + moves)[0]


def main() -> None:
    reads = {"reads": sys.argv[1:]} if sys.argv[1:] else {}
    for line in sys.stdin:
        message = json.loads(line)
        if message["type"] == "choose":
            move = choose(message["view"], message["moves"])
            print(json.dumps({"id": message["id"], "move": move} | reads), flush=True)


if __name__ == "__main__":
    main()
