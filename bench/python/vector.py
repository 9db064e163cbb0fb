"""Prints, as JSON, the processor time that a step takes, here and in what Gymnasium gives for the same task.

The actions are random, and the resets that they lead to are counted. Our time is Python's and the Node child's.
"""

import json
import statistics
import time
from collections.abc import Callable
from typing import cast

import gymnasium

from pendulum_cluster._child import shared_child

PEERS = {"ClusterCartPole-v0": "CartPole-v1", "ClusterAcrobot-v0": "Acrobot-v1", "ClusterPendulum-v0": "Pendulum-v1"}
# None is `gymnasium.make`, and a number `make_vec`.
SIZES = (None, 1024)
WARM_UP_ROUNDS = 2
ROUNDS = 5
ROUND_S = 0.6
ACTION_COUNT = 97


def stepper(env_id: str, size: int | None) -> Callable[[], int]:
    """It takes some steps, and says how many."""
    env = gymnasium.make(env_id) if size is None else gymnasium.make_vec(env_id, size)
    env.reset(seed=1)
    env.action_space.seed(1)
    actions = [env.action_space.sample() for _ in range(ACTION_COUNT)]
    step_count = 0

    def step_one() -> int:
        for action in actions:
            _, _, is_terminated, is_truncated, _ = env.step(action)
            if is_terminated or is_truncated:
                env.reset()
        return ACTION_COUNT

    def step_many() -> int:
        nonlocal step_count
        step_count += 1
        env.step(actions[step_count % ACTION_COUNT])
        return 1

    return step_one if size is None else step_many


def child_seconds() -> float:
    return cast(float, shared_child("environments").call("processorSeconds"))


def microseconds_per_step(step: Callable[[], int]) -> tuple[float, float]:
    """Python's, and the child's."""
    child_start_s, start_s, count = child_seconds(), time.process_time(), 0
    end_s = time.perf_counter() + ROUND_S
    while time.perf_counter() < end_s:
        count += step()
    return 1e6 * (time.process_time() - start_s) / count, 1e6 * (child_seconds() - child_start_s) / count


def main() -> None:
    for env_id, peer_id in PEERS.items():
        for size in SIZES:
            own, peer = stepper(env_id, size), stepper(peer_id, size)
            rounds = [
                (*microseconds_per_step(own), microseconds_per_step(peer)[0]) for _ in range(WARM_UP_ROUNDS + ROUNDS)
            ]
            medians = [statistics.median(column) for column in zip(*rounds[WARM_UP_ROUNDS:], strict=True)]
            figures = dict(zip(("pythonUs", "childUs", "peerUs"), medians, strict=True))
            print(json.dumps({"envId": env_id, "size": size or 1, **figures}), flush=True)


if __name__ == "__main__":
    main()
