"""Dialogs and pop-ups. None of them blocks the event loop."""
