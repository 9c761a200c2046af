"""What every route has in common: connections, bodies, middleware, errors and replies."""
