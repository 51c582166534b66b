"""Tags, entities, chunks, parses and WordNet."""
