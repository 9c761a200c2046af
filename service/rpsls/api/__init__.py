"""The HTTP service. A request reaches `endpoints`, is decoded by `routing`, and is handled in `routes`."""
