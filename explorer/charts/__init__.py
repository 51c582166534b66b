"""Results drawn with pyqtgraph, on screen or to a file."""
