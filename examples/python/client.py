r"""Calls tilepath from Python.

pip install -r requirements.txt
python -m grpc_tools.protoc -I ../../proto --python_out=. --pyi_out=. --grpc_python_out=. \
    tilepath/v1/solver.proto
python client.py localhost:50051
"""

import sys

import grpc

from tilepath.v1 import solver_pb2 as proto
from tilepath.v1.solver_pb2_grpc import SolverServiceStub

# In seconds. The search ends before the deadline, and answers with the best that it has.
DEADLINE = 10


def main(address: str) -> None:
    with grpc.insecure_channel(address) as channel:
        solver = SolverServiceStub(channel)
        start, goal = proto.Board(text="12345678."), proto.Board(text="123.46758")

        answer = solver.Solve(proto.SolveRequest(start=start, goal=goal), timeout=DEADLINE)
        if answer.outcome == proto.OUTCOME_OPTIMAL:
            print(f"shortest: {answer.move_count} moves, {answer.moves}")
        elif answer.outcome == proto.OUTCOME_FEASIBLE:
            print(f"not proven shortest: {answer.move_count} moves, {answer.moves}")
        else:
            print(f"no solution: {answer.explanation}")

        for step in solver.SolvePath(proto.SolvePathRequest(start=start, goal=goal), timeout=DEADLINE):
            print(f"step {step.step}: {step.board.text}")

        try:
            solver.Solve(proto.SolveRequest(start=proto.Board(text="11345678.")), timeout=DEADLINE)
        except grpc.RpcError as error:
            if error.code() != grpc.StatusCode.INVALID_ARGUMENT:
                raise
            print(f"refused: {error.details()}")


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) > 1 else "localhost:50051")
