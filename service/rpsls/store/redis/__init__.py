"""Reaching Redis: connections, topology, scripts, subscriptions, the heartbeat and the embedded server."""
