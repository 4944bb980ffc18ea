"""Holds the manual's service config, and the server's gzip, to gRPC's own client.

Usage: retries_and_gzip.py ADDRESS METRICS_ADDRESS SERVICE_CONFIG
The server has one thread, no queue and a message limit of 64 KiB.
"""

import json
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from urllib.request import ProxyHandler, build_opener

import grpc
from google.protobuf.duration_pb2 import Duration

from tilepath.v1 import solver_pb2 as proto
from tilepath.v1.solver_pb2_grpc import SolverServiceStub

ADDRESS, METRICS_ADDRESS, SERVICE_CONFIG = sys.argv[1:]
ATTEMPTS = json.loads(SERVICE_CONFIG)["methodConfig"][0]["retryPolicy"]["maxAttempts"]
PUSHBACK_SECONDS = 1


def refusals(rpc: str) -> int:
    """How many calls of `rpc` the server has ended with RESOURCE_EXHAUSTED."""
    with build_opener(ProxyHandler({})).open(f"http://{METRICS_ADDRESS}/metrics") as page:
        lines = page.read().decode().splitlines()
    return sum(int(line.split()[-1]) for line in lines if f'rpc="{rpc}",code="RESOURCE_EXHAUSTED"' in line)


def seconds_until_refused(call: Callable[[], object], flag: str) -> float:
    started = time.monotonic()
    try:
        call()
    except grpc.RpcError as error:
        assert flag in str(error.details()), error
        return time.monotonic() - started
    raise AssertionError(f"a call past {flag} was answered")


def check_gzip(solver: SolverServiceStub) -> None:
    # Both the request and the reply are long enough to be packed.
    start = proto.Board(tiles=[*range(1, 2499), 0, 2499])
    answer = solver.Solve(proto.SolveRequest(start=start), compression=grpc.Compression.Gzip)
    assert (answer.moves, answer.start.tiles) == ("R", start.tiles), answer

    large = proto.VerifyRequest(start=start, moves="RL" * 100_000)
    seconds_until_refused(lambda: solver.Verify(large, compression=grpc.Compression.Gzip), "unpacks to more")
    assert refusals("Verify") == 1, "a request that can never pass was sent again"


def check_retries(solver: SolverServiceStub) -> None:
    start = solver.Scramble(proto.ScrambleRequest(width=7, height=7, seed=1)).boards[0]
    options = proto.SolveOptions(require_optimal=True, time_limit=Duration(seconds=60))
    progress = proto.SolveProgressRequest(start=start, options=options)
    occupant = solver.SolveProgress(progress)
    next(occupant)

    calls: dict[str, Callable[[], object]] = {
        "Solve": lambda: solver.Solve(proto.SolveRequest(start=start, options=options)),
        "SolvePath": lambda: list(solver.SolvePath(proto.SolvePathRequest(start=start, options=options))),
        "SolveProgress": lambda: list(solver.SolveProgress(progress)),
    }
    with ThreadPoolExecutor(len(calls)) as pool:
        times = pool.map(lambda call: seconds_until_refused(call, "--max-queue"), calls.values())
    for rpc, seconds in zip(calls, times, strict=True):
        assert refusals(rpc) == ATTEMPTS, f"{rpc} was sent {refusals(rpc)} times"
        # The config's own pauses come to less than half of this.
        assert seconds > 0.9 * (ATTEMPTS - 1) * PUSHBACK_SECONDS, f"{rpc} did not wait: {seconds} s"
    occupant.cancel()


with grpc.insecure_channel(ADDRESS, options=[("grpc.service_config", SERVICE_CONFIG)]) as channel:
    check_gzip(SolverServiceStub(channel))
    check_retries(SolverServiceStub(channel))
print("ok: gzip and the manual's retries, with gRPC's own client")
