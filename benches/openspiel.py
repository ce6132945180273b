"""Prints how fast OpenSpiel's C++ code plays Pig: `playouts` or `search`, in a second."""

import sys
import time

import pyspiel  # type: ignore[import-not-found, unused-ignore]

PLAYOUTS = 200_000
ITERATIONS = 1000
SEARCHES = 200


def rate(rollouts: int, iterations: int, searches: int) -> float:
    """Python only starts each search, so all that is timed is C++."""
    game = pyspiel.load_game("pig", {"winscore": 100})
    evaluator = pyspiel.RandomRolloutEvaluator(rollouts, 1)
    bot = pyspiel.MCTSBot(game, evaluator, 2.0, iterations, 1000, False, 1, False)
    start = game.new_initial_state()
    began = time.perf_counter()
    for _ in range(searches):
        bot.mcts_search(start)
    return rollouts * iterations * searches / (time.perf_counter() - began)


if __name__ == "__main__":
    # A search of one iteration does nothing but play out the start.
    playouts = sys.argv[1] == "playouts"
    print(rate(PLAYOUTS, 1, 1) if playouts else rate(1, ITERATIONS, SEARCHES))
