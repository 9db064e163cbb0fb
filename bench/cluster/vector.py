"""Prints, as JSON, the median ms that a step takes for each task and size: on the cluster, and in SyncVectorEnv."""

import json
import statistics
import sys
import time

import gymnasium

import pendulum_cluster  # noqa: F401

PEERS = {"ClusterPendulum-v0": "Pendulum-v1", "ClusterCartPole-v0": "CartPole-v1", "ClusterAcrobot-v0": "Acrobot-v1"}
ROUNDS = 5
ROUND_S = 1.0


def ms_per_step(envs, actions):
    start_s, count = time.perf_counter(), 0
    while time.perf_counter() < start_s + ROUND_S:
        envs.step(actions[count % len(actions)])
        count += 1
    return 1000 * (time.perf_counter() - start_s) / count


for env_id, peer_id in PEERS.items():
    for size in (64, 1024):
        contenders = []
        for envs in (gymnasium.make_vec(env_id, size, server=sys.argv[1]), gymnasium.make_vec(peer_id, size, "sync")):
            envs.reset(seed=1)
            envs.action_space.seed(1)
            contenders.append((envs, [envs.action_space.sample() for _ in range(97)]))
        # The first two rounds warm up.
        rounds = [[ms_per_step(*each) for each in contenders] for _ in range(2 + ROUNDS)][2:]
        own_ms, peer_ms = (statistics.median(column) for column in zip(*rounds))
        print(json.dumps({"envId": env_id, "size": size, "ownMs": own_ms, "peerMs": peer_ms}), flush=True)
        for envs, _ in contenders:
            envs.close()
