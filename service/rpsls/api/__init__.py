"""The HTTP service. A request comes through `connection` and `middleware`, and is answered in `handlers`."""
