"""Steps, waits on standard input while the master is killed, and then plays the same step again."""

import sys

import grpc
import gymnasium

import pendulum_cluster  # noqa: F401

env = gymnasium.make("ClusterPendulum-v0", server=sys.argv[1])
envs = gymnasium.make_vec("ClusterCartPole-v0", 3, server=sys.argv[1])
pairs = [(env, [0.5]), (envs, [0, 1, 0])]


def play():
    for each, _ in pairs:
        each.reset(seed=1)
    print([each.step(action)[0].tolist() for each, action in pairs], flush=True)


play()
input()
for each, action in pairs:
    try:
        each.step(action)
    except grpc.RpcError as error:
        print(error.code().name, flush=True)
play()
env.close()
envs.close()
