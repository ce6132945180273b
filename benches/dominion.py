"""Prints how many games of money against money with Smithy pyminion plays in a second."""

import importlib
import logging
import random
import time

SECONDS = 1.0


def rate() -> float:
    # pyminion has no types to check against.
    bots = importlib.import_module("pyminion.bots.examples")
    base = importlib.import_module("pyminion.expansions.base")
    game = importlib.import_module("pyminion.game").Game(
        players=[bots.BigMoneySmithy(), bots.BigMoney()],
        expansions=[base.base_set],
        kingdom_cards=[base.smithy],
        log_stdout=False,
    )
    logging.disable()
    random.seed(1)
    games, began = 0, time.perf_counter()
    while (seconds := time.perf_counter() - began) < SECONDS:
        game.play()
        games += 1
    return games / seconds


if __name__ == "__main__":
    print(rate())
