"""What is drawn inside a chart's axes, a module for each kind."""
