"""The pages of the window. Panels share a session and do not know each other."""
