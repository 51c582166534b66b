"""What the user made, and the library that holds their corpora."""
