"""A bot for Pig: playtest run pig -p 'bot:run=python3 hold_at_20.py' -p hold"""

import json
import sys
from typing import Any


def choose(view: dict[str, Any]) -> str:
    return "hold" if view["pot"] >= 20 else "roll"


def main() -> None:
    for line in sys.stdin:
        message = json.loads(line)
        if message["type"] == "choose":
            reply = {"id": message["id"], "move": choose(message["view"])}
            print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    main()
