"""The HTTP service. A request is decoded in `inputs`, handled by a function in `routes`, and answered in `routing`."""
