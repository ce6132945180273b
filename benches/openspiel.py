"""Prints what OpenSpiel's C++ code does in a second: `playouts GAME`, or `search GAME`."""

import sys
import time
from typing import Any

import pyspiel  # type: ignore[import-not-found, unused-ignore]

# The rules of each script under its default options. A search takes only games
# of turns, and plays Goofspiel faster that way than bots do with sealed bids.
GAMES = {
    "goofspiel": "turn_based_simultaneous_game(game=goofspiel(num_cards=13))",
    "hex": "hex(board_size=7)",
    "leduc-poker": "leduc_poker",
    "liars-dice": "liars_dice(numdice=1,dice_sides=6)",
    "pig": "pig(winscore=100)",
}
SECONDS = 0.5
PLAYOUTS = 5000
ITERATIONS = 1000


def rate(start: Any, rollouts: int, iterations: int) -> float:
    """Python only starts each search, so all that is timed is C++."""
    evaluator = pyspiel.RandomRolloutEvaluator(rollouts, 1)
    bot = pyspiel.MCTSBot(
        start.get_game(), evaluator, 2.0, iterations, 1000, False, 1, False
    )
    searches, began = 0, time.perf_counter()
    while (seconds := time.perf_counter() - began) < SECONDS:
        bot.mcts_search(start)
        searches += 1
    return rollouts * iterations * searches / seconds


def part_after_deal(start: Any, dealt: Any) -> float:
    """The part of a random game's time that follows the deal, as C++ bots play it."""
    bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in (0, 1)]
    over = dealt.clone()
    pyspiel.evaluate_bots(over, bots, 0)

    def seconds(state: Any) -> float:
        began = time.perf_counter()
        for seed in range(500):
            pyspiel.evaluate_bots(state.clone(), bots, seed)
        return time.perf_counter() - began

    # A game that is over costs only the call from Python.
    trials = [[seconds(state) for state in (start, dealt, over)] for _ in range(20)]
    whole, rest, call = (min(times) for times in zip(*trials))
    return min((rest - call) / (whole - call), 1.0)


def playouts(start: Any) -> float:
    """A search of one iteration only plays out its root, which cannot be a deal."""
    dealt = start.clone()
    while dealt.is_chance_node():
        dealt.apply_action(dealt.legal_actions()[0])
    part = part_after_deal(start, dealt) if start.is_chance_node() else 1.0
    return rate(dealt, PLAYOUTS, 1) * part


if __name__ == "__main__":
    work, game = sys.argv[1:]
    first = pyspiel.load_game(GAMES[game]).new_initial_state()
    print(playouts(first) if work == "playouts" else rate(first, 1, ITERATIONS))
