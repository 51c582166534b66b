"""One folder for each feature. `explorer.registry` finds them by their `FEATURE`."""
