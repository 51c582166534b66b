"""Work that runs in a worker but is not cached: importing, editing, exporting."""
