"""Running analyses and tasks: the result cache and the worker processes."""
