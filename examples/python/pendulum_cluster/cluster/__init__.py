"""The gRPC side. Nothing imports it until a server is named."""
