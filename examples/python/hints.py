"""Leads a player home by hints that take no time, though the player strays now and then.

Generate the stubs as for client.py, and then: python hints.py localhost:50051
"""

import datetime
import sys

import grpc

from tilepath.v1 import solver_pb2 as proto
from tilepath.v1.solver_pb2_grpc import SolverServiceStub

DEADLINE = 10
BACK = {"U": "D", "D": "U", "L": "R", "R": "L"}
STRAYS_EVERY = 25


def slide(board: proto.Board, letter: str) -> proto.Board:
    """The board after the blank has made a legal move."""
    tiles = list(board.tiles)
    blank = tiles.index(0)
    cell = blank + {"U": -board.width, "D": board.width, "L": -1, "R": 1}[letter]
    tiles[blank], tiles[cell] = tiles[cell], 0
    return proto.Board(width=board.width, height=board.height, tiles=tiles)


def main(address: str) -> None:
    with grpc.insecure_channel(address) as channel:
        solver = SolverServiceStub(channel)
        board = solver.Scramble(proto.ScrambleRequest(width=6, height=6, seed=1), timeout=DEADLINE).boards[0]
        plan, moves = "", 0
        while True:
            options = proto.SolveOptions(time_limit=datetime.timedelta(0), known_solution=plan)
            hint = solver.Hint(proto.HintRequest(start=board, options=options), timeout=DEADLINE)
            plan = hint.solution.moves
            if not plan:
                break
            moves += 1
            wayward = "D" if list(board.tiles).index(0) < board.width else "U"
            move = wayward if moves % STRAYS_EVERY == 0 else plan[0]
            board = slide(board, move)
            # A move on the plan is struck off. After any other, the plan begins by taking it back.
            plan = plan[1:] if move == plan[0] else BACK[move] + plan
        print(f"solved after {moves} moves")


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) > 1 else "localhost:50051")
