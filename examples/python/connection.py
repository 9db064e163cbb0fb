from pendulum_cluster.connection import open_channel, token_metadata

__all__ = ["open_channel", "token_metadata"]
